#include "runtime/common/params/TorusPacking.h"

namespace ringsmith::tfhe::packing {

double variance(const TfheParameters &set) {
  // The errors of every bit's key switch reach every coefficient, but what its gadget drops does
  // not.
  const double fromKey = kKeyMargin * kDegree * set.width() * kGadget.levels *
                         kGadget.digitSquare() * kNoise.variance();
  return fromKey +
         mostKeyWeight(set.width()) * roundingVariance(kGadget.baseBits * kGadget.levels) +
         mostKeyWeight(kWidth) * roundingVariance(kMaskBits) + roundingVariance(kBodyBits);
}

uint64_t keyWords(const TfheParameters &set) {
  return 2 * kSeedWords + uint64_t{set.width()} * kGadget.levels * kDegree +
         uint64_t{kWidth} * set.keySwitch.levels;
}

uint64_t deviceBytes(const TfheParameters &set) {
  const uint64_t packingRows = wholeTiles(set.width() * kGadget.levels);
  const uint64_t unpackingRows = wholeTiles(kWidth * set.keySwitch.levels);
  // Each bit has its ciphertext and its place on the way in and on the way out, and its switched
  // one.
  const uint64_t bitWords = set.width() + 3 + kWidth + 3 + kWords;
  const uint64_t words =
      packingRows * kWords + unpackingRows * switchColumns(set) + kMostAtOnce * bitWords;
  return words * sizeof(uint32_t) + kMostAtOnce * (packingRows + unpackingRows);
}

double microseconds(uint64_t bits) {
  constexpr double kPart = 80;
  constexpr double kBit = 2;
  const uint64_t parts = (bits + kMostAtOnce - 1) / kMostAtOnce;
  return kPart * static_cast<double>(parts) + kBit * static_cast<double>(bits);
}

double zerosMicroseconds(uint64_t bits) { return 5.3 * static_cast<double>(bits); }

} // namespace ringsmith::tfhe::packing
