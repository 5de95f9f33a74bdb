#pragma once

#include "runtime/schemes/tfhe/cpu/Fourier.h"

namespace ringsmith::tfhe {

/// The k secret polynomials of a GLWE key, or of one encryption under the public key, ready for
/// exact products modulo X^N + 1 and 2^64. Takes the same time whatever the bits.
class BinaryPolys {
public:
  /// `fourier` must outlive it.
  BinaryPolys(const TfheParameters &set, const Fourier &fourier, std::span<const uint32_t> bits);

  /// Prepares k polynomials, whose words have the set's modulus, for any number of products.
  static Doubles transform(const TfheParameters &set, const Fourier &fourier,
                           std::span<const uint64_t> polys);

  /// Each adds the inner product with k polynomials to `sum`.
  void addProduct(const Doubles &transformed, std::span<uint64_t> sum) const;
  void addProduct(std::span<const uint64_t> polys, std::span<uint64_t> sum) const {
    addProduct(transform(set, fourier, polys), sum);
  }

private:
  TfheParameters set;
  const Fourier &fourier;
  Doubles spectra;
};

} // namespace ringsmith::tfhe
