// TFHE's arithmetic from its definitions, for expected values.
#pragma once

#include "runtime/common/params/Torus.h"

#include <random>
#include <vector>

namespace ringsmith::testing {

template <typename T>
std::vector<T> randomWords(size_t count, std::mt19937_64 &random) {
  std::vector<T> words(count);
  for (T &word : words)
    word = static_cast<T>(random());
  return words;
}

/// Adds a b to `sum`, modulo X^N + 1 and 2^64.
inline void addSchoolbookProduct(const uint64_t *a, const uint64_t *b, uint64_t *sum,
                                 size_t degree) {
  for (size_t i = 0; i < degree; ++i) {
    const uint64_t factor = a[i];
    for (size_t j = 0; factor != 0 && j < degree; ++j)
      if (i + j < degree)
        sum[i + j] += factor * b[j];
      else
        sum[i + j - degree] -= factor * b[j];
  }
}

/// Rounds the word, then carries from the last digit to the first.
inline std::vector<int64_t> schoolbookDigits(uint32_t word, Gadget gadget) {
  const int64_t unit = int64_t{1} << (32 - gadget.baseBits * gadget.levels);
  const int64_t base = int64_t{1} << gadget.baseBits;
  int64_t rest = (word + unit / 2) / unit;
  std::vector<int64_t> digits(gadget.levels);
  for (size_t level = gadget.levels; level-- > 0;) {
    digits[level] = rest % base < base / 2 ? rest % base : rest % base - base;
    rest = (rest - digits[level]) / base;
  }
  return digits;
}

inline uint32_t schoolbookPhase(const uint32_t *ciphertext, std::span<const uint32_t> key) {
  uint32_t phase = ciphertext[key.size()];
  for (size_t i = 0; i < key.size(); ++i)
    phase -= ciphertext[i] * key[i];
  return phase;
}

/// Ciphertexts with exactly these phases.
inline std::vector<uint32_t> withPhases(const std::vector<uint32_t> &phases,
                                        std::span<const uint32_t> key, std::mt19937_64 &random) {
  const size_t words = key.size() + 1;
  std::vector<uint32_t> all = randomWords<uint32_t>(phases.size() * words, random);
  for (size_t i = 0; i < phases.size(); ++i)
    all[i * words + key.size()] += phases[i] - schoolbookPhase(&all[i * words], key);
  return all;
}

/// As a signed fraction of the torus.
inline double torusDistance(uint32_t from, uint32_t to) {
  return static_cast<int32_t>(to - from) * 0x1p-32;
}

inline double meanSquare(const std::vector<double> &values) {
  double sum = 0;
  for (const double value : values)
    sum += value * value;
  return sum / static_cast<double>(values.size());
}

} // namespace ringsmith::testing
