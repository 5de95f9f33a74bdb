// What BGV, BFV and CKKS share on a power-of-two ring. Noise is in units of the noise step.
#include "passes/Model/levelled/KeySwitchCost.h"
#include "passes/Model/levelled/RingModel.h"
#include "runtime/common/params/Security.h"

#include <cmath>

namespace ringsmith {
namespace {

// Fitted to `bench --profile` on an H100.
constexpr double kTransformCost = 0.65;
constexpr double kMoveCost = 0.2; // Reading or writing one limb.
constexpr KeySwitchRates kKeySwitch{.transform = kTransformCost,
                                    .inverse = kTransformCost + kMoveCost,
                                    .keyProduct = 0.4,
                                    .move = kMoveCost,
                                    .conversion = 0.004};

class PowerOfTwo final : public RingModel {
public:
  [[nodiscard]] NoiseScale noiseScale(const Ring &ring, double tail) const override {
    const double n = ring.dimension();
    const double withSecret = std::hypot(1.0, secretNormBound(ring)); // Of x0 + x1 s.
    const double error = errorDeviation(ring) * std::sqrt(kErrorVarianceSlack * n);
    const double ternary = std::sqrt(2 * n / 3);
    const double uniform = std::sqrt(n / 12); // Of coefficients in (-1/2, 1/2).
    return {
        .tail = tail,
        .roundingDeviation = uniform * withSecret,
        // e u + e0 + e1 s, and the message or its rounding.
        .freshBound = tail * error * (tail * ternary + withSecret) + n,
        // Messages are not random, so their coefficients may all pull one way.
        .plaintextBound = n / 2,
        .keySwitchFactor = tail * uniform * tail * error,
        // No coefficient exceeds the greatest coordinate.
        .decryptionFactor = 2 * double{1U << kSpareBits},
        .freshCoefficient = 3 * tail * error,
        .roundingCoefficient = 1.5 * tail * std::sqrt((n + 1) / 12),
    };
  }

  [[nodiscard]] Costs costs() const override {
    return {
        .transform = kTransformCost, .move = kMoveCost, .transfer = 10, .launch = 3, .level = 60};
  }

  [[nodiscard]] double keySwitchCost(Basis basis, uint32_t digitLimbs) const override {
    return kKeySwitch.total(basis, digitLimbs);
  }
};

} // namespace

const RingModel &powerOfTwoModel() {
  static const PowerOfTwo scheme;
  return scheme;
}

} // namespace ringsmith
