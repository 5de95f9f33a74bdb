// The sizes and the noise of switching BGV's slots of bits to TFHE. docs/bootstrapping.md has the
// method.
#pragma once

#include "runtime/common/params/Parameters.h"
#include "runtime/common/params/Torus.h"

#include <string>

namespace ringsmith {

/// A secret key of BGV, from which an evaluation key of TFHE switches.
struct SwitchSource {
  Ring ring;
  std::string fingerprint;
  Gadget gadget;

  /// The words of that secret, which has a coefficient for each power of X modulo X^m - 1.
  [[nodiscard]] uint32_t dimension() const { return ring.index(); }
};

} // namespace ringsmith

namespace ringsmith::slot_switching {

/// A device switches at most so many bits at once: two waves on the reference card.
inline constexpr uint32_t kMostAtOnce = 256;

/// Whether it is Z[X]/Phi_m for a prime m, the only kind whose slots can be switched.
inline bool suits(const Ring &ring) { return ring.isPadded() && !ring.isComposite(); }

/// The parameters of the one prime modulo which slots are taken out.
Parameters workingParameters(const Ring &ring);

/// Whether every bit that a file can hold is switched rightly, within the limit on failure.
bool isReliable(const TfheParameters &set, const Ring &ring, Gadget gadget);
/// The reliable gadget with the fewest levels, and so the smallest key.
Gadget chooseGadget(const TfheParameters &set, const Ring &ring);

/// The bits of modulus that a ciphertext with that bound on its noise needs.
double neededModulusBits(const Ring &ring, double log2Noise);

/// The 32-bit words of the key in a file.
uint64_t keyWords(const SwitchSource &source);
/// The device memory of the key, the scratch, and so many of BGV's ciphertexts.
uint64_t deviceBytes(const TfheParameters &set, const SwitchSource &source, uint64_t wires);

} // namespace ringsmith::slot_switching
