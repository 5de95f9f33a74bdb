#pragma once

#include "runtime/common/params/Ring.h"
#include "runtime/common/support/SecretVector.h"

#include <complex>
#include <span>

namespace ringsmith {

/// The canonical embedding of a ring: a DFT of length m. For an odd m, it is Bluestein's
/// convolution with a chirp.
class Embedding {
public:
  explicit Embedding(const Ring &ring);

  /// The greatest |p(z)| over the primitive m-th roots of unity z, for up to m coefficients.
  [[nodiscard]] double norm(std::span<const double> coefficients) const;

private:
  using Complex = std::complex<double>;

  /// Each gives the square of the norm.
  [[nodiscard]] double greatestByFft(std::span<const double> coefficients) const;
  [[nodiscard]] double greatestByChirp(std::span<const double> coefficients) const;
  /// An FFT that leaves its result in bit-reversed order, and its unscaled inverse.
  void forward(std::span<Complex> values) const;
  void inverse(std::span<Complex> values) const;

  size_t m;
  std::vector<uint32_t> primeFactors;
  std::vector<Complex> roots; ///< As `makeTwiddles` orders them.
  std::vector<Complex> chirp; ///< This and the filter are empty if m is a power of two.
  std::vector<Complex> filter;
};

} // namespace ringsmith
