// A node of a formula may stand for a whole tensor, with one range for all its elements. A `Linear`
// node makes one, and a sum, product or function of tensors works element by element.
//
// A ciphertext has lanes that hold no element, and those go through the same polynomials. So for
// the sake of its range, a tensor has one more element, its *padding*, which `Linear` makes 0.
#pragma once

#include "runtime/common/netlist/Formula.h"

#include <optional>

namespace ringsmith {

bool hasTensors(const Formula &formula);

/// The elements of each node, without the padding; 0 for a single number.
std::vector<uint32_t> findWidths(const Formula &formula);

/// A node that breaks the rules of tensors. Operands must have one width, unless they are
/// constants. A formula with tensors has no table, no exact function and no total over the rows.
std::optional<Formula::NodeId> findTensorMisuse(const Formula &formula);
inline constexpr const char *kTensorMisuse =
    "a tensor cannot be used in this way, and a layer's input cannot be a constant";

} // namespace ringsmith
