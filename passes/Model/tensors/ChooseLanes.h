#pragma once

#include "runtime/common/netlist/Formula.h"
#include "runtime/common/netlist/Netlist.h"

#include <set>
#include <span>

namespace ringsmith::tensors {

/// The lanes that are worth pricing for a formula with tensors: few, as each takes a search for
/// parameters. `slots` are those of the ring that it is likely to take.
///
/// Fewer lanes make room for more rows, and leave fewer slots idle in the narrow layers. But they
/// take more ciphertexts, and a plaintext for each diagonal between any two of those.
std::set<size_t> findLaneChoices(const Formula &formula, std::span<const Port> inputs,
                                 size_t widestNumbers, uint64_t rows, uint32_t slots);

/// Whether twice the lanes save a twentieth of the diagonals.
bool gainsByDoubling(const Formula &formula, std::span<const Port> inputs, size_t widestNumbers,
                     uint32_t lanes);

} // namespace ringsmith::tensors
