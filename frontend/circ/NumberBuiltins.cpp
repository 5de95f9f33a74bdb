#include "frontend/circ/NumberBuiltins.h"

#include "dialects/Circuit/Numbers.h"
#include "frontend/circ/ExactOperators.h"
#include "frontend/circ/NumberOperators.h"
#include "frontend/circ/Operators.h"
#include "frontend/circ/RealFunctions.h"
#include "frontend/circ/Sequences.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith::circ {
namespace {

Term toAddends(Emitter &emitter, Location loc, StringRef name, const Term &term) {
  if (term.holds(NotationKind::Date) || term.holds(NotationKind::Enum))
    fail(loc, "'", name, "' does not apply to ", spell(term.type));
  const Term numbers =
      term.isWires() ? emitter.toIntegers(loc, term) : toNumbers(emitter, loc, name, term);
  return name == "mean" ? toReals(emitter, loc, name, numbers) : numbers;
}

/// `name` is `min`, `max`, `argmin` or `argmax`.
Term findInRows(Emitter &emitter, Location loc, StringRef name, const Term &value) {
  const Term numbers =
      value.isWires() ? emitter.toIntegers(loc, value) : toNumbers(emitter, loc, name, value);
  if (cast<ScalarType>(getLeafType(numbers.type)).getKind() != ScalarKind::Integer)
    fail(loc, "'", name, "' over the rows is exact, and does not apply to ", spell(value.type),
         numbers.holdsReals() ? "; declare the column a decimal" : "");
  const Type integer = getScalarType(loc.getContext(), ScalarKind::Integer);
  const auto turn = [&](const Term &number) {
    return name.ends_with("min") ? opposite(emitter, loc, number) : number;
  };
  const Term found = mapNumbers(emitter, loc, numbers, [&](const Term &number) {
    const Value operand = emitter.materialize(loc, turn(number));
    return name.starts_with("arg")
               ? emitter.create<RowArgMaxOp>(loc, integer, operand)
               : turn(emitter.create<RowMaxOp>(loc, withoutRange(number.type), operand));
  });
  if (!value.isWires() || name.starts_with("arg"))
    return found;
  const Type vector = getLeafType(value.type);
  const Term modulus = Term::ofInteger(loc.getContext(), Integer(Integer(1) << countWires(vector)));
  return emitter
      .toVectors(loc, value.isSigned ? applyBinary(emitter, loc, "%", found, modulus) : found,
                 vector)
      .withSign(value.isSigned);
}

bool isVector(const Term &term) {
  return term.isArray() && !isa<ArrayType>(getItemType(term.type));
}

Term sum(Emitter &emitter, Location loc, StringRef name, const Term &array) {
  if (!array.isArray())
    fail(loc, "'", name, "' takes an array, not ", spell(array.type), "; for a total, write '",
         name, "(x over rows)'");
  return addUp(emitter, loc, countItems(array.type), [&](const Term &position) {
    return extractPart(emitter, loc, array, {position, std::nullopt});
  });
}

Term dot(Emitter &emitter, Location loc, const Term &lhs, const Term &rhs) {
  if (!isVector(lhs) || !isVector(rhs) || countItems(lhs.type) != countItems(rhs.type))
    fail(loc, "'dot' takes two vectors of one length, but got ", spell(lhs.type), " and ",
         spell(rhs.type));
  getCommonScalar(loc, "dot", lhs.type, rhs.type); // So that an error names the call.
  return applyToNumbers(emitter, loc, "@", lhs, rhs);
}

Term transpose(Emitter &emitter, Location loc, const Term &matrix) {
  if (!matrix.isArray() || isVector(matrix))
    fail(loc, "'transpose' takes an array of arrays, not ", spell(matrix.type));
  return emitter.generate(loc, countItems(getItemType(matrix.type)), [&](const Term &column) {
    return emitter.generate(loc, countItems(matrix.type), [&](const Term &row) {
      return extractPart(emitter, loc, extractPart(emitter, loc, matrix, {row, std::nullopt}),
                         {column, std::nullopt});
    });
  });
}

} // namespace

bool isNumberBuiltin(StringRef name) {
  return llvm::is_contained({"dot", "mean", "sum", "transpose"}, name);
}

Term callNumberBuiltin(Emitter &emitter, Location loc, StringRef name, ArrayRef<Term> arguments) {
  const Term &first = arguments.front();
  if (name == "dot")
    return dot(emitter, loc, first, arguments[1]);
  if (name == "transpose")
    return transpose(emitter, loc, first);
  if (name == "sum")
    return sum(emitter, loc, name, toAddends(emitter, loc, name, first));
  const Term reals = toAddends(emitter, loc, name, first);
  const Term total = sum(emitter, loc, name, reals);
  return applyToNumbers(emitter, loc, "/", total, emitter.integer(countItems(reals.type)));
}

Term aggregate(Emitter &emitter, Location loc, StringRef name, const Term &value) {
  if (name == "any" || name == "all")
    return findInRows(emitter, loc, name == "any" ? "max" : "min",
                      toTruths(emitter, loc, name, value).withSign(false))
        .withTruth(true);
  if (llvm::is_contained({"min", "max", "argmin", "argmax"}, name))
    return findInRows(emitter, loc, name, value);
  if (name != "sum" && name != "mean")
    fail(loc, "only sum, mean, min, max, argmin, argmax, any and all run over the rows, not '",
         name, "'");
  const Term numbers = toAddends(emitter, loc, name, value);
  return mapNumbers(emitter, loc, numbers, [&](const Term &number) {
    const Type type = withoutRange(number.type);
    const Value operand = emitter.materialize(loc, number);
    return name == "sum" ? emitter.create<RowSumOp>(loc, type, operand)
                         : emitter.create<RowMeanOp>(loc, type, operand);
  });
}

Term countRows(Emitter &emitter, Location loc) {
  return emitter.create<RowCountOp>(loc, getScalarType(loc.getContext(), ScalarKind::Integer));
}

} // namespace ringsmith::circ
