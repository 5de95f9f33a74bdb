#include "frontend/circ/RealFunctions.h"

#include "dialects/Circuit/Numbers.h"
#include "frontend/circ/NumberOperators.h"
#include "frontend/circ/Sequences.h"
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

/// Each end is one number for all of `reals`, or an array with an end for each of its items.
Term assumeRange(Emitter &emitter, Location loc, const Term &reals, const Term &low,
                 const Term &high) {
  if (low.isArray() || high.isArray()) {
    for (const Term &end : {low, high})
      if (end.isArray() && (!reals.isArray() || countItems(end.type) != countItems(reals.type)))
        fail(loc, "'assume' takes one end for all of ", spell(reals.type),
             " or one for each item, not ", spell(end.type));
    SmallVector<Term> items;
    for (int64_t i = 0; i < countItems(reals.type); ++i) {
      const auto itemOf = [&](const Term &term) {
        return term.isArray() ? extractPart(emitter, loc, term, {emitter.integer(i), std::nullopt})
                              : term;
      };
      const Term item = itemOf(reals);
      const Term least = itemOf(low);
      items.push_back(assumeRange(emitter, loc, item, least, itemOf(high)));
    }
    return makeArray(emitter, loc, items);
  }
  const auto read = [&](const Term &end) {
    return requireExact(loc, toReals(emitter, loc, "assume", end), "the end of a range");
  };
  const Interval range{read(low), read(high)};
  if (range.low >= range.high)
    fail(loc, "'assume' takes the lower end first, and then a greater one, but got ",
         describe(range.low), " and ", describe(range.high));
  return applyFunctionToEach(
      emitter, loc, FunctionKind::Check, reals,
      emitter.getBuilder().getStrArrayAttr({formatExact(range.low), formatExact(range.high), "0"}));
}

SmallVector<Term> listItems(Emitter &emitter, Location loc, const Term &array) {
  SmallVector<Term> items;
  for (int64_t i = 0; i < countItems(array.type); ++i)
    items.push_back(extractPart(emitter, loc, array, {emitter.integer(i), std::nullopt}));
  return items;
}

void requireFew(Location loc, StringRef name, const Term &array) {
  // Each element meets every other.
  constexpr int64_t kMostElements = 1 << 10;
  if (countItems(array.type) > kMostElements)
    fail(loc, "'", name, "' takes at most ", kMostElements, " reals, got ", countItems(array.type));
}

/// Along the last axis.
Term softmax(Emitter &emitter, Location loc, const Term &reals) {
  if (!reals.isArray())
    fail(loc, "'softmax' takes an array, not ", spell(reals.type));
  if (isa<ArrayType>(getItemType(reals.type)))
    return emitter.generate(loc, countItems(reals.type), [&](const Term &position) {
      return softmax(emitter, loc, extractPart(emitter, loc, reals, {position, std::nullopt}));
    });
  requireFew(loc, "softmax", reals);
  SmallVector<Term> items = listItems(emitter, loc, reals);
  const auto operands =
      llvm::map_to_vector(items, [&](const Term &item) { return emitter.materialize(loc, item); });
  for (auto [position, item] : llvm::enumerate(items))
    item = emitter.create<FunctionOp>(
        loc, withoutRange(item.type), FunctionKind::Softmax, operands,
        emitter.getBuilder().getStrArrayAttr({std::to_string(position)}));
  return makeArray(emitter, loc, items);
}

Term negate(Emitter &emitter, Location loc, const Term &reals) {
  return applyToNumbers(emitter, loc, "-", emitter.integer(0), reals);
}

} // namespace

bool isRealFunction(StringRef name) {
  return llvm::is_contained({"abs", "assume", "exp", "gelu", "log", "relu", "sigmoid", "sign",
                             "silu", "softmax", "sqrt", "tanh"},
                            name);
}

Term toReals(Emitter &emitter, Location loc, StringRef name, const Term &term) {
  const Type type = withLeafType(term.type, getScalarType(loc.getContext(), ScalarKind::Real));
  if (!convertsTo(term.type, type))
    fail(loc, "'", name, "' takes reals or integers, not ", spell(term.type));
  return emitter.convert(loc, term, type);
}

Term callRealFunction(Emitter &emitter, Location loc, StringRef name, ArrayRef<Term> arguments) {
  const Term first = toReals(emitter, loc, name, arguments.front());
  if (name == "assume")
    return assumeRange(emitter, loc, first, arguments[1], arguments[2]);
  if (name == "softmax")
    return softmax(emitter, loc, first);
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

Term findPositionWithin(Emitter &emitter, Location loc, StringRef name, const Term &array,
                        const Term &gap) {
  if (!array.isArray() || isa<ArrayType>(getItemType(array.type)))
    fail(loc, "'", name, "' takes an array of numbers, not ", spell(array.type));
  requireFew(loc, name, array);
  const SmallVector<Term> items = listItems(emitter, loc, toReals(emitter, loc, name, array));
  // All pairs are compared at once, since a tournament would take a comparison's depth for each
  // round.
  std::vector<SmallVector<Term>> wins(items.size());
  for (size_t i = 0; i < items.size(); ++i)
    for (size_t j = 0; j < i; ++j) {
      wins[i].push_back(
          compareReals(emitter, loc, name == "argmax" ? ">" : "<", items[i], items[j], gap, false));
      wins[j].push_back(applyToNumbers(emitter, loc, "-", emitter.integer(1), wins[i].back()));
    }
  Term position = toReals(emitter, loc, name, emitter.integer(0));
  for (size_t i = 1; i < items.size(); ++i) {
    for (size_t next = 0; next + 1 < wins[i].size(); next += 2)
      wins[i].push_back(applyToNumbers(emitter, loc, "*", wins[i][next], wins[i][next + 1]));
    position = addMultiple(emitter, loc, withoutRange(position.type), position, std::to_string(i),
                           wins[i].back());
  }
  return position;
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
