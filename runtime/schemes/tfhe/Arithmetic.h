// Arithmetic on the torus, written once for host and device. A word w is the point w / 2^32.
#pragma once

#include "runtime/common/params/Torus.h"
#include "runtime/ring/Modular.h"

#include <bit>

namespace ringsmith::tfhe {

/// Added to a word, it rounds it to the gadget's precision and raises every digit by B / 2, so that
/// no digit needs a carry from the next. Requires baseBits * levels < 32.
RINGSMITH_HOST_DEVICE constexpr uint32_t digitBias(Gadget gadget) {
  uint32_t bias = 0;
  for (uint32_t level = 0; level <= gadget.levels; ++level)
    bias += 0x80000000U >> level * gadget.baseBits;
  return bias;
}

/// In [0, B), of a word that has the bias. Level 0 is the most significant.
RINGSMITH_HOST_DEVICE constexpr uint32_t raisedDigit(uint32_t biased, Gadget gadget,
                                                     uint32_t level) {
  return biased >> (32 - (level + 1) * gadget.baseBits) & ((1U << gadget.baseBits) - 1);
}

/// In [-B / 2, B / 2).
RINGSMITH_HOST_DEVICE constexpr int32_t signedDigit(uint32_t biased, Gadget gadget,
                                                    uint32_t level) {
  return static_cast<int32_t>(raisedDigit(biased, gadget, level) - (1U << (gadget.baseBits - 1)));
}

/// In [0, B): the only digit of a word, raised by B / 2, with ties to even. A product in doubles
/// ends in zeros, so ties are common, and a binary key would add up their bias over all words.
RINGSMITH_HOST_DEVICE constexpr uint32_t raisedEvenDigit(uint32_t word, uint32_t baseBits) {
  const Gadget gadget{baseBits, 1};
  return raisedDigit(word + (digitBias(gadget) - 1) + (word >> (32 - baseBits) & 1), gadget, 0);
}

/// The word nearest to x modulo 1, for |x| < 2^51. A sum near 1.5 * 2^52 is rounded to an integer,
/// and one near 1.5 * 2^20 has 32 bits of fraction at the end of its mantissa.
RINGSMITH_HOST_DEVICE inline uint32_t nearestWord(double x) {
  const double whole = (x + 0x1.8p52) - (0x1.8p52 + 0x1.8p20);
#ifdef __CUDA_ARCH__
  return __double2loint(x - whole);
#else
  return static_cast<uint32_t>(std::bit_cast<uint64_t>(x - whole));
#endif
}

/// What a negacyclic polynomial's coefficient is multiplied by at `position`, taken modulo 2N.
RINGSMITH_HOST_DEVICE constexpr uint32_t signAt(uint32_t position, uint32_t degree) {
  return (position & degree) != 0 ? ~0U : 1U;
}

RINGSMITH_HOST_DEVICE constexpr uint32_t coefficientAt(const uint32_t *poly, uint32_t position,
                                                       uint32_t degree) {
  return signAt(position, degree) * poly[position & (degree - 1)];
}

/// Word `i` of the LWE ciphertext of one coefficient of a GLWE ciphertext. Its body is word kN.
RINGSMITH_HOST_DEVICE constexpr uint32_t sampleWord(const uint32_t *glwe, uint32_t position,
                                                    uint32_t i, uint32_t degree) {
  const uint32_t within = i & (degree - 1);
  return coefficientAt(glwe + (i - within), position - within, degree);
}

/// The encoding of the bit 1.
RINGSMITH_HOST_DEVICE constexpr uint32_t cellWidth(uint32_t cells) { return ~0U / cells + 1; }

} // namespace ringsmith::tfhe
