#include "frontend/circ/Builtins.h"

#include "dialects/Circuit/Numbers.h"
#include "frontend/circ/Arithmetic.h"
#include "frontend/circ/ExactOperators.h"
#include "frontend/circ/NumberBuiltins.h"
#include "frontend/circ/NumberOperators.h"
#include "frontend/circ/Operators.h"
#include "frontend/circ/Ordering.h"
#include "frontend/circ/RealFunctions.h"
#include "frontend/circ/Sequences.h"
#include "frontend/circ/TensorBuiltins.h"
#include "frontend/circ/Text.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith::circ {

static Term reverse(Emitter &emitter, Location loc, const Term &sequence) {
  const int64_t items = countItems(sequence.type);
  // A cast puts element 0 in the highest bit, which is all that a vector needs.
  const Term array = emitter.generate(loc, items, [&](const Term &position) {
    const Term offset = sequence.isArray()
                            ? applyBinary(emitter, loc, "-", emitter.integer(items - 1), position)
                            : position;
    return extractPart(emitter, loc, sequence, {offset, std::nullopt});
  });
  return applyCast(emitter, loc, array, sequence.type);
}

static Term repeat(Emitter &emitter, Location loc, const Term &vector, const Term &count) {
  if (!isBits(vector.type))
    fail(loc, "'repeat' takes a bit vector, not ", spell(vector.type));
  const Term copies = emitter.generate(loc, requireConstant(loc, count, "the number of copies"),
                                       [&](const Term &) { return vector.withSign(false); });
  return applyCast(emitter, loc, copies, getBitsType(loc, countWires(copies.type)));
}

static bool takesTwo(StringRef name) {
  return llvm::is_contained({"div", "dot", "extend", "max", "min", "repeat", "sign"}, name);
}

static bool ordersArray(StringRef name) {
  return llvm::is_contained({"argmax", "argmin", "max", "min", "sort"}, name);
}

/// `name` is `abs`, `relu` or `sign`, and `numbers` are integers or decimals.
static Term applyKink(Emitter &emitter, Location loc, StringRef name, const Term &numbers) {
  const Term zero = emitter.integer(0);
  if (name == "relu")
    return chooseExtreme(emitter, loc, "max", numbers, zero);
  const Term origin = toNumbers(emitter, loc, name, zero);
  return mapNumbers(emitter, loc, numbers, [&](const Term &number) {
    if (name == "abs")
      return applyFunction(emitter, loc, withoutRange(number.type), FunctionKind::Abs, number);
    const Term isAbove = isLess(emitter, loc, origin, number);
    return applyBinary(emitter, loc, "-", isAbove, isLess(emitter, loc, number, origin));
  });
}

static Term divide(Emitter &emitter, Location loc, const Term &lhs, const Term &rhs) {
  if (lhs.isInteger() && rhs.isInteger())
    return emitter.dismissDoubt(loc, applyBinary(emitter, loc, "/", lhs, rhs));
  const auto isVector = [](const Term &term) { return term.isWires() && !term.holdsBits(); };
  if (isVector(lhs) || isVector(rhs))
    fail(loc, "'div' takes integers or decimals; the quotient of two vectors is 'a / b'");
  const auto [left, right] = meetNumbers(emitter, loc, lhs, rhs);
  return divideExactly(emitter, loc, "div", left, right);
}

bool isBuiltin(StringRef name) {
  return takesTwo(name) || ordersArray(name) ||
         llvm::is_contained({"all", "any", "len", "reverse", "signed", "table"}, name) ||
         isNumberBuiltin(name) || isRealFunction(name) || isTensorBuiltin(name);
}

Term callBuiltin(Emitter &emitter, Location loc, StringRef name, ArrayRef<Term> given) {
  if ((name == "min" || name == "max") && given.size() == 2)
    return chooseExtreme(emitter, loc, name, given[0], given[1]);
  const auto arguments =
      llvm::map_to_vector(given, [&](const Term &term) { return settleText(loc, term); });
  if (isTensorBuiltin(name))
    return callTensorBuiltin(emitter, loc, name, arguments);
  const Type decimal = getScalarType(loc.getContext(), NotationKind::Decimal);
  if (arguments.size() == 1 && ordersArray(name))
    return orderArray(emitter, loc, name, arguments[0]);
  if (arguments.size() == 1 && llvm::is_contained({"abs", "relu", "sign"}, name) &&
      convertsTo(getLeafType(arguments[0].type), decimal))
    return applyKink(emitter, loc, name, toNumbers(emitter, loc, name, arguments[0]));
  if (arguments.size() == 2 && (name == "argmax" || name == "argmin"))
    return findPositionWithin(emitter, loc, name, arguments[0], arguments[1]);
  if (name == "sign" && arguments.size() == 1)
    fail(loc, "'sign' of a real jumps at 0, so it needs a gap in which it is unspecified: "
              "'sign(x, 0.01)'; integers and decimals need none");
  requireArguments(loc, name, name == "assume" ? 3 : takesTwo(name) ? 2 : 1, arguments.size());
  if (name == "any" || name == "all") {
    if (!arguments[0].isArray())
      fail(loc, "'", name, "' takes an array, not ", spell(arguments[0].type),
           "; for a total, write '", name, "(x over rows)'");
    return joinBits(emitter, loc, toTruths(emitter, loc, name, arguments[0]), name == "any");
  }
  if (name == "div")
    return divide(emitter, loc, arguments[0], arguments[1]);
  if (isRealFunction(name))
    return callRealFunction(emitter, loc, name, arguments);
  if (isNumberBuiltin(name))
    return callNumberBuiltin(emitter, loc, name, arguments);
  if (name == "repeat")
    return repeat(emitter, loc, arguments[0], arguments[1]);
  if (name == "extend")
    return extend(emitter, loc, arguments[0], requireConstant(loc, arguments[1], "a width"));
  if (name == "signed") {
    if (!isBits(arguments[0].type))
      fail(loc, "'signed' takes a bit vector, not ", spell(arguments[0].type));
    return arguments[0].withSign(true);
  }
  if (arguments[0].isInteger())
    fail(loc, "'", name, "' takes a bit vector or an array, not an int");
  if (isa<ScalarType>(arguments[0].type))
    fail(loc, "'", name, "' takes a bit vector or an array, not ", spell(arguments[0].type));
  return name == "len" ? emitter.integer(countItems(arguments[0].type))
                       : reverse(emitter, loc, arguments[0]);
}

void requireArguments(Location loc, StringRef name, size_t due, size_t given) {
  if (due != given)
    fail(loc, "'", name, "' takes ", due, due == 1 ? " argument" : " arguments", ", got ", given);
}

} // namespace ringsmith::circ
