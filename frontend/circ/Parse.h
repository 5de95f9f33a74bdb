#pragma once

#include "frontend/circ/Ast.h"

#include "llvm/ADT/StringRef.h"

namespace ringsmith::ast {

/// Parses the text of a .circ file, by Scanner.l and Grammar.y. Throws SyntaxError.
File parse(llvm::StringRef text);

} // namespace ringsmith::ast
