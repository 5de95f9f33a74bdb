#include "dialects/Circuit/Doubt.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Operation.h"

using namespace mlir;

namespace ringsmith::circuit {

constexpr std::array<StringLiteral, 3> kCauseNames{"none", "remainder", "xor"};

static bool dropsRemainder(const APInt &lhs, const APInt &rhs) {
  const unsigned width = std::max(lhs.getBitWidth(), rhs.getBitWidth());
  return !lhs.sext(width).srem(rhs.sext(width)).isZero();
}

Doubt doubtResult(Location loc, IndexKind kind, const DoubtedInteger &lhs,
                  const DoubtedInteger &rhs) {
  if (kind >= IndexKind::Equal && kind <= IndexKind::GreaterEqual)
    return {};
  if (lhs.doubt || rhs.doubt)
    return lhs.doubt ? lhs.doubt : rhs.doubt;
  if (kind == IndexKind::Xor)
    return {Doubt::Cause::Xor, loc};
  if (kind == IndexKind::Div && dropsRemainder(lhs.value, rhs.value))
    return {Doubt::Cause::Remainder, loc};
  return {};
}

std::optional<Doubt> getStatedDoubt(Operation *op) {
  const auto name = op->getAttrOfType<StringAttr>(kDoubtAttrName);
  const auto *known = name ? llvm::find(kCauseNames, name.getValue()) : kCauseNames.end();
  if (known == kCauseNames.end())
    return std::nullopt;
  return Doubt{static_cast<Doubt::Cause>(known - kCauseNames.begin()), op->getLoc()};
}

void stateDoubt(Operation *op, Doubt::Cause cause) {
  op->setAttr(kDoubtAttrName,
              StringAttr::get(op->getContext(), kCauseNames[static_cast<size_t>(cause)]));
}

LogicalResult checkMeant(Location loc, Doubt doubt, bool isExponent) {
  if (!doubt)
    return success();
  const bool isXor = doubt.cause == Doubt::Cause::Xor;
  InFlightDiagnostic error = emitError(loc);
  if (isXor)
    error << "'^' on ints is exclusive or, and here its result meets a number; write '**' for a "
             "power, or keep it with '(a ^ b) as int'";
  else if (isExponent)
    error << "an exponent is an int, and this division rounds down; for a root, write 'sqrt(x)', "
             "or keep the rounding with '(a / b) as int'";
  else
    error << "a division of ints rounds down, and here its result meets a number; divide that "
             "number, write 1.0 / 3 for a third, or keep the rounding with '(a / b) as int'";
  error.attachNote(Location(doubt.origin))
      << (isXor ? "this is the exclusive or" : "this division drops a remainder");
  return error;
}

} // namespace ringsmith::circuit
