#include "runtime/common/params/Lookup.h"

#include "runtime/common/params/Security.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <stdexcept>

namespace ringsmith::lookup {
namespace {

constexpr uint32_t kSmallestRing = 4096;
constexpr double kGreatestDimension = 1 << 17;

/// The variance of the key switch to the secret of small dimension, on the largest ring. Its last
/// term covers the rounding of the gadget's own values, and of the switch to the first prime.
double ringSwitchVariance() {
  const double digits = kRingGadget.levels * kGreatestDimension *
                        (std::ldexp(1.0, 2 * static_cast<int>(kRingGadget.baseBits)) + 2) / 12;
  const double unit = std::ldexp(1.0, -2 * static_cast<int>(kLeastPrimeBits));
  const double error = kErrorVarianceSlack * std::pow(errorDeviation(Ring(kSmallestRing)), 2);
  const double dropped =
      std::ldexp(1.0 / 12, -2 * static_cast<int>(kRingGadget.baseBits * kRingGadget.levels));
  return digits * error * unit + kGreatestDimension * dropped + digits * unit;
}

} // namespace

RepackScales::RepackScales(const Ring &ring) {
  // The noise of each grows with the dimension. Up to 2^15, the modulus has no bits to spare.
  const int more = std::max(0, std::countr_zero(ring.dimension()) - 15);
  key += more;
  diagonals += more;
}

double RepackScales::factor() const { return std::ldexp(1.0, result()); }

const TfheParameters *findSet(size_t entries) {
  for (const TfheParameters &set : tfheParameterSets())
    if (set.degree == entries && set.rank == 1)
      return &set;
  return nullptr;
}

const TfheParameters &chooseSet(uint32_t ringIndex, bool insecure) {
  const bool isToy = insecure && ringIndex != 0 && ringIndex <= kSmallestRing;
  for (const TfheParameters &set : tfheParameterSets())
    if (set.rank == 1 && (set.securityBits == 0) == isToy)
      return set;
  throw std::logic_error("no set of TFHE can look up tables");
}

uint32_t mostTernaryWeight(uint32_t dimension) {
  return 2 * dimension / 3 + static_cast<uint32_t>(std::sqrt(dimension));
}

double phaseWindow(const TfheParameters &set) {
  const double variance =
      ringSwitchVariance() + set.modSwitchVariance() +
      set.keySwitchVariance(set.width(), mostTernaryWeight(set.width()), set.keySwitch);
  const double selection = std::sqrt(kGreatestDimension) / 2 / kModulusMargin;
  return set.lookupDeviations * std::sqrt(variance) + kPhaseError + selection;
}

double valueError(const TfheParameters &set) {
  return set.lookupDeviations * std::sqrt(set.rotationVariance());
}

uint32_t repackedBound(const TfheParameters &set) {
  // The body, and a uniform word for each 1 in the key. Those are at least as tame as Gaussians.
  return static_cast<uint32_t>(findSet(set.degree)->lookupDeviations *
                               std::sqrt(mostKeyWeight(set.width()) / 12.0)) +
         2;
}

double log2Failure(double lookups, double deviations) {
  return std::log2(3 * lookups * std::erfc(deviations / std::numbers::sqrt2));
}

uint64_t workUnits(uint32_t limbs) { return uint64_t{2} * kBabySteps * (limbs + 1); }

uint64_t deviceBytes(const Parameters &parameters) {
  const TfheParameters *set = findSet(parameters.lookupRing / 2);
  if (set == nullptr)
    return 0;
  const uint64_t limbs = parameters.ciphertextLimbs();
  // The baby steps, the key, two sums and a scratch ciphertext, cosines, and the small tables.
  const uint64_t units =
      workUnits(limbs) + (2 * kBabySteps + 12) * limbs + 4 * kRingGadget.levels + 8;
  const uint64_t atOnce = std::min(kRowsAtOnce, parameters.slots());
  const uint64_t words = (parameters.slots() + atOnce) * (set->width() + 1) +
                         uint64_t{parameters.slots()} * (set->lweDimension + 1);
  return units * parameters.unitBytes() + words * sizeof(uint32_t) +
         set->lookupBytes(set->width(), set->keySwitch, atOnce);
}

uint64_t keyBytes(const Parameters &parameters) {
  const TfheParameters *set = findSet(parameters.lookupRing / 2);
  if (set == nullptr)
    return 0;
  return set->lookupKeyWords(set->width(), set->keySwitch) * sizeof(uint32_t) +
         2 * (kRingGadget.levels + parameters.ciphertextLimbs()) * parameters.unitBytes();
}

} // namespace ringsmith::lookup
