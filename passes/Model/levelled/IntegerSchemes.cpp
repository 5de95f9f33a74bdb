// BGV and BFV with any plaintext modulus T.
#include "passes/Model/levelled/NumberScheme.h"

#include <algorithm>

namespace ringsmith {
namespace {

class IntegerScheme : public NumberScheme {
public:
  IntegerScheme(const Integer &plainModulus, const NoiseScale &scale)
      : plainModulus(plainModulus), t(toReal(plainModulus)), scale(scale) {}

  [[nodiscard]] Real sourceNoise(const Estimate &source) const override {
    return source.isPlaintext ? t * scale.plaintextBound : noiseStep() * scale.freshBound;
  }
  [[nodiscard]] Real leastModulus(const Estimate &value) const override {
    return value.noise * t / noiseStep() * scale.decryptionFactor;
  }
  [[nodiscard]] Real excessBits(const Estimate &value, Real /*significand*/) const override {
    return std::log2(value.noise / (noiseStep() * scale.roundingBound()));
  }

protected:
  /// Requires a denominator that is coprime to T.
  [[nodiscard]] Integer reduce(const Number &number) const {
    if (number.get_den() == 1)
      return centred(number.get_num(), plainModulus);
    Integer inverse;
    mpz_invert(inverse.get_mpz_t(), number.get_den_mpz_t(), plainModulus.get_mpz_t());
    return centred(number.get_num() * inverse, plainModulus);
  }
  /// Of the least representative of `number` times `ratio`, itself a least representative. The
  /// search asks this of every term in every trial, so it keeps to machine words where it can.
  [[nodiscard]] Real sizeOf(const Number &number, const Integer &ratio = 1) const {
    constexpr size_t kDoubleBits = 53;
    if (number.get_den() != 1 || !number.get_num().fits_slong_p() ||
        mpz_sizeinbase(plainModulus.get_mpz_t(), 2) > kDoubleBits)
      return std::abs(toReal(reduce(number * ratio)));
    const int64_t modulus = plainModulus.get_si();
    const int64_t size = std::abs(static_cast<int64_t>(
        static_cast<__int128_t>(number.get_num().get_si()) * ratio.get_si() % modulus));
    return static_cast<Real>(std::min(size, modulus - size));
  }

  Integer plainModulus;
  Real t;
  NoiseScale scale;
};

class Bgv final : public IntegerScheme {
public:
  using IntegerScheme::IntegerScheme;

  [[nodiscard]] Real noiseStep() const override { return t; }
  [[nodiscard]] bool allows(const Number &factor) const override {
    return factor.get_den() == 1 && gcd(factor.get_num(), plainModulus) == 1;
  }

  [[nodiscard]] Estimate combine(const Combination &sum, Terms terms,
                                 const Number &factor) const override {
    Real noise = sum.constant == 0 ? 0 : sizeOf(sum.constant * factor);
    Integer ratio;
    for (size_t i = 0; i < terms.size(); ++i) {
      if (i == 0 || terms[i].factor != terms[i - 1].factor)
        ratio = factor == terms[i].factor ? 1 : reduce(factor / terms[i].factor);
      noise += sizeOf(sum.coefficients[i], ratio) * terms[i].noise;
    }
    return {.noise = noise, .factor = factor};
  }
  [[nodiscard]] Estimate multiply(const Estimate &lhs, const Estimate &rhs) const override {
    return {.noise = lhs.noise * rhs.noise, .factor = reduce(lhs.factor * rhs.factor)};
  }
  [[nodiscard]] Number divide(const Number &factor, const Number &divisor) const override {
    return reduce(factor / divisor);
  }

