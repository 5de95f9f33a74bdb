// BGV with plaintext modulus 2 on a padded ring.
#include "passes/Model/levelled/KeySwitchCost.h"
#include "passes/Model/levelled/RingModel.h"
#include "runtime/common/params/Security.h"

#include <cmath>

namespace ringsmith {
namespace {

// Fitted to `bench --profile` on an H100.
constexpr double kOddRingTransformCost = 0.55;
constexpr double kOddRingMoveCost = 0.11; // Reading or writing one limb in coefficient form.
constexpr KeySwitchRates kOddRingKeySwitch{.transform = kOddRingTransformCost,
                                           .inverse = kOddRingTransformCost + 2 * kOddRingMoveCost,
                                           .keyProduct = 0.25,
                                           .move = kOddRingMoveCost,
                                           .conversion = 0.002};

class BgvOnBits final : public RingModel {
public:
  [[nodiscard]] NoiseScale noiseScale(const Ring &ring, double tail) const override {
    // A coordinate sums all m coefficients, so its variance is m times theirs.
    const double m = ring.index();
    const double withSecret = std::hypot(1.0, secretNormBound(ring)); // Of x0 + x1 s.
    const double error = 2 * errorDeviation(ring) * std::sqrt(kErrorVarianceSlack * m);
    const double ternary = std::sqrt(2 * m / 3);
    return {
        .tail = tail,
        // Rounding to the same parity is uniform in (-1, 1).
        .roundingDeviation = std::sqrt(m / 3) * withSecret,
        // 2 (e u + e0 + e1 s) + message.
        .freshBound = tail * error * (tail * ternary + withSecret) + m,
        .plaintextBound = m,
        // Each digit is uniform modulo its own modulus, and multiplies an error.
        .keySwitchFactor = tail * std::sqrt(m / 12) * tail * error,
        // What is decoded is at most twice the greatest coordinate for each prime factor of m, and
        // has a sign.
        .decryptionFactor = std::exp2(ring.primeFactors().size() + 1 + kSpareBits),
        .freshCoefficient = 3 * tail * error,
        .roundingCoefficient = 1.5 * tail * std::sqrt((m + 1) / 3),
    };
  }

  [[nodiscard]] Costs costs() const override {
    return {.transform = kOddRingTransformCost,
            .move = kOddRingMoveCost,
            .transfer = 5,
            .launch = 3,
            .level = 60};
  }

  [[nodiscard]] double keySwitchCost(Basis basis, uint32_t digitLimbs) const override {
    return kOddRingKeySwitch.total(basis, digitLimbs);
  }
};

} // namespace

const RingModel &bgvBitModel() {
  static const BgvOnBits bgv;
  return bgv;
}

} // namespace ringsmith
