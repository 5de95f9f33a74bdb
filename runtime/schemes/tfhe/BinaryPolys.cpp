#include "runtime/schemes/tfhe/BinaryPolys.h"

namespace ringsmith::tfhe {
namespace {

/// Words are multiplied in pieces of this size. With at most 2^11 coefficients, the factors'
/// 2-norms multiply to less than 2^33, and three transforms in doubles err by less than 2^-44 of
/// that: a few units of 2^-53 for each of 30 layers. So rounding gives the exact integer.
constexpr uint32_t kPieceBits = 22;

uint64_t nearestInteger(double x) {
  return std::bit_cast<uint64_t>(x + 0x1.8p52) - std::bit_cast<uint64_t>(0x1.8p52);
}

} // namespace

BinaryPolys::BinaryPolys(const TfheParameters &set, const Fourier &fourier,
                         std::span<const uint32_t> bits)
    : set(set), fourier(fourier), spectra(set.width()) {
  const uint32_t degree = set.degree;
  Doubles coefficients(degree);
  const double scale = 2.0 / degree;
  for (uint32_t poly = 0; poly < set.rank; ++poly) {
    for (uint32_t i = 0; i < degree; ++i)
      coefficients.data()[i] = static_cast<int32_t>(bits[poly * degree + i]) * scale;
    fourier.kernels().forward(fourier.tables(), coefficients.data(),
                              spectra.data() + poly * degree);
  }
}

Doubles BinaryPolys::transform(const TfheParameters &set, const Fourier &fourier,
                               std::span<const uint64_t> polys) {
  const uint32_t degree = set.degree;
  Doubles coefficients(degree);
  Doubles pieces((set.modulusBits + kPieceBits - 1) / kPieceBits * set.width());
  double *piece = pieces.data();
  for (uint32_t shift = 64 - set.modulusBits; shift < 64; shift += kPieceBits)
    for (uint32_t poly = 0; poly < set.rank; ++poly, piece += degree) {
      for (uint32_t i = 0; i < degree; ++i)
        coefficients.data()[i] =
            static_cast<int32_t>(polys[poly * degree + i] >> shift & ((1U << kPieceBits) - 1));
      fourier.kernels().forward(fourier.tables(), coefficients.data(), piece);
    }
  return pieces;
}

void BinaryPolys::addProduct(const Doubles &transformed, std::span<uint64_t> sum) const {
  const CpuKernels &kernels = fourier.kernels();
  const uint32_t degree = set.degree;
  Doubles work(size_t{2} * degree);
  double *coefficients = work.data();
  double *total = coefficients + degree;
  const double *pieces = transformed.data();
  for (uint32_t shift = 64 - set.modulusBits; shift < 64;
       shift += kPieceBits, pieces += set.width()) {
    kernels.sumProducts(degree, set.rank, pieces, spectra.data(), degree, total);
    kernels.inverse(fourier.tables(), total, coefficients);
    for (size_t i = 0; i < sum.size(); ++i)
      sum[i] += nearestInteger(coefficients[i]) << shift;
  }
}

} // namespace ringsmith::tfhe
