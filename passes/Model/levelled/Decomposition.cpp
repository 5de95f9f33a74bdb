// BGV on a decomposition ring. With M = m1 m2, its noise is that of a cyclotomic ring of index M,
// but for how coefficients and coordinates bound each other. docs/rings.md derives those.
#include "passes/Model/levelled/KeySwitchCost.h"
#include "passes/Model/levelled/RingModel.h"
#include "runtime/common/params/Security.h"

#include <cmath>

namespace ringsmith {
namespace {

// Fitted to `bench --profile` on an H100, at 8191x2731.
constexpr double kPeriodTransformCost = 1.45;
constexpr double kPeriodMoveCost = 0.27;
constexpr KeySwitchRates kPeriodKeySwitch{.transform = kPeriodTransformCost,
                                          .inverse = kPeriodTransformCost,
                                          .keyProduct = 0.15,
                                          .move = kPeriodMoveCost,
                                          .conversion = 0.0055};

class Decomposition final : public RingModel {
public:
  /// Noise on bits includes their noise step of 2, and that on numbers is in steps.
  explicit Decomposition(double step) : step(step) {}

  [[nodiscard]] NoiseScale noiseScale(const Ring &ring, double tail) const override {
    const double m = coordinateVariance(ring);
    const double n = ring.dimension();
    const auto [first, second] = ring.axes();
    // A coefficient is the coordinates times a row of the inverse transform, of this length.
    const double dualLength = std::sqrt((first.order + 1.0) * (second.order + 1.0) / m);
    const double withSecret = std::hypot(1.0, secretNormBound(ring)); // Of x0 + x1 s.
    const double error = step * errorDeviation(ring) * std::sqrt(kErrorVarianceSlack * m);
    const double ternary = std::sqrt(2 * m / 3);
    const double uniform = std::sqrt(m / 12); // Of coefficients in (-1/2, 1/2).
    const double plaintext = step / 2 * std::sqrt(n * m);
    const double fresh = tail * error * (tail * ternary + withSecret) + plaintext;
    return {
        .tail = tail,
        .roundingDeviation = step * uniform * withSecret,
        .freshBound = fresh,
        .plaintextBound = plaintext,
        .keySwitchFactor = tail * uniform * tail * error,
        // A coefficient is at most a little more than the greatest coordinate, and has a sign.
        .decryptionFactor = std::sqrt(n) * dualLength * 2 * double{1U << kSpareBits},
        .freshCoefficient = fresh,
        .roundingCoefficient = 1.5 * tail * step * uniform * withSecret * dualLength,
    };
  }

  [[nodiscard]] Costs costs() const override {
    return {.transform = kPeriodTransformCost,
            .move = kPeriodMoveCost,
            .transfer = 10,
            .launch = 5,
            .level = 80};
  }

  [[nodiscard]] double keySwitchCost(Basis basis, uint32_t digitLimbs) const override {
    // A digit's own limbs are in NTT form already.
    return kPeriodKeySwitch.total(basis, digitLimbs) - basis.chain * kPeriodTransformCost;
  }

private:
  double step;
};

} // namespace

const RingModel &decompositionModel(bool holdsNumbers) {
  static const Decomposition onNumbers(1);
  static const Decomposition onBits(2);
  return holdsNumbers ? onNumbers : onBits;
}

} // namespace ringsmith
