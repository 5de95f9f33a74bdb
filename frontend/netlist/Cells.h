// The cells that libraries have in common, known by their names.
#pragma once

#include "frontend/netlist/Draft.h"

namespace ringsmith {

struct Connection {
  Token formal;
  Token actual;
  Draft::Literal wire;
};

/// The gate that `family` names in any case: AND, NAND, OR, NOR, XOR or XNOR of one operand or
/// more, or NOT, INV, BUF or BUFF of one. Nothing for any other name or number.
std::optional<Draft::Literal> buildBasicGate(Draft &draft, llvm::StringRef family,
                                             llvm::ArrayRef<Draft::Literal> operands, Token token);

/// Drives the output of a cell such as `nand2`, `AOI21_X1` or `$_MUX_`. Fails unless the name and
/// the pins leave no doubt of its function.
void addCell(Draft &draft, Token cell, llvm::ArrayRef<Connection> connections);

} // namespace ringsmith
