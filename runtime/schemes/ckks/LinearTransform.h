#pragma once

#include "runtime/schemes/ckks/Hoisting.h"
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

/// Multiplies the complex slots of ciphertexts by a matrix, in hoisted baby steps and giant steps.
/// Those follow Horner's rule, so they share one key. One ModDown and the rescale end it together.
class LinearTransform {
public:
  /// `keys` have one shape, whose limbs the operands have. They rotate by `step`, twice that, and
  /// so on, up to the giant step if there is one. If the operands are under another secret, one
  /// that does not rotate comes first, and there is no giant step.
  LinearTransform(Backend &backend, const Parameters &parameters, const PrimeTable &primes,
                  const NttOrder &order, const Diagonals &matrix, std::span<const KeyShape> keys,
                  uint32_t kept);

  /// An item has room for a sum for each giant step.
  void apply(std::span<const Ciphertext> from, std::span<const Ciphertext> to,
             std::span<const Word *const> keys, const Items &items) const;

private:
  void encode(const Parameters &parameters, const NttOrder::Classes &classes,
              const Diagonals &matrix);

  Backend &backend;
  Hoisting hoisting;
  bool changesSecret;
  uint32_t babySteps;
  uint32_t giantSteps;
  uint32_t classes;
  // As in `BabySteps` and `GiantStep`.
  Buffer lifts;
  Buffer ones;
  std::vector<Buffer> sources;
  Buffer classOf;
  Buffer diagonals;
};

} // namespace ringsmith::ckks
