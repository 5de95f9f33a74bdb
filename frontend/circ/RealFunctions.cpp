#include "frontend/circ/RealFunctions.h"

#include "dialects/Circuit/Numbers.h"
#include "frontend/circ/NumberOperators.h"
#include "runtime/common/netlist/NumberText.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith::circ {
namespace {

Term applyFunctionToEach(Emitter &emitter, Location loc, FunctionKind kind, const Term &reals,
                         ArrayAttr parameters = nullptr) {
  return mapNumbers(emitter, loc, reals, [&](const Term &real) {
    return emitter.create<FunctionOp>(loc, real.type, kind, emitter.materialize(loc, real),
                                      parameters);
  });
}

Term step(Emitter &emitter, Location loc, const Term &reals, const Term &gap) {
  const Number width = requireExact(loc, toReals(emitter, loc, "a gap", gap), "the gap");
  if (width <= 0)
    fail(loc, "the gap must be above 0, not ", describe(width),
         ": no program can follow a jump of reals exactly; integers and decimals need no gap");
  return applyFunctionToEach(emitter, loc, FunctionKind::Step, reals,
                             emitter.getBuilder().getStrArrayAttr({formatExact(width)}));
}

Term negate(Emitter &emitter, Location loc, const Term &reals) {
  return applyToNumbers(emitter, loc, "-", emitter.integer(0), reals);
}

} // namespace

bool isRealFunction(StringRef name) {
  return llvm::is_contained({"abs", "exp", "relu", "sigmoid", "sign", "sqrt", "tanh"}, name);
}

Term toReals(Emitter &emitter, Location loc, StringRef name, const Term &term) {
  const Type type = withLeafType(term.type, getScalarType(loc.getContext(), ScalarKind::Real));
  if (!convertsTo(term.type, type))
    fail(loc, "'", name, "' takes reals or integers, not ", spell(term.type));
  return emitter.convert(loc, term, type);
}

Term callRealFunction(Emitter &emitter, Location loc, StringRef name, ArrayRef<Term> arguments) {
  const Term first = toReals(emitter, loc, name, arguments.front());
  if (name == "sign") {
    const Term isAbove = step(emitter, loc, first, arguments[1]);
    return applyToNumbers(emitter, loc, "-",
                          applyToNumbers(emitter, loc, "*", isAbove, emitter.integer(2)),
                          emitter.integer(1));
  }
  if (name != "relu" && name != "max" && name != "min")
    return applyFunctionToEach(emitter, loc, symbolizeFunctionKind(name).value(), first);
  const Term second =
      toReals(emitter, loc, name, name == "relu" ? emitter.integer(0) : arguments[1]);
  const auto greater = [&](const Term &lhs, const Term &rhs) {
    return pairNumbers(emitter, loc, name, lhs, rhs, [&](const Term &left, const Term &right) {
      return applyFunction(emitter, loc, left.type, FunctionKind::Max, {left, right});
    });
  };
  if (name != "min")
    return greater(first, second);
  const Term opposite = negate(emitter, loc, first);
  return negate(emitter, loc, greater(opposite, negate(emitter, loc, second)));
}

Term compareReals(Emitter &emitter, Location loc, StringRef symbol, const Term &lhs,
                  const Term &rhs, const Term &gap, bool isTable) {
  if (symbol == "==" || symbol == "!=")
    fail(loc, "reals are never known to be equal; compare 'abs(a - b)' with a bound instead; "
              "integers and decimals need no gap");
  const Term left = toReals(emitter, loc, "within", lhs);
  const Term right = toReals(emitter, loc, "within", rhs);
  // a <= b is the opposite of a > b.
  const bool isReversed = symbol == "<" || symbol == ">=";
  Term value =
      applyToNumbers(emitter, loc, "-", isReversed ? right : left, isReversed ? left : right);
  value = step(emitter, loc, isTable ? markArgument(emitter, loc, value) : value, gap);
  value = isTable ? markTable(emitter, loc, value) : value;
  return symbol.size() == 1 ? value : applyToNumbers(emitter, loc, "-", emitter.integer(1), value);
}

Term markArgument(Emitter &emitter, Location loc, const Term &argument) {
  return applyFunctionToEach(emitter, loc, FunctionKind::Argument,
                             toReals(emitter, loc, "table", argument));
}

Term markTable(Emitter &emitter, Location loc, const Term &result) {
  return applyFunctionToEach(emitter, loc, FunctionKind::Table,
                             toReals(emitter, loc, "table", result));
}

} // namespace ringsmith::circ
