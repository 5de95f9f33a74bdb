// Gates for any table, from its algebraic normal form.
#pragma once

#include "passes/Model/tables/TruthTable.h"
#include "runtime/common/netlist/Netlist.h"

namespace ringsmith {

/// Writes each output as a bilinear form in the monomials of the lower and of the upper inputs, and
/// spends one AND for each unit of its rank. Only those monomials feed later ANDs: 22 for 8 inputs.
/// Each output has the least depth that its degree allows.
Netlist factorNormalForm(const TruthTable &table);

} // namespace ringsmith
