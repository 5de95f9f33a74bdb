#include "frontend/circ/Builtins.h"

#include "frontend/circ/Arithmetic.h"
#include "frontend/circ/NumberBuiltins.h"
#include "frontend/circ/Operators.h"
#include "frontend/circ/Ordering.h"
#include "frontend/circ/RealFunctions.h"
#include "frontend/circ/Sequences.h"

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
  return llvm::is_contained({"dot", "extend", "max", "min", "repeat", "sign"}, name);
}

bool isBuiltin(StringRef name) {
  return takesTwo(name) ||
         llvm::is_contained({"len", "reverse", "signed", "sort", "table"}, name) ||
         isNumberBuiltin(name) || isRealFunction(name);
}

Term callBuiltin(Emitter &emitter, Location loc, StringRef name, ArrayRef<Term> arguments) {
  if (name == "sign" && arguments.size() == 1)
    fail(loc, "'sign' jumps at 0, so it needs a gap in which it is unspecified: 'sign(x, 0.01)'");
  const bool isExtreme = name == "min" || name == "max";
  if ((isExtreme || name == "sort") && arguments.size() == 1)
    return orderArray(emitter, loc, name, arguments[0]);
  requireArguments(loc, name, takesTwo(name) ? 2 : 1, arguments.size());
  if (isRealFunction(name) || (isExtreme && llvm::any_of(arguments, std::mem_fn(&Term::isNumbers))))
    return callRealFunction(emitter, loc, name, arguments);
  if (isNumberBuiltin(name))
    return callNumberBuiltin(emitter, loc, name, arguments);
  if (name == "repeat")
    return repeat(emitter, loc, arguments[0], arguments[1]);
  if (name == "extend")
    return extend(emitter, loc, arguments[0], requireConstant(loc, arguments[1], "a width"));
  if (isExtreme) {
    if (!arguments[0].isInteger() || !arguments[1].isInteger())
      unify(emitter, loc, name, arguments[0], arguments[1]); // So that an error names the call.
    const Term isLess = applyBinary(emitter, loc, "<", arguments[0], arguments[1]);
    return choose(emitter, loc, isLess, arguments[name == "min" ? 0 : 1],
                  arguments[name == "min" ? 1 : 0]);
  }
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
