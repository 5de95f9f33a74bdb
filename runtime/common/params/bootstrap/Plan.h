// The stages of a CKKS bootstrap, which the compiler and the runtime must agree on.
//
//   a + i b -> SlotsToCoeffs -> ModRaise -> CoeffsToSlots -> EvalMod of each part -> a, b
//
// SlotsToCoeffs comes first, so it runs on few limbs, and EvalMod's noise reaches the slots as it
// is. docs/reals.md describes the stages.
#pragma once

#include "runtime/common/params/Parameters.h"
#include "runtime/common/params/bootstrap/EvalMod.h"

#include <cmath>

namespace ringsmith::bootstrap {

inline constexpr uint32_t kLeastPrecisionBits = 12;
/// More would take a larger modulus than the sparse secret may have.
inline constexpr uint32_t kMostPrecisionBits = 27;
inline constexpr uint32_t kMostInputBits = 400;
inline constexpr uint32_t kMostBabySteps = 32;
inline constexpr uint32_t kMostGiantSteps = 4;
/// Slots that repeat less often are bootstrapped as if they did not: a shorter trace would only
/// take the place of a factor that costs no more.
inline constexpr uint32_t kLeastCopies = kMostBabySteps;

/// The layers of the FFT between coefficients and slots whose butterflies span from `stride` up to
/// `period` slots, as a unitary matrix. Its diagonals repeat with that period.
///
/// A factor reads its diagonals on one side of the main one only, so that one key serves all its
/// giant steps. That leaves the slots rotated, and the rotations of all the factors cancel.
///
/// If the operand's slots repeat, a *trace* stands for the layers beyond their period. It adds up
/// the copies, which leaves only the coefficients that hold the message, and takes no level.
struct Factor {
  uint32_t stride;
  uint32_t period; ///< 1 for a trace.
  uint32_t diagonals;
  int32_t step;          ///< The rotation from one diagonal to the next.
  int32_t shiftIn = 0;   ///< How far its operand is rotated.
  int32_t shiftOut = 0;  ///< How far its result is.
  bool isInverse = true; ///< Whether it belongs to CoeffsToSlots.
  /// Whether it follows ModRaise. Its operand is then under the sparse secret, and so small that
  /// it is one digit. Each diagonal has its own key back (ePrint 2025/1403).
  bool leavesSparse = false;

  [[nodiscard]] bool isTrace() const { return period == 1; }
  [[nodiscard]] uint32_t giantSteps() const {
    return leavesSparse ? 1 : std::min((diagonals + 7) / 8, kMostGiantSteps);
  }
  [[nodiscard]] uint32_t babySteps() const { return (diagonals + giantSteps() - 1) / giantSteps(); }
  /// The rotation of each key: the baby steps that need one, and then any giant step.
  [[nodiscard]] std::vector<int32_t> rotations() const;
  /// The deviation that the rounding of its diagonals causes, times their scale.
  [[nodiscard]] double roundingDeviation() const;
  /// The scale at which a trace's entries are 1.
  [[nodiscard]] Scale traceScale() const { return std::sqrt(Scale(diagonals)); }
};

/// The period to bootstrap with, for operands that repeat after `slots`, a power of two.
uint32_t choosePeriod(const Ring &ring, uint32_t slots);

/// In the order in which they are applied.
std::vector<Factor> slotsToCoefficients(uint32_t period);
std::vector<Factor> coefficientsToSlots(const Ring &ring, uint32_t period);

/// One launch.
struct Stage {
  enum class Kind : uint8_t { Pair, SlotsToCoeffs, ModRaise, CoeffsToSlots, EvalMod };

  Kind kind;
  uint32_t limbs;
  uint32_t kept;
  uint32_t firstKey = 0; ///< With `keys`, a run of `Parameters::keys`.
  uint32_t keys = 0;
  Scale scale = 0;    ///< The scale of its result, in the unitary frame of the factors.
  Factor factor = {}; ///< This and the next are for the two transforms.
  Scale diagonalScale = 0;

  [[nodiscard]] bool isTransform() const { return factor.diagonals != 0; }
};

struct Plan {
  /// Of the keys, it needs only `BootstrapParameters::firstKey`.
  explicit Plan(const Parameters &parameters);

  EvalMod evalMod;
  std::vector<Stage> stages;
  /// Each has the least limbs of the chain that it needs, and no digits or special primes.
  std::vector<KeyShape> keys;
};

/// The product of the chain's primes from `first` up to `end`.
Scale productOf(std::span<const Prime> chain, uint32_t first, uint32_t end);

/// Throws Error unless the levels and the keys are those of a plan.
void validate(const Parameters &parameters);

} // namespace ringsmith::bootstrap
