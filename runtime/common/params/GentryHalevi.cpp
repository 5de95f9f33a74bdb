#include "runtime/common/params/GentryHalevi.h"

#include "runtime/common/support/Error.h"

#include <array>
#include <bit>
#include <cmath>
#include <numbers>

namespace ringsmith::gentry_halevi {
namespace {

constexpr std::array<Set, 3> kSets{{{32, 16, 2, 16}, {512, 32, 16, 32}, {2048, 64, 16, 32}}};

/// Markov's inequality is strongest at about this moment. A Gaussian's is 945, and a sum with
/// random signs has no more (Khintchine).
constexpr double kMoment = 10;
constexpr double kGaussianMoment = 945;
/// Leaves room for 2^20 recrypts in each of the most rows of a file.
constexpr double kLog2Tail = -134;
/// How much worse than a typical key one may be, and not be drawn again.
constexpr double kRadiusSlack = 1.5;
constexpr double kAdditionSlack = 8;

/// The root mean square of v at a root.
double secretDeviation(uint32_t dimension) {
  return std::ldexp(std::sqrt(dimension / 12.0), kCoefficientBits);
}

} // namespace

std::span<const Set> allSets() { return kSets; }

const Set &findSet(uint32_t dimension) {
  std::string known;
  for (const Set &set : kSets) {
    if (set.dimension == dimension)
      return set;
    known += (known.empty() ? "" : ", ") + std::to_string(set.dimension);
  }
  throw Error(Status::BadInput, "Gentry-Halevi has no parameter set of dimension " +
                                    std::to_string(dimension) + "; its dimensions are " + known);
}

double Set::log2Modulus() const {
  return std::round(dimension *
                    std::log2(secretDeviation(dimension) * std::exp(-std::numbers::egamma / 2)));
}

uint32_t Set::words() const {
  // d is the product of v's values, whose mean square is the sum of its squared coefficients.
  const uint32_t bits =
      dimension * (kCoefficientBits - 1) + dimension / 2 * std::countr_zero(dimension);
  return bits / 32 + 1;
}

uint64_t Set::deviceBytes(uint32_t wires) const {
  constexpr uint64_t kBatch = kBlocks * kPhaseBits;
  constexpr uint64_t kAdditionSpectra = 240;
  constexpr uint64_t kOtherSpectra = 32;
  const uint64_t spectra = kBlocks * (selectors() + 2) + 2 * kBatch + kAdditionSpectra + window +
                           windows() + kOtherSpectra;
  const uint64_t numbers = wires + 10 * kBatch + 2 * kBlocks + selectors();
  const uint64_t spectrumWords = 3 * std::bit_ceil(2 * words() + blockSize() + 1);
  return sizeof(uint32_t) * (spectra * spectrumWords + numbers * words());
}

double Set::radius() const {
  return secretDeviation(dimension) * std::numbers::inv_sqrtpi / kRadiusSlack;
}

double Set::mostAdditionNorm() const {
  // Half of a block's products are taken, each of two selectors with terms of size 2.
  std::array<double, kBlocks> typical{};
  typical.fill(std::sqrt(blockSize() / 2.0) * 4 * kSelectorTerms);
  return kAdditionSlack * additionNorm(typical);
}

double Set::recryptSize() const { return mostAdditionNorm() * std::exp2(-kLog2Tail / kMoment); }
double Set::log2RecryptFailure() const { return kLog2Tail + std::log2(dimension / 2.0); }

// The result is the coefficient of x^16 in the product of 1 + bit x^weight over all bits. No
// monomial has a bit twice, so norms multiply within one, and add between them.
double additionNorm(std::span<const double, kBlocks> deviations) {
  constexpr uint32_t kTop = 1U << (kPhaseBits - 1);
  const double factor = std::pow(kGaussianMoment, 1 / kMoment);
  std::array<double, kTop + 1> product{1};
  for (const double deviation : deviations)
    for (uint32_t weight = 1; weight <= kTop; weight *= 2)
      for (uint32_t power = kTop; power >= weight; --power)
        product[power] += factor * deviation * product[power - weight];
  return product[kTop];
}

} // namespace ringsmith::gentry_halevi
