// What the analyses know about each function of reals.
#pragma once

#include "passes/Model/numbers/Traced.h"

#include <optional>

namespace ringsmith::numbers {

using enum Formula::Function;

/// As the language writes it.
std::string nameOf(Formula::Function function);

inline bool isFunction(const Node &node, Formula::Function function) {
  return node.kind == Kind::Function && node.function == function;
}

/// Whether it is not defined at 0, or not below.
inline bool hasDomain(const Node &node) {
  return isFunction(node, Log) || isFunction(node, Reciprocal) || isFunction(node, Sqrt);
}

/// Whether a secret's is replaced by polynomials.
inline bool needsPolynomial(const Node &node) {
  return node.kind == Kind::Function && isReal(node.type) && node.function <= Softmax;
}

/// Where a function of one operand is least. Nothing if it is monotonic.
std::optional<double> findDip(Formula::Function function);

/// Bounds on the values of the function node `at`, of one operand, for arguments in `domain`. Fails
/// if it is not defined on all of them.
Interval boundFunction(const TracedFormula &formula, NodeId at, const Interval &domain);

/// How far the function can move when an argument in `domain` moves by up to `distance`. A square
/// root may have its arguments raised by `rootShift` as well.
double boundMovement(const Node &node, const Interval &domain, double distance);
/// What must be added to such arguments to keep a square root defined; 0 for other functions.
Number rootShift(Formula::Function function, const Interval &domain, const Number &distance);

/// For messages, rounded outwards.
std::string describeBounds(const Interval &range);

} // namespace ringsmith::numbers
