// Between whole tensors and their single numbers.
#pragma once

#include "passes/Model/numbers/Traced.h"

#include <span>

namespace ringsmith::numbers {

Node makeElement(NodeId tensor, size_t position);

/// A sum for each output of the map.
std::vector<Node> writeOut(const LinearMap &map, std::span<const NodeId> inputs);

/// Does to a whole tensor what is done to each of its elements alike, and gives a layer the tensor
/// whose elements it reads in order. Elements may differ in their scales and shifts. So
///
///   layer(relu(t[0] + 1), relu(t[1] + 2))   becomes   layer(relu(t + [1, 2]))
///
/// The formula must be folded, and use tensors only for their elements.
TracedFormula joinTensors(const TracedFormula &formula);

} // namespace ringsmith::numbers
