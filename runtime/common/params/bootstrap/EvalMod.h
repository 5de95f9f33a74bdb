// The reduction modulo 1 of CKKS bootstrapping, as a straight-line program with a scale for each
// value. The runtime evaluates it on ciphertexts, and the model of its precision on numbers.
#pragma once

#include "runtime/common/params/Security.h"

#include <array>
#include <span>
#include <vector>

namespace ringsmith::bootstrap {

/// Scales are products of several primes, and must be known to more bits than a double has.
using Scale = long double;

inline constexpr uint32_t kEvalModLevels = 8;
/// A raised coefficient, over the old modulus, is a sum of `kSparseWeight` + 1 numbers from -1/2 to
/// 1/2. So its integer part is never greater than this, and a bootstrap cannot fail by it.
inline constexpr int kMostOverflow = kSparseWeight / 2;
/// What EvalMod's operand is divided by. It covers the overflow, a quarter turn and the message.
inline constexpr Scale kEvalModRange = kMostOverflow + 0.3125L;

/// The modulus that is raised, over the greatest message. The sine is straight enough within that.
Scale messageRatio(uint32_t precisionBits);

/// sin(2 pi t) from t / `kEvalModRange`: a cosine of a fraction of the angle, by its Chebyshev
/// series, and then double angles. Value 0 is the operand, and step i makes value i + 1.
struct EvalMod {
  struct Term {
    uint32_t value;
    Scale coefficient;
  };
  /// A sum of products, terms and a constant, and then one relinearization and one rescale. The
  /// scales are such that no product needs a weight.
  struct Step {
    uint32_t level; ///< From 1 to `kEvalModLevels`. Its operands come from lower ones.
    std::vector<std::array<uint32_t, 2>> products = {};
    Scale productCoefficient = 1;
    std::vector<Term> terms = {};
    Scale constant = 0;
  };

  /// `divisors` has what each level rescales by.
  EvalMod(uint32_t precisionBits, std::span<const Scale> divisors);

  /// All the values, for t.
  [[nodiscard]] std::vector<Scale> evaluate(Scale t) const;
  /// The derivative of the result by each value, for t.
  [[nodiscard]] std::vector<Scale> differentiate(Scale t) const;
  /// The scale of the result as a message from -1 to 1.
  [[nodiscard]] double resultScale() const { return static_cast<double>(scales.back() * gain); }

  std::vector<Step> steps;
  std::vector<Scale> scales; ///< For each value.
  Scale gain;                ///< The result is about this times the message.
};

} // namespace ringsmith::bootstrap
