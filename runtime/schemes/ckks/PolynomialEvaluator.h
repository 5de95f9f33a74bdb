#pragma once

#include "runtime/ring/Transfer.h"
#include "runtime/rlwe/Scheme.h"
#include "runtime/schemes/ckks/EvalKernels.h"

namespace ringsmith::ckks {

/// Evaluates the steps of `bootstrap::EvalMod` on ciphertexts. Each is one kernel for its sum, and
/// one key switch that also rescales.
class PolynomialEvaluator {
public:
  /// `limbs` has those of the result, and then those before each level from the last to the first.
  PolynomialEvaluator(Backend &backend, const Parameters &parameters, const PrimeTable &primes,
                      const bootstrap::EvalMod &program, std::span<const uint32_t> limbs,
                      const KeyShape &key);

  /// Where an item's operand must be, in coefficient form.
  [[nodiscard]] Ciphertext operand(const Items &items, size_t item) const {
    return {{items.at(item, kCoefficientsAt * polyLimbs),
             items.at(item, (kCoefficientsAt + 1) * polyLimbs)},
            polyLimbs};
  }
  /// Two polynomials of an item that are free until `evaluate`.
  [[nodiscard]] Ciphertext spare(const Items &items, size_t item) const {
    return {{items.at(item, 0), items.at(item, polyLimbs)}, polyLimbs};
  }

  void evaluate(const Items &items, const Word *key, std::span<const Ciphertext> to) const;

private:
  // In polynomials: an item has a sum in product form, a rescaled one, and then the values.
  static constexpr uint32_t kCoefficientsAt = 3;
  static constexpr uint32_t kValuesAt = 5;

  struct Step {
    uint32_t limbs;
    uint32_t kept;
    uint32_t products;
    uint32_t terms;
    uint32_t resultAt;
    Buffer table; ///< As in `SumOfProducts`.
  };

  void transformOperands(const Items &items, uint32_t limbs, uint32_t toAt) const;
  void finishSum(const Step &step, const Items &items, const Word *key,
                 std::span<const Ciphertext> to) const;

  Backend &backend;
  const Modulus *primes;
  KeyShape keyShape;
  uint32_t polyLimbs;
  std::vector<Step> steps;
};

} // namespace ringsmith::ckks
