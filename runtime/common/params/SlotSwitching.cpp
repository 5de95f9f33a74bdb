#include "runtime/common/params/SlotSwitching.h"

#include "runtime/common/params/Security.h"
#include "runtime/common/params/TorusSizes.h"

#include <cmath>
#include <stdexcept>

namespace ringsmith::slot_switching {
namespace {

/// Of the quarter turn between a bit and its bootstrap's step, BGV's own noise may take so much.
constexpr double kSourceNoise = 1.0 / 64;
/// The rest must hold so many deviations. That is 2^-145 for a bit, and a file has under 2^65.
constexpr double kDeviations = 14;
/// A key switch takes signed bytes as digits.
constexpr uint32_t kMostBaseBits = 8;
constexpr uint32_t kMostLevels = 7;

/// What rounding both polynomials to a prime of over 2^29 adds. A selector is a polynomial of
/// halves, and a sample the difference of two coefficients.
double primeVariance(const Ring &ring) {
  const double secret = secretNormBound(ring);
  return (1 + secret * secret) * ring.index() * roundingVariance(29);
}

double variance(const TfheParameters &set, const Ring &ring, Gadget gadget) {
  // Every coefficient of the secret counts as 1 or -1.
  return primeVariance(ring) + set.keySwitchVariance(ring.index(), ring.index(), gadget) +
         set.modSwitchVariance();
}

} // namespace

Parameters workingParameters(const Ring &ring) { return {ring, {ringPrimes(ring).back()}, {}, {}}; }

bool isReliable(const TfheParameters &set, const Ring &ring, Gadget gadget) {
  return gadget.baseBits >= 1 && gadget.baseBits <= kMostBaseBits && gadget.levels >= 1 &&
         gadget.levels <= kMostLevels && gadget.baseBits * gadget.levels < 32 &&
         kDeviations * std::sqrt(variance(set, ring, gadget)) <= 1.0 / 4 - kSourceNoise;
}

Gadget chooseGadget(const TfheParameters &set, const Ring &ring) {
  for (uint32_t levels = 1; levels <= kMostLevels; ++levels)
    for (uint32_t baseBits = 1; baseBits <= kMostBaseBits; ++baseBits)
      if (isReliable(set, ring, {baseBits, levels}))
        return {baseBits, levels};
  throw std::logic_error("no gadget switches from " + Ring::describe(ring.id()));
}

double neededModulusBits(const Ring &ring, double log2Noise) {
  // By Cauchy-Schwarz a sample is at most sqrt(m) times the bound, and it is halved with the bit.
  return log2Noise + std::log2(std::sqrt(ring.index()) / 2 / kSourceNoise);
}

uint64_t keyWords(const SwitchSource &source) {
  return tfhe::kSeedWords + uint64_t{source.dimension()} * source.gadget.levels;
}

uint64_t deviceBytes(const TfheParameters &set, const SwitchSource &source, uint64_t wires) {
  const uint64_t keyRows = tfhe::wholeTiles(source.dimension() * source.gadget.levels);
  // In units: a wire is two polynomials in NTT form. A bit has two products, their scratch and
  // their coefficients, and a share of the selectors.
  const uint64_t units = 4 * wires + uint64_t{11} * kMostAtOnce;
  const uint64_t words = keyRows * tfhe::switchColumns(set) + units * source.ring.unitWords() +
                         uint64_t{kMostAtOnce} * (source.dimension() + 3);
  return words * sizeof(uint32_t) + kMostAtOnce * keyRows;
}

} // namespace ringsmith::slot_switching
