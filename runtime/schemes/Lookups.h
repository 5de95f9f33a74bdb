#pragma once

#include "runtime/rlwe/KeyRecords.h"
#include "runtime/rlwe/Scheme.h"

namespace ringsmith {

/// What turns the slots of a ciphertext: keys for 1, 2, 4 and so on, of one shape.
struct Rotations {
  KeySwitchShape shape;
  std::vector<SwitchKey> keys;
  Word *scratch; ///< `sharedSwitchScratchUnits` for one key.
};

/// One instance of `rs_lookup`.
struct LookupLaunch {
  std::array<const Word *, 2> from;
  uint32_t limbs;
  double factor;
  uint32_t rows; ///< The slots to look up. The others get one of their results, or 0.
  std::span<const uint32_t> tables;
  std::vector<Ciphertext> to; ///< One for each table.
  const Rotations &rotations;
};

/// Scheme switching on one back end. Failures throw Error.
class Lookups {
public:
  virtual ~Lookups() = default;

  /// Writes what they add to an evaluation key. `scheme` uses `key` already.
  virtual void makeKeys(Scheme &scheme, const SecretKey &key, const RecordSink &sink) = 0;
  /// Takes the memory for `run`.
  virtual void useKeys(const RecordSource &source) = 0;
  /// Synchronizes, and so cannot be recorded.
  virtual void run(const LookupLaunch &launch) = 0;

  /// The time of each step since the last call.
  [[nodiscard]] virtual Profile takeSeconds() = 0;
  /// What it holds on the device beside the back end's own.
  [[nodiscard]] virtual size_t peakBytes() const = 0;
};

} // namespace ringsmith
