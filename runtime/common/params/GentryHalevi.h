// The parameter sets of Gentry-Halevi, and the noise that keys and compiler agree on.
//
// A ciphertext is a(r) modulo d, for a polynomial a modulo X^n + 1 whose constant term has the
// parity of the bit. Gates add and multiply these polynomials over the integers. The *size* of one
// is its greatest absolute value at a root of X^n + 1, so sizes add and multiply too, at most.
#pragma once

#include <cstdint>
#include <span>

namespace ringsmith::gentry_halevi {

/// The bits of each coefficient of the secret polynomial v.
inline constexpr uint32_t kCoefficientBits = 384;
/// The secret is a sum of one element from each of so many geometric progressions.
inline constexpr uint32_t kBlocks = 15;
/// Recrypt keeps so many bits of each block's share of the phase.
inline constexpr uint32_t kPhaseBits = 5;
/// The terms in the noise of a ciphertext of the evaluation key.
inline constexpr uint32_t kSelectorTerms = 16;

/// Noise is measured as a fraction of d. Of the half that decryption allows, recrypt's 15 roundings
/// take 15/32, and a little more because its phases are inexact.
inline constexpr double kMostNoiseToRecrypt = 0.031;
/// So a ciphertext that has overflowed passes for a bit with a probability of 2^-31.
inline constexpr double kMostNoiseToDecrypt = 0x1p-32;

struct Set {
  uint32_t dimension;
  uint32_t window; ///< Encryption splits r^i into r^(window j) r^k.
  /// An element of a block is chosen by two encrypted bits: one for its row and one for its column.
  uint32_t rows;
  uint32_t columns;

  [[nodiscard]] uint32_t windows() const { return dimension / window; }
  [[nodiscard]] uint32_t blockSize() const { return rows * columns; }
  [[nodiscard]] uint32_t selectors() const { return rows + columns; }

  /// The bits of a typical d.
  [[nodiscard]] double log2Modulus() const;
  /// Every d fits so many 32-bit words, which is the length of each number in a file.
  [[nodiscard]] uint32_t words() const;
  /// With every key loaded.
  [[nodiscard]] uint64_t deviceBytes(uint32_t wires) const;

  /// The noise of a ciphertext is at most its size over this. Key generation redraws v until the
  /// harmonic mean of its values at the roots is no less.
  [[nodiscard]] double radius() const;
  [[nodiscard]] double freshSize() const { return 2.0 * dimension + 1; }
  /// Key generation redraws the evaluation key until `additionNorm` is below this at every root.
  [[nodiscard]] double mostAdditionNorm() const;
  /// A result of recrypt is larger with a probability of 2 to the power `log2RecryptFailure`.
  [[nodiscard]] double recryptSize() const;
  [[nodiscard]] double log2RecryptFailure() const;
};

/// The smallest first.
std::span<const Set> allSets();
/// Throws Error if there is none.
const Set &findSet(uint32_t dimension);

/// Bounds the tenth root of the tenth moment of recrypt's result at one root, if the bits that it
/// adds up have these deviations there, by block.
double additionNorm(std::span<const double, kBlocks> deviations);

} // namespace ringsmith::gentry_halevi
