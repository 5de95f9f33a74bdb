// Secrets, errors and masks. What is encrypted afresh is held in 64-bit words whatever its modulus:
// a word w is the point w / 2^64. No branch or address depends on a secret that is kept.
#pragma once

#include "runtime/common/params/Torus.h"
#include "runtime/rlwe/ErrorTable.h"
#include "runtime/rlwe/Random.h"

namespace ringsmith::tfhe {

/// A word for each bit, with no more ones than `mostKeyWeight`.
SecretVector<uint32_t> drawBinaryKey(SecretRandom &random, uint32_t dimension);
/// Whether `drawBinaryKey` could have given it.
bool isBinaryKey(std::span<const uint32_t> key);

class ErrorSampler {
public:
  ErrorSampler(TorusNoise noise, uint32_t modulusBits);

  /// The random words that one error takes.
  [[nodiscard]] uint32_t randomWords() const;
  void fill(const uint32_t *random, std::span<uint64_t> errors) const;
  [[nodiscard]] SecretVector<uint64_t> draw(SecretRandom &random, size_t count) const;

private:
  [[nodiscard]] uint32_t tUniform(uint32_t random) const;
  template <uint32_t Terms>
  [[nodiscard]] uint32_t gaussian(const uint32_t *random) const;

  uint32_t unusedBits;
  uint32_t bound =
      0; ///< The bound of a TUniform, a power of two. A Gaussian has the table instead.
  ErrorTable table{};
};

/// The mask of LWE ciphertext `index` of a key.
void expandMask(const PublicSeed &seed, uint64_t index, std::span<uint32_t> mask);
/// The mask of a GLWE ciphertext.
std::vector<uint64_t> expandGlweMask(const TfheParameters &set, const PublicSeed &seed,
                                     uint64_t index);

/// A polynomial as files hold it, in `bodyWords`, and back.
void packBody(const TfheParameters &set, std::span<const uint64_t> body, uint32_t *words);
std::vector<uint64_t> unpackBody(const TfheParameters &set, const uint32_t *words);

} // namespace ringsmith::tfhe
