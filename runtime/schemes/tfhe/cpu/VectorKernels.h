// `CpuKernels` for one instruction set. Loops over words are left to the compiler's vectorizer.
#pragma once

#include "runtime/schemes/tfhe/Bundles.h"
#include "runtime/schemes/tfhe/cpu/VectorFourier.h"

namespace ringsmith::tfhe {

template <typename Isa>
class VectorKernels {
public:
  static constexpr CpuKernels named(const char *name) {
    return {name,        Transform::kLanes, Transform::forward, Transform::inverse,
            sumProducts, rotationStep,      bundleStep,         switchKeys};
  }

private:
  using Transform = VectorFourier<Isa>;
  using Points = Transform::Points;
  using Words = Isa::Words;

  static void sumProducts(uint32_t degree, uint32_t terms, const double *left, const double *right,
                          size_t stride, double *sum) {
    for (uint32_t i = 0; i < degree; i += 2 * Transform::kLanes) {
      Points total{};
      for (uint32_t term = 0; term < terms; ++term)
        total = plusProduct(total, *reinterpret_cast<const Points *>(left + term * degree + i),
                            *reinterpret_cast<const Points *>(right + term * stride + i));
      *reinterpret_cast<Points *>(sum + i) = total;
    }
  }

  /// One level of the digits of (X^angle - 1) poly.
  static void turnedDigits(const uint32_t *poly, size_t degree, uint32_t angle, Gadget gadget,
                           uint32_t level, double *digits) {
    const uint32_t bias = digitBias(gadget);
    const uint32_t sign = signAt(angle, degree);
    const size_t shift = angle & (degree - 1);
    for (size_t i = 0; i < shift; ++i)
      digits[i] = signedDigit(bias - sign * poly[degree - shift + i] - poly[i], gadget, level);
    for (size_t i = shift; i < degree; ++i)
      digits[i] = signedDigit(bias + sign * poly[i - shift] - poly[i], gadget, level);
  }

  static void rotationStep(const FourierTables &tables, const RotationStep &step) {
    const size_t degree = tables.degree;
    const uint32_t levels = step.gadget.levels;
    double *coefficients = step.work;
    double *sum = coefficients + degree;
    double *spectra = sum + degree;
    for (uint32_t row = 0; row < step.polys * levels; ++row) {
      turnedDigits(step.accumulator + row / levels * degree, degree, step.angle, step.gadget,
                   row % levels, coefficients);
      Transform::forward(tables, coefficients, spectra + row * degree);
    }
    for (uint32_t poly = 0; poly < step.polys; ++poly) {
      sumProducts(degree, step.polys * levels, spectra, step.key + poly * degree,
                  step.polys * degree, sum);
      Transform::inverse(tables, sum, coefficients);
      uint32_t *words = step.accumulator + poly * degree;
      for (size_t i = 0; i < degree; ++i)
        words[i] += nearestWord(coefficients[i]);
    }
  }

  /// Replaces the spectra of the accumulator's digits by their product with the bundle.
  static void multiplyByBundle(const BundleStep &step, uint32_t degree, Points *mask,
                               Points *body) {
    const auto *key = reinterpret_cast<const Points *>(step.key);
    for (uint32_t i = 0; i < degree / 2 / Transform::kLanes; ++i, key += 4 * kPatterns) {
      const uint32_t *exponents = step.exponents + i * Transform::kLanes;
      Tangents<std::array<double, Transform::kLanes>> lanes;
      for (uint32_t bit = 0; bit < kGroupBits; ++bit)
        for (uint32_t lane = 0; lane < Transform::kLanes; ++lane)
          lanes[bit][lane] = step.tangents[step.angles[bit] * exponents[lane] & (2 * degree - 1)];
      Tangents<typename Isa::Vector> t;
      std::memcpy(t.data(), lanes.data(), sizeof t);
      const Points factor = inverseDivisor(t);
      const Points a = product(factor, mask[i]);
      const Points b = product(factor, body[i]);
      mask[i] =
          plusProduct(product(sumPatterns(key, t), a), sumPatterns(key + 2 * kPatterns, t), b);
      body[i] = plusProduct(product(sumPatterns(key + kPatterns, t), a),
                            sumPatterns(key + 3 * kPatterns, t), b);
    }
  }

  static void bundleStep(const FourierTables &tables, const BundleStep &step) {
    const size_t degree = tables.degree;
    const uint32_t baseBits = step.baseBits;
    double *coefficients = step.work;
    double *spectra = coefficients + degree;
    for (size_t first = 0; first < 2 * degree; first += degree) {
      for (size_t i = 0; i < degree; ++i)
        coefficients[i] = static_cast<int32_t>(
            raisedEvenDigit(step.accumulator[first + i], baseBits) - (1U << (baseBits - 1)));
      Transform::forward(tables, coefficients, spectra + first);
    }
    multiplyByBundle(step, degree, reinterpret_cast<Points *>(spectra),
                     reinterpret_cast<Points *>(spectra + degree));
    for (size_t first = 0; first < 2 * degree; first += degree) {
      Transform::inverse(tables, spectra + first, coefficients);
      uint32_t *words = step.accumulator + first;
      for (size_t i = 0; i < degree; ++i)
        words[i] = nearestWord(coefficients[i]);
    }
  }

  static void switchTile(const int8_t *digits, const uint32_t *key, size_t keyColumns, uint32_t *to,
                         uint32_t toWords) {
    constexpr uint32_t kWords = sizeof(Words) / sizeof(uint32_t);
    std::array<Words, kSwitchTile / kWords> sums{};
    for (uint32_t row = 0; row < kSwitchTile; ++row)
      for (uint32_t i = 0; i < sums.size(); ++i)
        sums[i] += reinterpret_cast<const Words *>(key + row * keyColumns)[i] *
                   static_cast<uint32_t>(int32_t{digits[row]});
    std::array<uint32_t, kSwitchTile> words;
    std::memcpy(words.data(), sums.data(), sizeof words);
    for (uint32_t i = 0; i < toWords; ++i)
      to[i] -= words[i];
  }

  /// A tile of the key stays in the cache for every ciphertext.
  static void switchKeys(const SwitchJob &job) {
    for (size_t row = 0; row < job.keyRows; row += kSwitchTile)
      for (uint32_t column = 0; column < job.toWords; column += kSwitchTile)
        for (size_t item = 0; item < job.count; ++item)
          switchTile(job.digits + item * job.keyRows + row, job.key + row * job.keyColumns + column,
                     job.keyColumns, job.to + item * job.toWords + column,
                     std::min(kSwitchTile, job.toWords - column));
  }
};

} // namespace ringsmith::tfhe
