#pragma once

#include "passes/Model/numbers/Traced.h"

#include <cstdint>
#include <span>

namespace ringsmith::numbers {

/// Adds the nodes of a polynomial in `variable`, given in the Chebyshev basis, and returns the
/// last. For degree d they have ceil(log2 d) layers of products, and about 2 sqrt(d) products in
/// all.
NodeId addChebyshevSum(TracedFormula &formula, NodeId variable,
                       std::span<const double> coefficients, Origin origin,
                       size_t mostBabySteps = SIZE_MAX);

} // namespace ringsmith::numbers
