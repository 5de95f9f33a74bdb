// The variances are those of Chillotti, Ligier, Orfila and Tap (ePrint 2021/729) for binary keys,
// with a bound on a key's weight in place of its mean. docs/bootstrapping.md derives them.
#include "runtime/common/params/Torus.h"

#include "runtime/common/params/TorusSizes.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace ringsmith {
namespace {

constexpr TorusNoise gaussian(double deviation) { return {TorusNoise::Kind::Gaussian, deviation}; }
constexpr TorusNoise tUniform(double bound) { return {TorusNoise::Kind::TUniform, bound}; }

constexpr TfheParameters multiBit(TfheParameters set) {
  set.isMultiBit = true;
  return set;
}

// All but the toy sets are TFHE-rs's. A toy's n is the largest that leaves a cell as many
// deviations of the modulus switch as the 4-bit set has.
constexpr std::array kSets = {
    TfheParameters{"boolean",
                   837,
                   2,
                   1024,
                   32,
                   {10, 2},
                   {3, 5},
                   gaussian(3.37e-6),
                   gaussian(9.31e-10),
                   8,
                   128},
    TfheParameters{
        "4-bit", 918, 1, 2048, 64, {23, 1}, {4, 4}, tUniform(0x1p-19), tUniform(0x1p-47), 32, 128},
    multiBit({"multi-bit",
              920,
              1,
              2048,
              64,
              {22, 1},
              {3, 5},
              tUniform(0x1p-19),
              tUniform(0x1p-47),
              32,
              128}),
    TfheParameters{
        "toy", 12, 1, 256, 32, {10, 2}, {4, 4}, tUniform(0x1p-26), gaussian(9.31e-10), 32, 0},
    multiBit({"toy-multi-bit",
              12,
              1,
              256,
              64,
              {22, 1},
              {4, 4},
              tUniform(0x1p-26),
              tUniform(0x1p-42),
              32,
              0})};
constexpr TfheParameters kBenchmarkSet{
    "boolean-64", 805, 3, 512, 32, {10, 2}, {3, 5}, gaussian(5.86e-6), gaussian(9.32e-10), 8, 128};

/// Covers a device's own tables, one table to look up, and the known answer's keys.
constexpr uint64_t kFixedBytes = uint64_t{2} << 20;

/// The sum of the digits' squares in one coefficient of an external product.
double productSquare(const TfheParameters &set) {
  return tfhe::ggswRows(set) * set.degree * set.bootstrap.digitSquare();
}

/// What an error in every word of a ciphertext under the GLWE key is multiplied by in its phase.
double phaseGain(const TfheParameters &set) { return 1.0 + mostKeyWeight(set.width()); }

} // namespace

double roundingVariance(uint32_t bits) { return std::ldexp(1.0 / 12, -2 * static_cast<int>(bits)); }

double Gadget::digitSquare() const {
  return (std::ldexp(1.0, 2 * static_cast<int>(baseBits)) + 2) / 12;
}

uint32_t mostKeyWeight(uint32_t dimension) {
  return dimension / 2 + static_cast<uint32_t>(std::sqrt(dimension));
}

double TorusNoise::variance() const { return size * size / (kind == Kind::TUniform ? 3 : 1); }

uint32_t TfheParameters::ring() const { return 2 * degree + (isMultiBit ? tfhe::kGroupBits : 0); }

double TfheParameters::freshVariance() const {
  // The key's errors meet the encryption's binary secret, and its errors meet the key's secret.
  const double rounding = modulusBits > 32 ? roundingVariance(32) : 0;
  return kKeyMargin * phaseGain(*this) * (2 * glweNoise.variance() + rounding);
}

double TfheParameters::transformVariance() const {
  // A coefficient has the variance productSquare / 12 before it is reduced. Each layer of the three
  // transforms adds a relative error, whose square is measured at 1.4 to 1.6 times 2^-106.
  constexpr double kLayerError = 1.8 * 0x1p-106;
  // A bundle is a sum of 16 keys, and making it errs as much as a few more layers do.
  constexpr double kBundleLayers = 4;
  const double layers =
      isMultiBit ? tfhe::kPatterns * (std::log2(degree) + kBundleLayers) : std::log2(degree);
  return productSquare(*this) / 12 * kLayerError * layers + roundingVariance(32);
}

double TfheParameters::rotationVariance() const {
  const double fromKey =
      kKeyMargin * tfhe::keyGgsws(*this) * productSquare(*this) * glweNoise.variance();
  // What the gadget drops is multiplied by a bit of the key, or by a bundle's power of X.
  const uint32_t steps = tfhe::rotationSteps(*this);
  const double fromGadget = (isMultiBit ? steps : mostKeyWeight(lweDimension)) *
                            roundingVariance(bootstrap.baseBits * bootstrap.levels);
  return fromKey + phaseGain(*this) * (fromGadget + steps * transformVariance());
}

double TfheParameters::keySwitchVariance(uint32_t dimension, double norm2, Gadget gadget) const {
  return kKeyMargin * dimension * gadget.levels * gadget.digitSquare() * lweNoise.variance() +
         norm2 * roundingVariance(gadget.baseBits * gadget.levels);
}

double TfheParameters::keySwitchVariance() const {
  return keySwitchVariance(width(), mostKeyWeight(width()), keySwitch);
}

double TfheParameters::modSwitchVariance() const {
  // With half of each rounding error taken from the body, every bit of the key counts as +-1/2.
  return (lweDimension / 4.0 + 1) / 12 / (4.0 * degree * degree);
}

uint64_t TfheParameters::lookupKeyWords(uint32_t sourceDimension, Gadget gadget) const {
  return 2 * tfhe::kSeedWords + uint64_t{sourceDimension} * gadget.levels +
         uint64_t{tfhe::keyGgsws(*this)} * tfhe::ggswRows(*this) * tfhe::bodyWords(*this);
}

uint64_t TfheParameters::lookupBytes(uint32_t sourceDimension, Gadget gadget,
                                     uint32_t mostAtOnce) const {
  const uint64_t digits = tfhe::wholeTiles(sourceDimension * gadget.levels);
  const uint64_t ggsws = tfhe::keyGgsws(*this) + (isMultiBit ? tfhe::kRingBundles : 0);
  const uint64_t keys = digits * tfhe::switchColumns(*this) * sizeof(uint32_t) +
                        ggsws * tfhe::ggswDoubles(*this) * sizeof(double);
  const uint32_t atOnce = std::min(mostAtOnce, tfhe::kMostAtOnce);
  // Each has a short ciphertext, its angles and their errors, and an accumulator.
  const uint64_t words = 2 * (lweDimension + 1) + tfhe::kRoundingParts + width() + degree;
  return keys + tfhe::wholeTiles(atOnce) * digits + atOnce * words * sizeof(uint32_t) + kFixedBytes;
}

std::span<const TfheParameters> tfheParameterSets() { return kSets; }

const TfheParameters *findTfheParameters(uint32_t ring) {
  for (const TfheParameters &set : kSets)
    if (set.ring() == ring)
      return &set;
  return nullptr;
}

const TfheParameters &benchmarkTfheParameters() { return kBenchmarkSet; }

} // namespace ringsmith
