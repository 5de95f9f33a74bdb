// The kernels between coefficients and slots on an odd ring. No branch or address depends on a
// secret.
#pragma once

#include "runtime/common/params/Ring.h"
#include "runtime/device/Grid.h"
#include "runtime/ring/Modular.h"

namespace ringsmith {

/// For a prime p that divides m, the exponents j, j + m / p, ... below m are line j. The powers of
/// X on a line sum to 0 modulo Phi_m. Operations on lines have a grid of 1 by `stride`.
struct Lines {
  uint32_t prime;
  uint32_t stride;
  uint32_t primePower; ///< The greatest that divides m.

  /// Each line has one exponent that is below primePower / prime, modulo primePower.
  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t pivot(uint32_t line) const {
    while (line % primePower * prime >= primePower)
      line += stride;
    return line;
  }
};

inline std::vector<Lines> linesOf(const Ring &ring) {
  std::vector<Lines> all;
  for (const uint32_t prime : ring.primeFactors()) {
    Lines &lines = all.emplace_back(Lines{prime, ring.index() / prime, prime});
    while (ring.index() / lines.primePower % prime == 0)
      lines.primePower *= prime;
  }
  return all;
}

/// Subtracts each line's pivot from that line, in one limb of m words.
///
/// Done for every prime, this leaves coordinates in the "powerful basis" (Lyubashevsky, Peikert and
/// Regev, "A Toolkit for Ring-LWE Cryptography"), in which small noise has small coordinates. As
/// coefficients modulo a composite Phi_m, it may have large ones.
struct ClearPivots {
  Lines lines;
  Word q;
  Word *words;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t line) const {
    const Word pivot = words[lines.pivot(static_cast<uint32_t>(line))];
    for (size_t k = 0; k < lines.prime; ++k)
      words[line + k * lines.stride] = subMod(words[line + k * lines.stride], pivot, q);
  }
};

/// Adds each line's parity to bit 0 of its words. Done for every prime, this keeps a polynomial's
/// values modulo 2 at the primitive m-th roots of unity, and makes those at the other roots 0.
struct AddLineParities {
  Lines lines;
  Word *words;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t line) const {
    Word parity = 0;
    for (size_t k = 0; k < lines.prime; ++k)
      parity ^= words[line + k * lines.stride] & 1;
    for (size_t k = 0; k < lines.prime; ++k)
      words[line + k * lines.stride] ^= parity;
  }
};

/// A matrix over GF(2) times a vector. The rows and the vector are packed 32 bits to a word, and
/// the result has a word for each bit.
struct BitMatrixProduct {
  const Word *bits;
  uint32_t bitWords;
  const Word *matrix;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t a) const {
    Word sum = 0;
    for (size_t k = 0; k < bitWords; ++k)
      sum ^= bits[k] & matrix[a * bitWords + k];
    for (unsigned half = 16; half != 0; half /= 2)
      sum ^= sum >> half;
    to[a] = sum & 1;
  }
};

/// to[a] = the XOR over j of bits[j] & traces[a + j + shift], and of `constant[0] & 1` if there is
/// one. `bits` and `traces` are packed 32 to a word; the result has a word for each bit.
struct CirculantProduct {
  const Word *bits;
  uint32_t bitWords;
  const Word *traces;
  uint32_t shift;
  const Word *constant;
  Word *to;
  uint32_t rowLength =
      0; ///< The row length of `to`, if the grid has a row for each of several vectors of bits.

  RINGSMITH_HOST_DEVICE void operator()(size_t row, size_t a) const {
    const Word *window = traces + (a + shift) / 32;
    const auto offset = static_cast<unsigned>((a + shift) % 32);
    Word sum = constant != nullptr ? *constant & 1 : 0;
    for (uint32_t k = 0; k < bitWords; ++k)
      sum ^= bits[row * bitWords + k] &
             static_cast<Word>((uint64_t{window[k + 1]} << 32 | window[k]) >> offset);
    for (unsigned half = 16; half != 0; half /= 2)
      sum ^= sum >> half;
    to[row * rowLength + a] = sum & 1;
  }
};

/// On a decomposition ring, the pass along the columns modulo 2. Each polynomial of `from` is its
/// packed bits, in `fromWords`; one more word may be read. Each row of `to` starts a word, and the
/// grid has a column for each of those.
struct MixPackedRows {
  const Word *from;
  uint32_t fromWords;
  const Word *masks; ///< The matrix's sequence twice over, with a word of ones for a 1.
  uint32_t rows;
  uint32_t rowLength;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t index, size_t word) const {
    const auto row = static_cast<uint32_t>(index);
    const Word *bits = from + size_t{row / rows} * fromWords;
    Word sum = 0;
    for (uint32_t a = 0; a < rows; ++a) {
      const uint32_t first = a * rowLength + 32 * static_cast<uint32_t>(word);
      sum ^= masks[a + row % rows] &
             static_cast<Word>((uint64_t{bits[first / 32 + 1]} << 32 | bits[first / 32]) >>
                               first % 32);
    }
    const uint32_t left = rowLength - 32 * static_cast<uint32_t>(word);
    to[index * ((rowLength + 31) / 32) + word] = left < 32 ? sum & ((Word{1} << left) - 1) : sum;
  }
};

/// Adds to a small polynomial the plaintext that has `values[cosetOf[i]]` as coefficient i, reduced
/// modulo Phi_m and 2. The grid is 1 by m - 1.
struct AddCosetValues {
  const Word *values;
  const Word *cosetOf;
  uint32_t dimension;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t i) const {
    to[i] += values[cosetOf[i]] ^ values[cosetOf[dimension]];
  }
};

/// Packs bit 0 of the coefficients at `positions`, a column for each 32 of them. Coefficient m - 1
/// is zero, and need not be stored.
struct GatherBits {
  const Word *from;
  const Word *positions;
  uint32_t dimension;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t k) const {
    Word packed = 0;
    for (unsigned bit = 0; bit < 32; ++bit)
      if (const Word position = positions[32 * k + bit]; position < dimension)
        packed |= (from[position] & 1) << bit;
    to[k] = packed;
  }
};

} // namespace ringsmith
