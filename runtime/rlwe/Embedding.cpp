#include "runtime/rlwe/Embedding.h"

#include "runtime/common/support/SecretVector.h"
#include "runtime/ring/periods/Periods.h"

#include <algorithm>
#include <bit>
#include <complex>
#include <numbers>

namespace ringsmith {
namespace {

/// The library's product branches on NaN, and these values are secret.
std::complex<double> times(std::complex<double> a, std::complex<double> b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

size_t transformSize(const Ring &ring) {
  const size_t size = 2 * ring.unitWords();
  return ring.isComposite() ? std::max(size, std::bit_ceil(size_t{ring.index()} * 3 / 2)) : size;
}

/// On a cyclotomic ring it is a DFT of length m. For an odd m, it is Bluestein's
/// convolution with a chirp.
class FourierEmbedding final : public Embedding {
public:
  explicit FourierEmbedding(const Ring &ring);

  [[nodiscard]] double norm(std::span<const double> coefficients) const override;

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

// 2jk = j^2 + k^2 - (k - j)^2, so |p(z^k)| = |sum of p[j] chirp[j] conj(chirp[k - j])|. The other
// half of the roots are conjugates, so k - j runs from 1 - m to m / 2, which `transformSize` holds.
FourierEmbedding::FourierEmbedding(const Ring &ring)
    : m(ring.index()), primeFactors(ring.primeFactors()), roots(transformSize(ring) / 2, 1.0) {
  for (size_t known = 1; known < roots.size(); known *= 2) {
    const Complex step = std::polar(1.0, std::numbers::pi / static_cast<double>(2 * known));
    for (size_t j = 0; j < known; ++j)
      roots[known + j] = times(roots[j], step);
  }
  if (ring.isPowerOfTwo())
    return;
  chirp.resize(m);
  filter.resize(transformSize(ring));
  for (size_t j = 0; j < m; ++j) {
    chirp[j] = std::polar(1.0, std::numbers::pi * static_cast<double>(j * j % (2 * m)) /
                                   static_cast<double>(m));
    filter[(filter.size() - j) % filter.size()] = std::conj(chirp[j]);
    if (j <= m / 2)
      filter[j] = std::conj(chirp[j]);
  }
  forward(filter);
}

void FourierEmbedding::forward(std::span<Complex> values) const {
  for (size_t half = values.size() / 2; half != 0; half /= 2)
    for (size_t block = 0; 2 * block * half < values.size(); ++block)
      for (size_t i = 2 * block * half; i < (2 * block + 1) * half; ++i) {
        const Complex right = times(values[i + half], roots[block]);
        values[i + half] = values[i] - right;
        values[i] += right;
      }
}

void FourierEmbedding::inverse(std::span<Complex> values) const {
  for (size_t half = 1; half < values.size(); half *= 2)
    for (size_t block = 0; 2 * block * half < values.size(); ++block)
      for (size_t i = 2 * block * half; i < (2 * block + 1) * half; ++i) {
        const Complex difference = values[i] - values[i + half];
        values[i] += values[i + half];
        values[i + half] = times(difference, std::conj(roots[block]));
      }
}

double FourierEmbedding::norm(std::span<const double> coefficients) const {
  return std::sqrt(chirp.empty() ? greatestByFft(coefficients) : greatestByChirp(coefficients));
}

double FourierEmbedding::greatestByFft(std::span<const double> coefficients) const {
  SecretVector<Complex> values(coefficients.begin(), coefficients.end());
  values.resize(m);
  forward(values);
  double greatest = 0;
  for (size_t k = m / 2; k < m; ++k) // In bit-reversed order, these are the odd powers.
    greatest = std::max(greatest, times(values[k], std::conj(values[k])).real());
  return greatest;
}

double FourierEmbedding::greatestByChirp(std::span<const double> coefficients) const {
  SecretVector<Complex> values(filter.size());
  for (size_t j = 0; j < coefficients.size(); ++j)
    values[j] = coefficients[j] * chirp[j];
  forward(values);
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = times(values[i], filter[i]);
  inverse(values);
  double greatest = 0;
  for (size_t k = 1; k <= m / 2; ++k)
    if (std::ranges::none_of(primeFactors, [k](uint32_t prime) { return k % prime == 0; }))
      greatest = std::max(greatest, times(values[k], std::conj(values[k])).real());
  return greatest / std::pow(static_cast<double>(values.size()), 2);
}

/// On a decomposition ring it is the transform itself, with the complex periods.
class PeriodEmbedding final : public Embedding {
public:
  explicit PeriodEmbedding(const Ring &ring) : first(ring.axes()[0]), second(ring.axes()[1]) {}

  /// Conjugation shifts the first axis by half, so half of its values give all the sizes.
  [[nodiscard]] double norm(std::span<const double> coefficients) const override {
    const size_t half = first.size / 2;
    SecretVector<std::complex<double>> rows(second.size * half);
    for (size_t row = 0; row < second.size; ++row)
      for (size_t a = 0; a < first.size; ++a)
        for (size_t b = 0; b < half; ++b)
          rows[row * half + b] += coefficients[row * first.size + a] * first.twice[a + b];
    double greatest = 0;
    SecretVector<std::complex<double>> values(half);
    for (size_t b = 0; b < second.size; ++b) {
      std::ranges::fill(values, 0);
      for (size_t a = 0; a < second.size; ++a)
        for (size_t i = 0; i < half; ++i)
          values[i] += times(rows[a * half + i], second.twice[a + b]);
      for (const std::complex<double> value : values)
        greatest = std::max(greatest, times(value, std::conj(value)).real());
    }
    return std::sqrt(greatest);
  }

private:
  struct ComplexPeriods {
    explicit ComplexPeriods(const Axis &axis) : size(axis.periods), twice(2 * size) {
      const std::vector<uint32_t> cosets = periods::findCosets(axis);
      for (uint32_t k = 1; k < axis.prime; ++k)
        twice[size + cosets[k]] = twice[cosets[k]] +=
            std::polar(1.0, 2 * std::numbers::pi * k / axis.prime);
    }

    size_t size;
    std::vector<std::complex<double>> twice;
  };

  ComplexPeriods first;
  ComplexPeriods second;
};

} // namespace

std::unique_ptr<Embedding> makeEmbedding(const Ring &ring) {
  if (ring.isDecomposition())
    return std::make_unique<PeriodEmbedding>(ring);
  return std::make_unique<FourierEmbedding>(ring);
}

} // namespace ringsmith
