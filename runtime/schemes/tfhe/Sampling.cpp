#include "runtime/schemes/tfhe/Sampling.h"

#include "runtime/rlwe/SamplingKernels.h"

#include <algorithm>
#include <cmath>
#include <sodium.h>

namespace ringsmith::tfhe {
namespace {

std::vector<uint64_t> widen(const TfheParameters &set, const uint32_t *words, size_t count) {
  std::vector<uint64_t> wide(count);
  if (set.modulusBits == 64)
    std::memcpy(wide.data(), words, count * sizeof(uint64_t));
  else
    for (size_t i = 0; i < count; ++i)
      wide[i] = uint64_t{words[i]} << 32;
  return wide;
}

} // namespace

SecretVector<uint32_t> drawBinaryKey(SecretRandom &random, uint32_t dimension) {
  SecretVector<uint32_t> key;
  do {
    key = random.draw(dimension);
    for (uint32_t &word : key)
      word &= 1;
  } while (!isBinaryKey(key));
  return key;
}

bool isBinaryKey(std::span<const uint32_t> key) {
  uint64_t weight = 0;
  for (const uint32_t word : key)
    weight += word | uint64_t{word >> 1} << 20; // Anything but a bit is too heavy by itself.
  return weight <= mostKeyWeight(key.size());
}

ErrorSampler::ErrorSampler(TorusNoise noise, uint32_t modulusBits) : unusedBits(64 - modulusBits) {
  const double size = std::ldexp(noise.size, static_cast<int>(modulusBits));
  if (noise.kind == TorusNoise::Kind::TUniform)
    bound = static_cast<uint32_t>(size);
  else
    table = makeErrorTable(size);
}

uint32_t ErrorSampler::randomWords() const {
  if (bound != 0)
    return 1;
  return table.isNarrow() ? SampleNarrowError::kRandomWords : SampleWideError::kRandomWords;
}

/// Uniform on [-bound, bound], but for the two ends, which are half as likely.
uint32_t ErrorSampler::tUniform(uint32_t random) const {
  return (random >> 1 & (2 * bound - 1)) + (random & 1) - bound;
}

template <uint32_t Terms>
uint32_t ErrorSampler::gaussian(const uint32_t *random) const {
  uint32_t error = 0;
  SampleGaussian<Terms> sample{
      random, table.thresholds.data(), static_cast<uint32_t>(table.thresholds.size()), {}, &error};
  std::copy_n(table.weights.begin(), Terms, sample.weights);
  sample(0, 0);
  return error;
}

void ErrorSampler::fill(const uint32_t *random, std::span<uint64_t> errors) const {
  for (uint64_t &error : errors) {
    const uint32_t small = bound != 0         ? tUniform(*random)
                           : table.isNarrow() ? gaussian<1>(random)
                                              : gaussian<4>(random);
    error = static_cast<uint64_t>(int64_t{static_cast<int32_t>(small)}) << unusedBits;
    random += randomWords();
  }
}

SecretVector<uint64_t> ErrorSampler::draw(SecretRandom &random, size_t count) const {
  SecretVector<uint64_t> errors(count);
  fill(random.draw(count * randomWords()).data(), errors);
  return errors;
}

void expandMask(const PublicSeed &seed, uint64_t index, std::span<uint32_t> mask) {
  crypto_stream_chacha20(reinterpret_cast<uint8_t *>(mask.data()), mask.size_bytes(),
                         reinterpret_cast<const uint8_t *>(&index),
                         reinterpret_cast<const uint8_t *>(&seed.key));
}

std::vector<uint64_t> expandGlweMask(const TfheParameters &set, const PublicSeed &seed,
                                     uint64_t index) {
  std::vector<uint32_t> words(set.width() * (set.modulusBits / 32));
  expandMask(seed, index, words);
  return widen(set, words.data(), set.width());
}

void packBody(const TfheParameters &set, std::span<const uint64_t> body, uint32_t *words) {
  if (set.modulusBits == 64)
    std::memcpy(words, body.data(), body.size_bytes());
  else
    for (const uint64_t word : body)
      *words++ = static_cast<uint32_t>(word >> 32);
}

std::vector<uint64_t> unpackBody(const TfheParameters &set, const uint32_t *words) {
  return widen(set, words, set.degree);
}

} // namespace ringsmith::tfhe
