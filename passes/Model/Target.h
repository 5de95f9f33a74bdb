// What a circuit is compiled for. passes/PassOptions.td has the same fields, as options.
#pragma once

#include "runtime/common/params/GateParameters.h"
#include "runtime/common/params/Parameters.h"

#include <string>

namespace ringsmith {

struct Target {
  static constexpr std::string_view kAnyScheme = "auto";

  uint64_t batch = 2048; ///< In rows.
  unsigned security = 128;
  unsigned ring = 0; ///< 0 for any.
  bool insecure = false;
  std::string scheme{kAnyScheme};
  unsigned word = 32; ///< In bits.

  /// Throws Error unless the batch and the security are in range.
  void validate() const;

  [[nodiscard]] bool namesScheme() const { return scheme != kAnyScheme; }
  /// The scheme for bits on a ring, and the one with a ciphertext for each bit: the named one, or
  /// else the default of that family.
  [[nodiscard]] SchemeKind levelledScheme() const;
  [[nodiscard]] GateSchemeKind gateScheme() const;
  /// Those that may evaluate a circuit on numbers.
  [[nodiscard]] std::vector<SchemeKind> numberSchemes(bool hasReals) const;
};

/// The two ways to evaluate a circuit, each with passes of its own.
enum class Family : uint8_t {
  Levelled, ///< A ciphertext holds many rows, and loses limbs with each level of depth.
  Gates     ///< A ciphertext holds one bit, and is bootstrapped as it goes.
};

/// The families that compete for a circuit of bits.
struct CandidateSchemes {
  bool levelled;
  bool gates;
};
CandidateSchemes findCandidates(const Target &target, uint32_t multiplicativeDepth);

/// The target in the options of a pass, whether those are the pass itself or its `...Options`.
template <typename To, typename From>
To copyTarget(const From &from) {
  To to;
  to.batch = from.batch;
  to.security = from.security;
  to.ring = from.ring;
  to.insecure = from.insecure;
  to.scheme = from.scheme;
  to.word = from.word;
  return to;
}

/// A generated base of a pass that has the target's options.
template <typename Generated>
struct TargetedPass : Generated {
  using Generated::batch;
  using Generated::Generated;
  using Generated::insecure;
  using Generated::ring;
  using Generated::scheme;
  using Generated::security;
  using Generated::word;

  [[nodiscard]] Target target() const { return copyTarget<Target>(*this); }
};

} // namespace ringsmith
