// Runs of polynomials that lie one after another, as the steps of a look-up work on them.
#pragma once

#include "runtime/rlwe/Scheme.h"

namespace ringsmith::switching {

/// `count` polynomials of so many words, and then of so many.
inline std::vector<PolyMove> moves(const Word *from, size_t fromWords, Word *to, size_t toWords,
                                   size_t count) {
  std::vector<PolyMove> all(count);
  for (size_t poly = 0; poly < count; ++poly)
    all[poly] = {from + poly * fromWords, to + poly * toWords};
  return all;
}

/// A ciphertext whose c1 follows its c0.
inline Ciphertext ciphertextAt(Word *words, uint32_t limbs, const Ring &ring) {
  return {{words, words + limbs * ring.unitWords()}, limbs};
}

/// Encrypts 0 in every slot, and synchronizes.
inline void encryptZero(Backend &backend, Scheme &scheme, const Ciphertext &to) {
  const std::vector<Word> message(scheme.messageWords());
  scheme.encrypt(message.data(), to);
  backend.synchronize();
}

} // namespace ringsmith::switching
