// Between GMP's integers, which the host computes with, and words.
#pragma once

#include "runtime/common/support/Error.h"
#include "runtime/ring/Modular.h"

#include <gmpxx.h>
#include <span>
#include <vector>

namespace ringsmith::bigint {

inline size_t bitsOf(const mpz_class &value) { return mpz_sizeinbase(value.get_mpz_t(), 2); }
inline uint32_t wordsOf(const mpz_class &value) {
  return (bitsOf(value) + kWordBits - 1) / kWordBits;
}
inline bool isOdd(const mpz_class &value) { return mpz_tstbit(value.get_mpz_t(), 0) != 0; }

/// In [0, modulus), whatever the sign of `value`.
inline mpz_class residue(const mpz_class &value, const mpz_class &modulus) {
  mpz_class result;
  mpz_mod(result.get_mpz_t(), value.get_mpz_t(), modulus.get_mpz_t());
  return result;
}

/// In [-modulus / 2, modulus / 2).
inline mpz_class centredResidue(const mpz_class &value, const mpz_class &modulus) {
  const mpz_class half = modulus >> 1;
  return residue(value + half, modulus) - half;
}

inline mpz_class fromWords(std::span<const Word> words) {
  mpz_class value;
  mpz_import(value.get_mpz_t(), words.size(), -1, sizeof(Word), 0, 0, words.data());
  return value;
}

/// Throws Error if it is negative or does not fit.
inline std::vector<Word> toWords(const mpz_class &value, uint32_t count) {
  if (value < 0 || wordsOf(value) > count)
    throw Error(Status::BadUsage, "a number does not fit " + std::to_string(count) + " words");
  std::vector<Word> words(count);
  mpz_export(words.data(), nullptr, -1, sizeof(Word), 0, 0, value.get_mpz_t());
  return words;
}

} // namespace ringsmith::bigint
