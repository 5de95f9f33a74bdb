// Sums of products, as BLIF, PLA and bench files give them.
#pragma once

#include "frontend/netlist/Draft.h"

namespace ringsmith {

/// The product of the operands whose letter in `cube` is 1, and the negations of those with 0.
Draft::Literal buildCube(Draft &draft, llvm::ArrayRef<Draft::Literal> operands,
                         llvm::StringRef cube, Token token);

/// The OR of the cubes. Any function of two wires is at most one gate.
Draft::Literal buildCover(Draft &draft, llvm::ArrayRef<Draft::Literal> operands,
                          llvm::ArrayRef<llvm::StringRef> cubes, Token token);

} // namespace ringsmith
