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
  unsigned ring = 0;         ///< A `Ring::id`, or that of a set of gates; 0 for any.
  bool isCyclotomic = false; ///< Whether that leaves out decomposition rings.
  bool insecure = false;
  std::string scheme{kAnyScheme};
  unsigned word = 32; ///< In bits.

  /// Throws Error unless the batch and the security are in range, and the scheme exists.
  void validate() const;

  /// The two fields on rings, as `--ring` spells them, with "0" for any. Other text throws Error.
  void setRing(std::string_view text);
  [[nodiscard]] std::string ringOption() const;
  [[nodiscard]] bool allowsRing(uint32_t id) const {
    return isCyclotomic ? !Ring::namesDecomposition(id) : ring == 0 || ring == id;
  }

  [[nodiscard]] bool namesScheme() const { return scheme != kAnyScheme; }
  /// The scheme for bits on a ring, and the one with a ciphertext for each bit: the named one, or
  /// else the default of that family.
  [[nodiscard]] SchemeKind levelledScheme() const;
  [[nodiscard]] GateSchemeKind gateScheme() const;
  /// The schemes that may evaluate a circuit on numbers.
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

/// The `...Options` of a pass for that target.
template <typename Options>
Options optionsFor(const Target &target) {
  Options options;
  options.batch = target.batch;
  options.security = target.security;
  options.ringChoice = target.ringOption();
  options.insecure = target.insecure;
  options.scheme = target.scheme;
  options.word = target.word;
  return options;
}

} // namespace ringsmith
