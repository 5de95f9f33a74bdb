// CKKS as fixed point: a value's scale puts its bound near 2^significand. Scales are chosen in
// ratios that are powers of two wherever they can be, so that most weights are exact.
#include "passes/Model/levelled/NumberScheme.h"

#include <algorithm>

namespace ringsmith {
namespace {

/// The relative error of this analysis for one term.
constexpr Real kArithmeticError = 0x1p-50;

/// Out of range it is 1, at which the precision is missed.
Number toScale(Real scale) {
  return kLeastScale <= scale && scale <= kGreatestScale ? static_cast<double>(scale) : 1.0;
}

/// A value that is always 0 may have any scale.
Real positive(Real bound) { return bound > 0 ? bound : 1; }

/// `std::round` of a value that is not negative, without the call, which takes most of a search's
/// time.
Real roundHalfUp(Real value) {
  constexpr Real kNoFraction = 1 / std::numeric_limits<Real>::epsilon();
  const Real even = value < kNoFraction ? value + kNoFraction - kNoFraction : value;
  return value - even == 0.5L ? even + 1 : even;
}

/// A sum's constants and terms as reals, since several scales are tried on them.
class RealSum {
public:
  struct Term {
    Real coefficient;
    Real scale;
    Real bound;
    Real noise;
  };

  RealSum(const Combination &sum, Terms estimates) {
    terms.reserve(estimates.size() + 1);
    for (size_t i = 0; i < estimates.size(); ++i)
      terms.push_back({std::abs(toReal(sum.coefficients[i])), toReal(estimates[i].factor),
                       estimates[i].bound, estimates[i].noise});
    if (sum.constant != 0)
      terms.push_back({std::abs(toReal(sum.constant)), 1, 1, 0});
  }

  /// The terms' noise times their weights, and the rounding of those weights. It may stop once that
  /// exceeds `limit`.
  [[nodiscard]] Real noise(Real scale, Real limit = INFINITY) const {
    Real total = 0;
    for (const Term &term : terms) {
      const Real wanted = term.coefficient * scale;
      const Real weight = roundHalfUp(wanted / term.scale);
      const Real miss = std::abs(weight * term.scale - wanted);
      // Near a tie, exact arithmetic may round the other way.
      total += (weight + (miss > term.scale / 4 ? 1 : 0)) * term.noise +
               (std::min(miss, term.scale / 2) + wanted * kArithmeticError) * term.bound;
      if (total > limit)
        break;
    }
    return total;
  }

  /// The error of the result if the weights were exact.
  [[nodiscard]] Real inheritedError() const {
    Real total = 0;
    for (const Term &term : terms)
      total += term.coefficient * (term.noise / term.scale + kArithmeticError * term.bound);
    return total;
  }

  std::vector<Term> terms;
};

class Ckks final : public NumberScheme {
public:
  explicit Ckks(const NoiseScale &scale) : scale(scale) {}

  [[nodiscard]] bool allows(const Number &factor) const override {
    return toScale(toReal(factor)) == factor;
  }

  [[nodiscard]] Real sourceNoise(const Estimate &source) const override {
    return roundingOf(source) + toReal(source.factor) * source.bound * kTransformError;
  }
  [[nodiscard]] Estimate combine(const Combination &sum, Terms terms,
                                 const Number &factor) const override {
    return {.noise = RealSum(sum, terms).noise(toReal(factor)), .factor = factor};
  }
  [[nodiscard]] Estimate multiply(const Estimate &lhs, const Estimate &rhs) const override {
    return {.noise = lhs.noise * size(rhs) + rhs.noise * toReal(lhs.factor) * lhs.bound,
            .factor = lhs.factor * rhs.factor};
  }
  [[nodiscard]] Number divide(const Number &factor, const Number &divisor) const override {
    return factor / divisor;
  }
  [[nodiscard]] Real leastModulus(const Estimate &value) const override {
    return size(value) * scale.decryptionFactor;
  }

  /// The relative error is that of a value after a modulus switch.
  [[nodiscard]] Number sourceFactor(const Estimate &source, Real significand) const override {
    const Real bits = significand + std::log2(roundingOf(source) / scale.roundingBound() /
                                              positive(source.bound));
    return toScale(std::exp2(std::round(bits)));
  }

  /// The least scale at which rounded weights add little error. The term that takes most bits has
  /// an exact weight, a power of two.
  [[nodiscard]] Number sumFactor(const Combination &sum, Terms terms, Real bound,
                                 Real significand) const override {
    constexpr int kMaxDoublings = 256;
    const RealSum reals(sum, terms);
    const auto widest = std::ranges::max_element(reals.terms, {}, [](const RealSum::Term &term) {
      return term.coefficient > 0 ? term.scale * positive(term.bound) : 0;
    });
    if (widest == reals.terms.end() || widest->coefficient == 0)
      return 1;
    const Real allowed = 1.25 * reals.inheritedError() +
                         positive(bound) * scale.roundingBound() / std::exp2(significand) / 4;
    const Real absorbing = widest->scale / widest->coefficient;
    const Real natural = std::ldexp(widest->scale, -std::ilogb(widest->coefficient));
    Real power = 1;
    for (int doublings = 0; doublings < kMaxDoublings; ++doublings, power *= 2)
      for (const Real base : {natural, absorbing})
        if (const Real factor = static_cast<double>(base * power);
            reals.noise(factor, allowed * factor) <= allowed * factor)
          return toScale(factor);
    return 1;
  }

  [[nodiscard]] Real excessBits(const Estimate &value, Real significand) const override {
    return std::log2(toReal(value.factor) * positive(value.bound)) - significand;
  }
  [[nodiscard]] Number settleFactor(const Number &factor, Real bound,
                                    Real significand) const override {
    const Real lacking = significand - std::log2(toReal(factor) * positive(bound));
    return toScale(toReal(factor) * std::exp2(std::max<Real>(0, std::round(lacking))));
  }

  [[nodiscard]] Integer weight(const Number &coefficient, const Estimate &term, const Estimate &sum,
                               const Integer & /*q*/) const override {
    return nearest(coefficient * sum.factor / term.factor);
  }

private:
  [[nodiscard]] Real roundingOf(const Estimate &source) const {
    return source.isPlaintext ? scale.plaintextBound : scale.freshBound;
  }
  static Real size(const Estimate &value) {
    return toReal(value.factor) * value.bound + value.noise;
  }

  NoiseScale scale;
};

} // namespace

std::unique_ptr<NumberScheme> makeCkksModel(const NoiseScale &scale) {
  return std::make_unique<Ckks>(scale);
}

} // namespace ringsmith
