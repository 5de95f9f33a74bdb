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

// All but the toy set are TFHE-rs's. The toy's n is the largest that leaves a cell as many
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
    TfheParameters{
        "toy", 12, 1, 256, 32, {10, 2}, {4, 4}, tUniform(0x1p-26), gaussian(9.31e-10), 32, 0}};
constexpr TfheParameters kBenchmarkSet{
    "boolean-64", 805, 3, 512, 32, {10, 2}, {3, 5}, gaussian(5.86e-6), gaussian(9.32e-10), 8, 128};

/// Covers the samplers' own margins, and how far one key's errors stray from their expectation.
constexpr double kKeyMargin = 1.05;

/// Covers a device's own tables, one table to look up, and the known answer's keys.
constexpr uint64_t kFixedBytes = uint64_t{2} << 20;

/// The variance of rounding to a multiple of 2^-bits.
double roundingVariance(uint32_t bits) { return std::ldexp(1.0 / 12, -2 * static_cast<int>(bits)); }

/// The mean square of a digit in [-B/2, B/2).
double digitSquare(Gadget gadget) {
  return (std::ldexp(1.0, 2 * static_cast<int>(gadget.baseBits)) + 2) / 12;
}

/// The sum of the digits' squares in one coefficient of an external product.
double productSquare(const TfheParameters &set) {
  return tfhe::stepRows(set) * set.degree * digitSquare(set.bootstrap);
}

/// What an error in every word of a ciphertext under the GLWE key is multiplied by in its phase.
double phaseGain(const TfheParameters &set) { return 1.0 + mostKeyWeight(set.width()); }

} // namespace

uint32_t mostKeyWeight(uint32_t dimension) {
  return dimension / 2 + static_cast<uint32_t>(std::sqrt(dimension));
}

double TorusNoise::variance() const { return size * size / (kind == Kind::TUniform ? 3 : 1); }

double TfheParameters::freshVariance() const {
  // The key's errors meet the encryption's binary secret, and its errors meet the key's secret.
  const double rounding = modulusBits > 32 ? roundingVariance(32) : 0;
  return kKeyMargin * phaseGain(*this) * (2 * glweNoise.variance() + rounding);
}

double TfheParameters::transformVariance() const {
  // A coefficient has the variance productSquare / 12 before it is reduced. Each layer of the three
  // transforms adds a relative error, whose square is measured at 1.4 to 1.6 times 2^-106.
  constexpr double kLayerError = 1.8 * 0x1p-106;
  return productSquare(*this) / 12 * kLayerError * std::log2(degree) + roundingVariance(32);
}

double TfheParameters::rotationVariance() const {
  const double fromKey = kKeyMargin * lweDimension * productSquare(*this) * glweNoise.variance();
  const double fromGadget =
      mostKeyWeight(lweDimension) * roundingVariance(bootstrap.baseBits * bootstrap.levels);
  return fromKey + phaseGain(*this) * (fromGadget + lweDimension * transformVariance());
}

double TfheParameters::keySwitchVariance(uint32_t dimension, double norm2, Gadget gadget) const {
  return kKeyMargin * dimension * gadget.levels * digitSquare(gadget) * lweNoise.variance() +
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
         uint64_t{lweDimension} * tfhe::stepRows(*this) * tfhe::bodyWords(*this);
}

uint64_t TfheParameters::lookupBytes(uint32_t sourceDimension, Gadget gadget,
                                     uint32_t mostAtOnce) const {
  const uint64_t digits = tfhe::wholeTiles(sourceDimension * gadget.levels);
  const uint64_t keys = digits * tfhe::switchColumns(*this) * sizeof(uint32_t) +
                        uint64_t{lweDimension} * tfhe::stepDoubles(*this) * sizeof(double);
  const uint32_t atOnce = std::min(mostAtOnce, tfhe::kMostAtOnce);
  // Each has a short ciphertext, its angles and their errors, and an accumulator.
  const uint64_t words = 2 * (lweDimension + 1) + tfhe::kRoundingParts + width() + degree;
  return keys + tfhe::wholeTiles(atOnce) * digits + atOnce * words * sizeof(uint32_t) + kFixedBytes;
}

std::span<const TfheParameters> tfheParameterSets() { return kSets; }

const TfheParameters *findTfheParameters(uint32_t ringIndex) {
  for (const TfheParameters &set : kSets)
    if (2 * set.degree == ringIndex)
      return &set;
  return nullptr;
}

const TfheParameters &benchmarkTfheParameters() { return kBenchmarkSet; }

} // namespace ringsmith
