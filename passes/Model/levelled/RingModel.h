// How much noise the operations of a family of rings add, and what they cost.
#pragma once

#include "runtime/common/params/Parameters.h"

namespace ringsmith {

/// Sizes of noise at one coordinate of the canonical embedding, the message included. A "bound"
/// holds unless a Gaussian exceeds `tail` times its deviation, which has probability exp(-tail^2).
struct NoiseScale {
  double tail;
  double roundingDeviation; ///< The deviation of what a modulus switch adds.
  double freshBound;
  double plaintextBound;
  /// A key switch adds at most this times (the sum of its digits' moduli) / P, beside rounding.
  double keySwitchFactor;
  /// Decryption is right if the last prime is at least this times the bound.
  double decryptionFactor;
  /// A Gaussian's coefficients are far smaller than its coordinates. These bound those of an
  /// encryption of zero, and of what a modulus switch adds.
  double freshCoefficient;
  double roundingCoefficient;
  /// A term's noise grows by this for each degree that a sum has more than the term.
  double raisingFactor = 1;

  [[nodiscard]] double roundingBound() const { return tail * roundingDeviation; }
};

/// In microseconds on the reference card, for one limb of an NTT of 2^17 words.
struct Costs {
  double transform;
  double move;     ///< Reading or writing a limb in coefficient form.
  double transfer; ///< Moving a limb between host and device.
  double launch;   ///< A launch of any size.
  double level;    ///< The least that all the launches of one level take.

  /// The cost of a result: a fresh encryption of zero, the mask, the flooding and the last switch.
  [[nodiscard]] double sanitizing() const { return 4 * transform + 20 * move; }
};

class RingModel {
public:
  virtual ~RingModel() = default;

  /// The most relinearization keys that the levels may be shared among.
  [[nodiscard]] virtual uint32_t mostKeys() const { return 6; }

  [[nodiscard]] virtual NoiseScale noiseScale(const Ring &ring, double tail) const = 0;

  [[nodiscard]] virtual Costs costs() const = 0;
  /// In the same unit.
  [[nodiscard]] virtual double keySwitchCost(Basis basis, uint32_t digitLimbs) const = 0;
};

const RingModel &bgvBitModel();
const RingModel &ntruModel();
/// What the schemes for numbers share. `NumberScheme` has the rest.
const RingModel &powerOfTwoModel();
const RingModel &decompositionModel(bool holdsNumbers);

/// The one of those that fits. Of `parameters`, only the ring, the scheme and the plaintext modulus
/// count.
const RingModel &ringModel(const Parameters &parameters);

/// What `Costs` are multiplied by on this ring.
double relativeSize(const Ring &ring);

} // namespace ringsmith
