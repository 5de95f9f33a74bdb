// How the outputs of a schedule become results that hold nothing else. docs/security.md says why.
#pragma once

#include "runtime/common/netlist/Number.h"
#include "runtime/common/params/Parameters.h"

#include <vector>

namespace ringsmith {

/// In turn: the output is multiplied by `weight`, gets an encryption of zero and a flood of noise,
/// and is switched down to `limbs`.
struct SanitizedOutput {
  static constexpr int32_t kNone = -1;

  uint32_t limbs = 0;
  /// An integer. Under CKKS with `Sanitization::hidesSlots`, it is the scale of the mask instead.
  Number weight = 1;
  /// The flood's coefficients are uniform in [-2^bits, 2^bits), times the noise step.
  int32_t floodBits = kNone;
  /// A value modulo M that was computed over the integers gets M times an integer in that range.
  int32_t residueBits = kNone;

  // What the result's header says.
  double log2Noise = 0;
  Number factor = 1;
  Number decryptionNoise = 0; ///< See `EncryptedPort`.
};

struct Sanitization {
  bool addsZero = false;
  /// Whether the slots that hold no output are made uniform, or under CKKS masked.
  bool hidesSlots = false;
  /// Under TFHE each phase gets a noise that is uniform within this fraction of the torus.
  double torusFlood = 0;
  /// Under a limit on memory, outputs are taken one at a time, and results wait on the host.
  bool isFrugal = false;
  std::vector<SanitizedOutput> outputs;
};

/// The most outputs that share the launches of a `Sanitizer`.
inline constexpr uint32_t kMostSanitizedAtOnce = 16;

/// The device memory of a `Sanitizer` that takes `atOnce` of so many outputs of at most `limbs`.
uint64_t sanitizerBytes(const Parameters &parameters, uint32_t limbs, size_t outputs,
                        uint32_t atOnce);

} // namespace ringsmith
