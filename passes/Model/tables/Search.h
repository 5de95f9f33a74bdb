// Gates for the small tables that ciphers are made of.
#pragma once

#include "passes/Model/tables/TruthTable.h"
#include "runtime/common/netlist/Netlist.h"

#include <optional>

namespace ringsmith {

/// Handles every table of up to 4 inputs, and quadratic ones of up to 6.
///
/// A cubic 4-bit S-box needs two layers of ANDs, but only one value between them: multiplying
/// q = x0 x1 + x2 x3 by the inputs gives all four cubic monomials. This tries no such helper, then
/// every one, then every pair, and of the first that suffice keeps those with the fewest ANDs.
std::optional<Netlist> searchForGates(const TruthTable &table);

} // namespace ringsmith
