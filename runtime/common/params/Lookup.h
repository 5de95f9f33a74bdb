// Scheme switching: the sizes and the noise of a table look-up from CKKS, which the compiler and
// the runtime must agree on. docs/bootstrapping.md describes the steps.
#pragma once

#include "runtime/common/params/Parameters.h"
#include "runtime/common/params/Torus.h"

namespace ringsmith::lookup {

/// `TfheParameters::lookupDeviations` covers a thousand tables on each of 2^40 rows. Stored
/// parameters may fit only these narrower bounds, which cover one.
inline constexpr double kLeastDeviations = 12;
/// The error that CKKS may leave in a phase, as a fraction of a turn.
inline constexpr double kPhaseError = 0x1p-12;
/// The operand's modulus is this many times its size, so that rounded cosines select its slots
/// well.
inline constexpr double kModulusMargin = 0x1p24;
/// The key switch to a secret of small dimension works modulo the first prime, which is this large.
inline constexpr unsigned kLeastPrimeBits = 28;
inline constexpr Gadget kRingGadget{5, 4};

/// Repacking multiplies an encrypted key and plain diagonals. These are log2 of their scales.
struct RepackScales {
  explicit RepackScales(const Ring &ring);

  [[nodiscard]] int result() const { return key + diagonals; }
  [[nodiscard]] double factor() const;

  int key = 62; ///< Stored evaluation keys depend on it.
  int diagonals = 56;
};

/// Plaintexts are rounded at this scale at most, and multiplied by the rest afterwards.
inline constexpr int kMostRoundedBits = 62;
inline constexpr uint32_t kBabySteps = 32;
/// The phases that are extracted, and then switched to the short key, at once.
inline constexpr uint32_t kRowsAtOnce = 4096;

/// The set whose tables have so many entries, if it can serve; else null.
const TfheParameters *findSet(size_t entries);
/// The set for a ring of CKKS: the toy one only for the smallest ring, and only if `insecure`.
const TfheParameters &chooseSet(uint32_t ringIndex, bool insecure);

/// The most coefficients other than 0 in the ternary secret of small dimension.
uint32_t mostTernaryWeight(uint32_t dimension);
/// How far from its true place a phase may be looked up, as a fraction of a turn.
double phaseWindow(const TfheParameters &set);
/// How far a repacked slot may be from the table's value, modulo 1.
double valueError(const TfheParameters &set);
/// Bounds a repacked slot, with its unknown integer.
uint32_t repackedBound(const TfheParameters &set);
/// The probability that any of so many look-ups breaks one of those three bounds.
double log2Failure(double lookups, double deviations);

/// The units of `Ring::unitWords` in which extraction and repacking work, by turns.
uint64_t workUnits(uint32_t limbs);
/// What look-ups add to a program with these parameters: on its device, and in its evaluation key.
uint64_t deviceBytes(const Parameters &parameters);
uint64_t keyBytes(const Parameters &parameters);

} // namespace ringsmith::lookup
