// What the analyses know about the exact functions of integers.
#pragma once

#include "passes/Model/numbers/Traced.h"

#include <span>

namespace ringsmith::numbers {

/// The most values of an integer input for which a function of it is found by trying each.
inline constexpr uint64_t kMostTabulated = 1 << 14;

/// Whether it is the greatest of the rows, or the row of that.
inline bool comparesRows(const Node &node) {
  return node.kind == Kind::RowMax || node.kind == Kind::RowArgMax;
}

/// Whether its first operand chooses one of the others.
bool isChoice(const Node &node);

/// Bounds on the exact function `at`, for operands in these ranges. Fails if a divisor may be 0, or
/// an index out of range.
Interval boundExact(const TracedFormula &formula, NodeId at, std::span<const Interval> operands);

/// Replaces each exact function that the proven ranges make a constant or a sum.
TracedFormula simplifyByRanges(const TracedFormula &formula);

/// Fails unless each `Order` of a secret is of an input, whose key a client can encrypt.
void checkOrders(const TracedFormula &formula, const std::vector<bool> &secretInputs);

/// Whether a node needs the digits of a secret.
bool comparesSecrets(const TracedFormula &formula, const std::vector<bool> &secretInputs);

/// The quotient, rounded down.
Integer divideDown(const Integer &dividend, const Integer &divisor);

} // namespace ringsmith::numbers
