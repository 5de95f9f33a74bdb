#include "runtime/common/params/Security.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace ringsmith {
namespace {

constexpr unsigned kFirstLogDimension = 10;

struct SecurityRow {
  unsigned bits;
  std::array<unsigned, 8> limits; ///< For dimensions 2^10 to 2^17.
};

// Bossuat et al., "Security Guidelines for Implementing Homomorphic Encryption" (2024).
constexpr std::array<SecurityRow, 3> kTable = {{
    {256, {0, 27, 56, 114, 230, 462, 929, 1866}},
    {192, {0, 36, 73, 147, 297, 597, 1199, 2411}},
    {128, {26, 53, 106, 214, 430, 868, 1747, 3523}},
}};

} // namespace

unsigned maxModulusBits(uint32_t dimension, unsigned securityBits) {
  const auto *row = std::ranges::find(kTable, securityBits, &SecurityRow::bits);
  if (row == kTable.end() || dimension < 1U << kFirstLogDimension)
    return 0;
  const unsigned column = std::min<unsigned>(std::bit_width(dimension) - 1 - kFirstLogDimension, 7);
  return static_cast<unsigned>(uint64_t{row->limits[column]} * dimension >>
                               (column + kFirstLogDimension));
}

unsigned securityBits(uint32_t dimension, double modulusBits) {
  for (const SecurityRow &row : kTable)
    if (modulusBits <= maxModulusBits(dimension, row.bits))
      return row.bits;
  return 0;
}

unsigned sparseSecurityBits(uint32_t dimension, double modulusBits) {
  // The estimate of ePrint 2026/279 allows 349 bits at this dimension, against one family of
  // attacks. Others may do better, so only about a third of that is used.
  constexpr uint32_t kLeastDimension = 1 << 16;
  constexpr double kMostBits = 120;
  return dimension >= kLeastDimension && modulusBits <= kMostBits ? 128 : 0;
}

double errorDeviation(const Ring &ring) {
  return ring.isPowerOfTwo() ? 3.2 : 3.2 * std::sqrt(ring.index());
}

double secretNormBound(const Ring &ring) {
  // |s(z)|^2 is exponential with a mean of 2/3 for each coefficient, so the greatest of the
  // conjugate pairs stays below mean * (ln(pairs) + 1.5) with probability exp(-exp(-1.5)) = 0.8.
  const double mean = 2.0 * coordinateVariance(ring) / 3;
  return std::sqrt(mean * (std::log(ring.dimension() / 2.0) + 1.5));
}

} // namespace ringsmith
