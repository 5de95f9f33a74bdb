// TFHE's parameter sets, with the noise and the time of their operations.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace ringsmith {

/// A word's top `levels` * `baseBits` bits, as signed digits.
struct Gadget {
  uint32_t baseBits;
  uint32_t levels;

  /// The mean square of a digit in [-B/2, B/2).
  [[nodiscard]] double digitSquare() const;

  bool operator==(const Gadget &) const = default;
};

/// Sizes are fractions of the torus, and variances their squares.
struct TorusNoise {
  enum class Kind : uint8_t { Gaussian, TUniform };

  Kind kind;
  double size; ///< A Gaussian's deviation, or the bound of a TUniform.

  [[nodiscard]] double variance() const;
};

/// Both secrets are binary. A wire is an LWE ciphertext under the GLWE key, in 32-bit words, and a
/// bootstrap switches it to the short key, then to the modulus 2N, and rotates a table by it.
struct TfheParameters {
  std::string_view name;
  uint32_t lweDimension; ///< n
  uint32_t rank;         ///< k
  uint32_t degree;       ///< N
  uint32_t
      modulusBits; ///< The modulus of whatever is encrypted afresh under the GLWE key: 32 or 64.
  Gadget bootstrap;
  Gadget keySwitch;
  TorusNoise lweNoise;
  TorusNoise glweNoise;
  /// The torus is cut into this many cells, 32 at most, and the bit 1 is the width of one.
  uint32_t cells;
  uint32_t securityBits; ///< 0 for a toy set.
  /// Tables on reals allow for so many deviations of noise. See Lookup.h.
  double lookupDeviations = 12.5;
  /// Whether a step of a rotation takes a group of `tfhe::kGroupBits` bits of the short key.
  bool isMultiBit = false;

  /// The number by which `--ring` and files name the set: 2N, plus the bits of any group.
  [[nodiscard]] uint32_t ring() const;

  /// Whether results are packed, as TorusPacking.h says.
  [[nodiscard]] bool packsResults() const { return isMultiBit; }
  /// The words of a wire's mask. Its body follows them.
  [[nodiscard]] uint32_t width() const { return rank * degree; }

  /// The variance of an encryption under the public key, which exceeds that under the secret one.
  [[nodiscard]] double freshVariance() const;
  /// The variance of what transforms in doubles add to each word in one step of a rotation.
  [[nodiscard]] double transformVariance() const;
  /// The variance of one sample from a rotated table, the error of transforms in doubles included.
  [[nodiscard]] double rotationVariance() const;
  /// What a switch to the short key adds, from a key whose coefficients' squares sum to `norm2`.
  [[nodiscard]] double keySwitchVariance(uint32_t dimension, double norm2, Gadget gadget) const;
  /// The variance of a key switch from the GLWE key.
  [[nodiscard]] double keySwitchVariance() const;
  /// What the centred-mean switch to the modulus 2N adds.
  [[nodiscard]] double modSwitchVariance() const;

  /// For one launch of so many bootstraps on the reference card, key switches included.
  [[nodiscard]] double launchMicroseconds(uint64_t bootstraps) const;
  /// How many the reference card runs in about the time of one.
  [[nodiscard]] uint32_t waveBootstraps() const;

  /// The 32-bit words in all the records of `TableLookup::makeKeys`.
  [[nodiscard]] uint64_t lookupKeyWords(uint32_t sourceDimension, Gadget gadget) const;
  /// The device memory of a `TableLookup`, without the ciphertexts that it is given.
  [[nodiscard]] uint64_t lookupBytes(uint32_t sourceDimension, Gadget gadget,
                                     uint32_t mostAtOnce) const;
};

/// Covers the samplers' own margins, and how far one key's errors stray from their expectation.
inline constexpr double kKeyMargin = 1.05;

/// A wire's bound, which files carry, is this many deviations.
inline constexpr double kBoundDeviations = 10;

/// The variance of rounding to a multiple of 2^-bits.
double roundingVariance(uint32_t bits);

/// The most ones in a binary secret, which the variances assume: the mean and two deviations. A
/// heavier secret is drawn again.
uint32_t mostKeyWeight(uint32_t dimension);

/// The sets that a circuit may be compiled for: those published, then toy ones. Each has its own
/// `ring`.
std::span<const TfheParameters> tfheParameterSets();
/// Null if there is none.
const TfheParameters *findTfheParameters(uint32_t ring);
/// The published boolean set that fails too often for a circuit.
const TfheParameters &benchmarkTfheParameters();

} // namespace ringsmith
