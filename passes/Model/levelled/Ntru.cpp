// The LTV scheme, whose phase is f c with f = 2u + 1. See runtime/schemes/ntru/Ntru.cpp.
#include "passes/Model/levelled/RingModel.h"
#include "runtime/common/params/Security.h"

#include <algorithm>
#include <cmath>

namespace ringsmith {
namespace {

class Ntru final : public RingModel {
public:
  [[nodiscard]] uint32_t mostKeys() const override { return 1; }

  [[nodiscard]] NoiseScale noiseScale(const Ring &ring, double tail) const override {
    const double m = ring.index();
    const double g = secretNormBound(ring);
    const double f = 2 * secretNormBound(ring) + 1;
    const double error = errorDeviation(ring) * std::sqrt(kErrorVarianceSlack * m);
    const double ternary = std::sqrt(2 * m / 3);
    // f (h s + 2e) is 2 (g s + f e). Once the keys are fixed, that is one Gaussian.
    const double zeroBound = tail * 2 * std::hypot(g * ternary, f * error);
    return {
        .tail = tail,
        .roundingDeviation = std::sqrt(m / 3) * f,
        .freshBound = zeroBound + f * m,
        .plaintextBound = m,
        // Each digit multiplies an encryption of 0.
        .keySwitchFactor = tail * std::sqrt(m / 12) * zeroBound,
        .decryptionFactor = bgvBitModel().noiseScale(ring, tail).decryptionFactor,
        .freshCoefficient = zeroBound,
        .roundingCoefficient = 1.5 * tail * (2 * std::sqrt(m) + 1) / std::sqrt(3),
        // The sum decrypts under a higher power of f than the term did.
        .raisingFactor = f,
    };
  }

  [[nodiscard]] Costs costs() const override { return bgvBitModel().costs(); }

  /// The steps of `ntru::Relinearizer`, at the rates of the kernels that it shares with BGV.
  [[nodiscard]] double keySwitchCost(Basis basis, uint32_t digitLimbs) const override {
    constexpr double kConversion = 0.002; // One source limb to one target limb.
    const Costs rates = costs();
    const double chain = basis.chain;
    const double limbs = basis.limbs();
    // Two inverse transforms, each with a pass that folds, and the division by P.
    double cost = (chain + limbs) * (rates.transform + 4 * rates.move) +
                  chain * (rates.move + (basis.special + 1) * kConversion);
    for (uint32_t first = 0; first < basis.chain; first += digitLimbs) {
      const double sources = std::min(digitLimbs, basis.chain - first);
      // It is written and transformed. Its product then moves four limbs of twice the size.
      cost +=
          limbs * (rates.transform + 9 * rates.move) + sources * (limbs - sources) * kConversion;
    }
    return cost;
  }
};

} // namespace

const RingModel &ntruModel() {
  static const Ntru ntru;
  return ntru;
}

} // namespace ringsmith
