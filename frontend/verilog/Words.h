// Splits Verilog into words, without parsing it.
#pragma once

#include "frontend/netlist/Draft.h"

namespace ringsmith::verilog {

/// Takes a name, a directive, a string or one sign from `rest`; empty at the end. An escaped name
/// keeps its backslash.
Token takeWord(llvm::StringRef &rest);

/// The name without its backslash.
Token unescape(Token word);

/// Whether the name needs no backslash.
bool isPlainName(llvm::StringRef name);

} // namespace ringsmith::verilog
