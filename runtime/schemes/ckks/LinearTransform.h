#pragma once

#include "runtime/ring/Transfer.h"
#include "runtime/rlwe/Scheme.h"
#include "runtime/schemes/ckks/EvalKernels.h"
#include "runtime/schemes/ckks/NttOrder.h"

#include <complex>

namespace ringsmith::ckks {

/// A matrix whose diagonals are evenly spaced: slot j of the result is the sum over k of
/// `entry(k, j)` times slot j + k * `step` of the operand.
struct Diagonals {
  uint32_t count;
  int32_t step;
  uint32_t period; ///< A power of two, after which the entries of a diagonal repeat.
  uint32_t babySteps;
  double scale; ///< No entry is greater than 1 in size.
  std::function<std::complex<double>(uint32_t diagonal, uint32_t slot)> entry;
};

/// Multiplies the complex slots of ciphertexts by a matrix, in baby steps and giant steps with
/// double hoisting (Bossuat et al., ePrint 2020/1203). The baby steps share one ModUp, and stay in
/// NTT form with the special primes. The giant steps follow Horner's rule, so they share one key.
/// One ModDown and the rescale end it together.
class LinearTransform {
public:
  /// `keys` have one shape, whose limbs the operands have. They rotate by `step`, twice that, and
  /// so on, up to the giant step if there is one. If the operands are under another secret, one
  /// that does not rotate comes first, and there is no giant step.
  LinearTransform(Backend &backend, const Parameters &parameters, const PrimeTable &primes,
                  const NttOrder &order, const Diagonals &matrix, std::span<const KeyShape> keys,
                  uint32_t kept);

  /// `bootstrap::Scratch` has the room that an item needs.
  void apply(std::span<const Ciphertext> from, std::span<const Ciphertext> to,
             std::span<const Word *const> keys, const Items &items) const;

private:
  void encode(const Parameters &parameters, const NttOrder::Classes &classes,
              const Diagonals &matrix);
  /// From each item's c1 in coefficient form to its digits in NTT form.
  void decompose(const std::function<const Word *(size_t item)> &c1, const Items &items) const;

  // The places in an item's scratch space. One polynomial of the operand's limbs comes first.
  [[nodiscard]] uint32_t roomAt() const { return basis.chain; }
  [[nodiscard]] uint32_t digitsAt() const { return roomAt() + digits * basis.limbs(); }
  [[nodiscard]] uint32_t sumAt(uint32_t giant) const {
    return digitsAt() + (digits + 2 * giant) * basis.limbs();
  }

  Backend &backend;
  Basis basis;
  LimbPrimes primes;
  uint32_t dimension;
  bool changesSecret;
  uint32_t digitLimbs;
  uint32_t digits;
  uint32_t babySteps;
  uint32_t giantSteps;
  uint32_t classes;
  Converter modUp;
  Converter modDown;
  Converter rescale; ///< ModDown too.
  // As in `BabySteps` and `GiantStep`.
  Buffer lifts;
  Buffer ones;
  Buffer sources;
  Buffer classOf;
  Buffer diagonals;
};

} // namespace ringsmith::ckks
