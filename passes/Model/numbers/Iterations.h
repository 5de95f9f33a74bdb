// Functions whose polynomials would be too long on a wide range. Each is within `error`, with all
// the noise that it settles.
#pragma once

#include "passes/Model/numbers/Fitter.h"
#include "passes/Model/numbers/RealBuilder.h"

#include <optional>

namespace ringsmith::numbers {

/// Goldschmidt's iteration, scaled so that each level of products doubles the degree of the best
/// polynomial. The error is relative. `domain` lies above 0.
std::optional<NodeId> addReciprocal(RealBuilder &builder, NodeId x, Bounds domain, double error);

/// The coupled form of Newton's iteration. `domain` may start at 0.
std::optional<NodeId> addRoot(RealBuilder &builder, NodeId x, Bounds domain, double error);

/// The softmax of z / 2^k, which is then squared and normalized k times (Cho et al., 2024). No
/// divisor is then far smaller than another. Empty if that error cannot be had.
std::vector<NodeId> addSoftmax(RealBuilder &builder, Fitter &fitter, std::span<const NodeId> z,
                               Bounds domain, double error);

} // namespace ringsmith::numbers
