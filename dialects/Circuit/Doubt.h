// `1 / 4` is 0 and `10 ^ 2` is 8, as ints. Beside a number, that is hardly ever what was meant.
// The frontend follows such ints through constants, and unrolling through all else.
#pragma once

#include "dialects/Circuit/CircuitTypes.h"

namespace ringsmith::circuit {

/// On a `circuit.constant` or a `circuit.index`, states the doubt of its result: "remainder",
/// "xor", or "none" if the user has said that the value is meant.
inline constexpr llvm::StringLiteral kDoubtAttrName = "circuit.doubt";

/// Why a compile-time integer may not meet a number.
struct Doubt {
  enum class Cause : uint8_t { None, Remainder, Xor };

  Cause cause = Cause::None;
  mlir::LocationAttr origin; ///< The operator that caused it.

  explicit operator bool() const { return cause != Cause::None; }
};

struct DoubtedInteger {
  llvm::APInt value;
  Doubt doubt;
};

/// That of the result of an operator at `loc`, which `evaluateIndex` has accepted.
Doubt doubtResult(mlir::Location loc, IndexKind kind, const DoubtedInteger &lhs,
                  const DoubtedInteger &rhs);

/// Nothing unless `op` has a valid attribute. The origin is its location.
std::optional<Doubt> getStatedDoubt(mlir::Operation *op);
void stateDoubt(mlir::Operation *op, Doubt::Cause cause);

/// Reports an error if there is a doubt about an int that meets a number at `loc`.
mlir::LogicalResult checkMeant(mlir::Location loc, Doubt doubt, bool isExponent = false);

} // namespace ringsmith::circuit