  /// The noisiest term keeps its factor, or has the weight 1.
  [[nodiscard]] Number sumFactor(const Combination &sum, Terms terms, Real /*bound*/,
                                 Real /*significand*/) const override {
    if (terms.empty())
      return 1;
    const auto noisiest = std::ranges::max_element(terms, {}, &Estimate::noise);
    const Number &coefficient = sum.coefficients[noisiest - terms.begin()];
    if (coefficient == 1 || !allows(coefficient))
      return noisiest->factor;
    const Number absorbing = reduce(noisiest->factor / coefficient);
    return combine(sum, terms, absorbing).noise < combine(sum, terms, noisiest->factor).noise / 16
               ? absorbing
               : noisiest->factor;
  }

  [[nodiscard]] Integer weight(const Number &coefficient, const Estimate &term, const Estimate &sum,
                               const Integer & /*q*/) const override {
    return reduce(coefficient * sum.factor / term.factor);
  }
};

/// With x_i = (c0 + c1 s) / Q over the integers, a product's noise is T (e1 x2 + e2 x1), and x_i is
/// distributed as a rounding error is (Kim, Polyakov and Zucca, 2021).
class Bfv final : public IntegerScheme {
public:
  using IntegerScheme::IntegerScheme;

  [[nodiscard]] bool allows(const Number &factor) const override { return factor == 1; }

  [[nodiscard]] Estimate combine(const Combination &sum, Terms terms,
                                 const Number & /*factor*/) const override {
    const bool isWide =
        std::ranges::any_of(terms, [](const Estimate &x) { return x.wideSize != 0; });
    Estimate result{.noise = 1, .wideSize = isWide ? 1.0L : 0.0L};
    const Integer one = 1;
    for (size_t i = 0; i < terms.size(); ++i) {
      const Real size = sizeOf(sum.coefficients[i], one);
      // A plaintext's weight is rounded, by at most a half.
      result.noise += terms[i].noise * (terms[i].isPlaintext ? 0.5 : size);
      if (isWide)
        result.wideSize += size * std::max<Real>(terms[i].wideSize, 1);
    }
    return result;
  }
  [[nodiscard]] Estimate multiply(const Estimate &lhs, const Estimate &rhs) const override {
    const Real noise = lhs.isPlaintext || rhs.isPlaintext
                           ? lhs.noise * rhs.noise
                           : t * (scale.roundingBound() + 1) * (lhs.noise + rhs.noise);
    return {.noise = noise, .wideSize = t * scale.plaintextBound};
  }
  /// Three roundings, times 1, s and s^2.
  [[nodiscard]] Real finishingNoise() const override {
    const Real secret = scale.roundingDeviation / std::sqrt(scale.plaintextBound / 6);
    return scale.roundingBound() * (1 + secret);
  }
  [[nodiscard]] Number divide(const Number &factor, const Number & /*divisor*/) const override {
    return factor;
  }
  [[nodiscard]] Number sumFactor(const Combination & /*sum*/, Terms /*terms*/, Real /*bound*/,
                                 Real /*significand*/) const override {
    return 1;
  }

  [[nodiscard]] Integer weight(const Number &coefficient, const Estimate &term, const Estimate &sum,
                               const Integer &q) const override {
    Integer weight = reduce(coefficient);
    if (term.isPlaintext)
      weight = nearest(Number(weight * q) / plainModulus);
    return sum.wideSize != 0 && term.wideSize == 0 ? Integer(weight * q) : weight;
  }
  [[nodiscard]] Integer productWeight(const Estimate &lhs, const Estimate &rhs,
                                      const Integer &q) const override {
    return lhs.isPlaintext || rhs.isPlaintext ? q : plainModulus;
  }
};

} // namespace

std::unique_ptr<NumberScheme> makeBgvModel(const Integer &plainModulus, const NoiseScale &scale) {
  return std::make_unique<Bgv>(plainModulus, scale);
}

std::unique_ptr<NumberScheme> makeBfvModel(const Integer &plainModulus, const NoiseScale &scale) {
  return std::make_unique<Bfv>(plainModulus, scale);
}

} // namespace ringsmith
