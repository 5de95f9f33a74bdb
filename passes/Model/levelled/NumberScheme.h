// All that the passes know about a scheme for numbers.
//
// Every value has a scaling factor (see `SchemeKind`). A sum may give its result any factor, as
// each term is multiplied by the integer *weight* that makes up for its coefficient and its own
// factor. That is how constants are applied, and how values of different depths are added.
#pragma once

#include "passes/Model/levelled/NumberGraph.h"
#include "passes/Model/levelled/RingModel.h"

#include <memory>

namespace ringsmith {

/// The relative error of CKKS's encoding or decoding, an FFT in doubles.
inline constexpr Real kTransformError = 0x1p-48;
/// The scales that the runtime's CKKS takes.
inline constexpr Real kLeastScale = 0x1p-200;
inline constexpr Real kGreatestScale = 0x1p900;

/// What is known of one value. Sizes are those of coordinates of the canonical embedding.
struct Estimate {
  Real noise = 0; ///< Under BGV, and for any plaintext of integers, with the message.
  Real bound = 0; ///< The bound of the message, as a real number.
  Number factor = 1;
  bool isPlaintext = false;
  /// BFV holds a value in product form times Q. Its coefficients are below this times Q^2.
  Real wideSize = 0;

  /// Weights of rows shrink a value's noise with it. Each slot has a share from 0 to 1, and its
  /// noise lies that far from `idleNoise` to `noise`. The shares of all batches add up to
  /// `filledSlots`.
  Real filledSlots = INFINITY;
  Real idleNoise = 0;

  [[nodiscard]] bool isWeighted() const { return std::isfinite(filledSlots); }
  /// In a slot that carries no row.
  [[nodiscard]] Real leastNoise() const { return isWeighted() ? idleNoise : noise; }
};

using Terms = std::span<const Estimate>;

/// For one ring, plaintext modulus and tail.
class NumberScheme {
public:
  virtual ~NumberScheme() = default;

  /// The unit of `NoiseScale`.
  [[nodiscard]] virtual Real noiseStep() const { return 1; }
  /// Whether a value can have this factor.
  [[nodiscard]] virtual bool allows(const Number &factor) const = 0;

  // What operations do to noise and factors. The caller sets the bounds.

  [[nodiscard]] virtual Real sourceNoise(const Estimate &source) const = 0;
  [[nodiscard]] virtual Estimate combine(const Combination &sum, Terms terms,
                                         const Number &factor) const = 0;
  [[nodiscard]] virtual Estimate multiply(const Estimate &lhs, const Estimate &rhs) const = 0;
  /// What leaving product form adds.
  [[nodiscard]] virtual Real finishingNoise() const { return 0; }
  /// The factor of a value after a modulus switch.
  [[nodiscard]] virtual Number divide(const Number &factor, const Number &divisor) const = 0;
  /// The least modulus at which the value decrypts.
  [[nodiscard]] virtual Real leastModulus(const Estimate &value) const = 0;

  // Choices. CKKS keeps about `significand` bits of a value between products.

  [[nodiscard]] virtual Number sourceFactor(const Estimate & /*source*/,
                                            Real /*significand*/) const {
    return 1;
  }
  [[nodiscard]] virtual Number sumFactor(const Combination &sum, Terms terms, Real bound,
                                         Real significand) const = 0;
  /// The bits that a modulus switch should take off.
  [[nodiscard]] virtual Real excessBits(const Estimate &value, Real significand) const = 0;
  /// The nearest factor that it `allows`, raised if the value would keep too few bits.
  [[nodiscard]] virtual Number settleFactor(const Number &factor, Real /*bound*/,
                                            Real /*significand*/) const {
    return factor;
  }

  // Weights, for values whose modulus is Q.

  [[nodiscard]] virtual Integer weight(const Number &coefficient, const Estimate &term,
                                       const Estimate &sum, const Integer &q) const = 0;
  /// By which a tensor product is multiplied to give what `multiply` describes.
  [[nodiscard]] virtual Integer productWeight(const Estimate & /*lhs*/, const Estimate & /*rhs*/,
                                              const Integer & /*q*/) const {
    return 1;
  }
};

std::unique_ptr<NumberScheme> makeBgvModel(const Integer &plainModulus, const NoiseScale &scale);
std::unique_ptr<NumberScheme> makeBfvModel(const Integer &plainModulus, const NoiseScale &scale);
std::unique_ptr<NumberScheme> makeCkksModel(const NoiseScale &scale);

/// The integer nearest to a number.
inline Integer nearest(const Number &number) {
  Integer result = 2 * number.get_num() + number.get_den();
  mpz_fdiv_q(result.get_mpz_t(), result.get_mpz_t(), Integer(2 * number.get_den()).get_mpz_t());
  return result;
}

/// The representative of least size.
inline Integer centred(const Integer &number, const Integer &modulus) {
  Integer result;
  mpz_mod(result.get_mpz_t(), number.get_mpz_t(), modulus.get_mpz_t());
  return 2 * result > modulus ? Integer(result - modulus) : result;
}

} // namespace ringsmith
