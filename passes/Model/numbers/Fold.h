#pragma once

#include "passes/Model/numbers/Traced.h"

namespace ringsmith::numbers {

enum class Sums : uint8_t {
  /// A sum with one use joins the sum that uses it, and constant factors leave products.
  Join,
  /// For polynomials, whose partial sums have tighter ranges than their terms would give.
  KeepApart
};

/// Folds constants, shares equal nodes and drops dead ones. Afterwards only an output or an operand
/// of `Max`, `Softmax` or an exact function can be a constant, and coefficients modulo M lie
/// between -M/2 and M/2. Ranges must be proven anew.
TracedFormula fold(const TracedFormula &formula, Sums sums);

} // namespace ringsmith::numbers
