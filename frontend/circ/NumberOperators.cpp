#include "frontend/circ/NumberOperators.h"

#include "dialects/Circuit/IndexArithmetic.h"
#include "dialects/Circuit/Numbers.h"
#include "frontend/circ/ExactOperators.h"
#include "frontend/circ/Sequences.h"
#include "frontend/circ/Tensors.h"
#include "frontend/circ/Text.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith::circ {
namespace {

/// A single value stands for itself at every position.
Term itemOf(Emitter &emitter, Location loc, const Term &term, const Term &position) {
  return term.isArray() ? extractPart(emitter, loc, term, {position, std::nullopt}) : term;
}

/// Ints become numbers. The operations take any number that widens as it is.
Term asOperand(Emitter &emitter, Location loc, const Term &term, Type scalar) {
  return term.isNumbers() ? term : emitter.convert(loc, term, withLeafType(term.type, scalar));
}

size_t countBits(const Number &value) {
  return std::max(mpz_sizeinbase(value.get_num_mpz_t(), 2),
                  mpz_sizeinbase(value.get_den_mpz_t(), 2));
}

/// Constants are folded here, so that types can use them. What is too large for that, or has no
/// value, is left to the passes.
std::optional<Number> foldConstants(StringRef symbol, const Number &lhs, const Number &rhs,
                                    ScalarType type) {
  if (countBits(lhs) + countBits(rhs) > kMaxIntegerBits)
    return std::nullopt;
  if (symbol == "+")
    return Number(lhs + rhs);
  if (symbol == "-")
    return Number(lhs - rhs);
  if (symbol == "*")
    return Number(lhs * rhs);
  if (symbol == "/")
    return type.isReal() && rhs != 0 ? std::optional<Number>(lhs / rhs) : std::nullopt;
  if (abs(rhs) * countBits(lhs) > kMaxIntegerBits || (rhs < 0 && (!type.isReal() || lhs == 0)))
    return std::nullopt;
  Number power;
  const unsigned long exponent = rhs.get_num().get_ui(); // It ignores the sign.
  mpz_pow_ui(power.get_num_mpz_t(), lhs.get_num_mpz_t(), exponent);
  mpz_pow_ui(power.get_den_mpz_t(), lhs.get_den_mpz_t(), exponent);
  return rhs < 0 ? Number(1 / power) : power;
}

Term applyToScalars(Emitter &emitter, Location loc, StringRef symbol, const Term &lhs,
                    const Term &rhs, ScalarType type) {
  if (lhs.constant && rhs.constant)
    if (const std::optional<Number> value = foldConstants(symbol, lhs.exact(), rhs.exact(), type)) {
      const Type unreduced =
          type.isModular() ? getScalarType(loc.getContext(), ScalarKind::Integer) : type;
      return emitter.convert(loc, Term::ofNumber(unreduced, *value), type);
    }
  const Value left = emitter.materialize(loc, lhs);
  Value right = emitter.materialize(loc, rhs);
  if (symbol == "**")
    return emitter.create<PowerOp>(loc, type, left, right);
  if (symbol == "/")
    right = emitter.create<FunctionOp>(loc, type, FunctionKind::Reciprocal, right).value;
  if (symbol == "*" || symbol == "/")
    return emitter.create<ProductOp>(loc, type, left, right);
  return addMultiple(emitter, loc, type, lhs, symbol == "+" ? "1" : "-1", rhs);
}

using PairFunction = std::function<Term(const Term &, const Term &)>;

Term mapPairs(Emitter &emitter, Location loc, const Term &lhs, const Term &rhs,
              const PairFunction &combine) {
  if (!lhs.isArray() && !rhs.isArray())
    return combine(lhs, rhs);
  const int64_t size = countItems((lhs.isArray() ? lhs : rhs).type);
  return emitter.generate(loc, size, [&](const Term &position) {
    const Term left = itemOf(emitter, loc, lhs, position);
    return mapPairs(emitter, loc, left, itemOf(emitter, loc, rhs, position), combine);
  });
}

Term applyToEach(Emitter &emitter, Location loc, StringRef symbol, const Term &lhs, const Term &rhs,
                 ScalarType type) {
  return mapPairs(emitter, loc, lhs, rhs, [&](const Term &left, const Term &right) {
    return applyToScalars(emitter, loc, symbol, left, right, type);
  });
}

Term multiplyMatrices(Emitter &emitter, Location loc, const Term &lhs, const Term &rhs,
                      ScalarType type) {
  if (isa<ArrayType>(getItemType(lhs.type))) // Refuses a result of too many numbers.
    getArrayType(loc, countItems(lhs.type), getItemType(rhs.type));
  const Value left = emitter.materialize(loc, lhs);
  return emitter.create<MatMulOp>(loc, MatMulOp::resultType(lhs.type, rhs.type, type).value(), left,
                                  emitter.materialize(loc, rhs));
}

void checkShapes(Location loc, StringRef symbol, Type lhs, Type rhs) {
  const SmallVector<int64_t> left = getShape(lhs);
  const SmallVector<int64_t> right = getShape(rhs);
  const auto isVectorOrMatrix = [](ArrayRef<int64_t> shape) {
    return shape.size() == 1 || shape.size() == 2;
  };
  if (symbol == "@" &&
      (!isVectorOrMatrix(left) || !isVectorOrMatrix(right) || left.back() != right.front()))
    fail(loc,
         "'@' takes vectors or matrices, where the last size of the left is the first size of "
         "the right, but got ",
         spell(lhs), " and ", spell(rhs));
  if (symbol != "@" && !left.empty() && !right.empty() && left != right)
    fail(loc, "'", symbol, "' pairs arrays of one shape, or an array and a number, but got ",
         spell(lhs), " and ", spell(rhs));
}

/// Days may be added to a date or taken from it, and two dates differ by an integer.
Term applyToDates(Emitter &emitter, Location loc, StringRef symbol, const Term &lhs,
                  const Term &rhs) {
  const ScalarType integer = getScalarType(loc.getContext(), ScalarKind::Integer);
  const auto isDays = [&](const Term &term) { return convertsTo(getLeafType(term.type), integer); };
  const bool areDates = lhs.holds(NotationKind::Date) && rhs.holds(NotationKind::Date);
  if (symbol == "-" ? !areDates && !isDays(rhs) : symbol != "+" || (!isDays(lhs) && !isDays(rhs)))
    fail(loc, "'", symbol, "' does not apply to ", spell(lhs.type), " and ", spell(rhs.type),
         "; add days to a date, or subtract two dates");
  checkShapes(loc, symbol, lhs.type, rhs.type);
  const Term left = asOperand(emitter, loc, lhs, integer);
  return applyToEach(emitter, loc, symbol, left, asOperand(emitter, loc, rhs, integer),
                     areDates ? integer : getScalarType(loc.getContext(), NotationKind::Date));
}

} // namespace

ScalarType getCommonScalar(Location loc, StringRef what, Type lhs, Type rhs) {
  const auto getScalar = [&](Type type) {
    const Type leaf = getLeafType(type);
    return leaf.isIndex() || leaf.isInteger(1)
               ? getScalarType(loc.getContext(), ScalarKind::Integer)
               : dyn_cast<ScalarType>(withoutRange(leaf));
  };
  const ScalarType left = getScalar(lhs);
  const ScalarType right = getScalar(rhs);
  if (!left || !right)
    fail(loc, "'", what, "' cannot mix ", spell(lhs), " and ", spell(rhs),
         "; a vector's number is 'x as integer', and an integer's bits are 'n as bits<N>'");
  if (!convertsTo(left, right) && !convertsTo(right, left))
    fail(loc, "'", what, "' cannot mix ", spell(left), " and ", spell(right));
  return convertsTo(left, right) ? right : left;
}

std::pair<Term, Term> meetNumbers(Emitter &emitter, Location loc, const Term &lhs,
                                  const Term &rhs) {
  const auto meet = [&](const Term &term, const Term &other) {
    if (term.holdsBits())
      return emitter.toIntegers(loc, term);
    if (other.holds(NotationKind::Decimal) && mayBeDecimal(term))
      return emitter.convert(loc, term,
                             withLeafType(term.type, withoutRange(getLeafType(other.type))));
    return meetText(loc, term, other.type);
  };
  const Term left = meet(lhs, rhs);
  return {left, meet(rhs, lhs)};
}

Term toNumbers(Emitter &emitter, Location loc, StringRef name, const Term &term) {
  if (term.isWires() && !term.holdsBits())
    fail(loc, "'", name, "' takes numbers, not ", spell(term.type),
         "; a vector's number is 'x as integer'");
  return asOperand(emitter, loc, term, getScalarType(loc.getContext(), ScalarKind::Integer));
}

Term addMultiple(Emitter &emitter, Location loc, Type type, const Term &lhs, StringRef factor,
                 const Term &rhs) {
  const Value left = emitter.materialize(loc, lhs);
  const Value right = emitter.materialize(loc, rhs);
  OpBuilder &builder = emitter.getBuilder();
  return emitter.create<SumOp>(loc, type, ValueRange{left, right},
                               builder.getStrArrayAttr({"1", factor}), builder.getStringAttr("0"));
}

Term opposite(Emitter &emitter, Location loc, const Term &number) {
  const Value value = emitter.materialize(loc, number);
  OpBuilder &builder = emitter.getBuilder();
  return emitter.create<SumOp>(loc, withoutRange(number.type), value,
                               builder.getStrArrayAttr({"-1"}), builder.getStringAttr("0"));
}

Term applyFunction(Emitter &emitter, Location loc, Type type, FunctionKind kind,
                   ArrayRef<Term> operands) {
  SmallVector<Value> values;
  for (const Term &operand : operands)
    values.push_back(emitter.materialize(loc, operand));
  return emitter.create<FunctionOp>(loc, type, kind, values, nullptr);
}

Term applyToNumbers(Emitter &emitter, Location loc, StringRef symbol, const Term &first,
                    const Term &second) {
  const auto [lhs, rhs] = meetNumbers(emitter, loc, first, second);
  if (isComparison(symbol))
    return compareNumbers(emitter, loc, symbol, lhs, rhs);
  if (symbol == "%")
    return divideExactly(emitter, loc, symbol, lhs, rhs);
  if (lhs.holds(NotationKind::Date) || rhs.holds(NotationKind::Date))
    return applyToDates(emitter, loc, symbol, lhs, rhs);
  if (!llvm::is_contained({"+", "-", "*", "/", "**", "@"}, symbol) ||
      lhs.holds(NotationKind::Enum) || rhs.holds(NotationKind::Enum))
    fail(loc, "'", symbol, "' does not apply to ", spell(first.type), " and ", spell(second.type),
         symbol == "^" ? "; a power is written 'x ** 2'"
         : symbol == "&" || symbol == "|"
             ? "; write 'n as bits<N>' for an integer's bits, and put each comparison in "
               "parentheses, as in '(a < b) & (c != 0)'"
             : "");
  if (symbol == "**")
    requireInteger(loc, rhs, "an exponent");
  ScalarType type = getCommonScalar(loc, symbol, lhs.type, rhs.type);
  if (symbol == "/" && !type.isModular())
    type = getScalarType(loc.getContext(), ScalarKind::Real);
  checkShapes(loc, symbol, lhs.type, rhs.type);
  if (symbol == "**" && failed(checkMeant(loc, rhs.doubt, /*isExponent=*/true)))
    throw ReadFailure();
  const Term left = asOperand(emitter, loc, lhs, type);
  const Term right = symbol == "**" ? rhs : asOperand(emitter, loc, rhs, type);
  return symbol == "@" ? multiplyMatrices(emitter, loc, left, right, type)
                       : applyToEach(emitter, loc, symbol, left, right, type);
}

Term mapNumbers(Emitter &emitter, Location loc, const Term &numbers,
                const std::function<Term(const Term &)> &transform) {
  if (!numbers.isArray())
    return transform(numbers);
  return emitter.generate(loc, countItems(numbers.type), [&](const Term &position) {
    return mapNumbers(emitter, loc, itemOf(emitter, loc, numbers, position), transform);
  });
}

Term pairNumbers(Emitter &emitter, Location loc, StringRef name, const Term &lhs, const Term &rhs,
                 const PairFunction &combine) {
  checkShapes(loc, name, lhs.type, rhs.type);
  return mapPairs(emitter, loc, lhs, rhs, combine);
}

Term addUp(Emitter &emitter, Location loc, int64_t count,
           const std::function<Term(const Term &)> &addend) {
  const Term first = addend(emitter.integer(0));
  const Type type = withoutRange(first.type);
  const Value initial = emitter.materialize(loc, emitter.convert(loc, first, type));
  const Value lower = emitter.materialize(loc, emitter.integer(1));
  OpBuilder &builder = emitter.getBuilder();
  auto loop = ForOp::create(builder, loc, type, lower,
                            emitter.materialize(loc, emitter.integer(count)), initial);
  const OpBuilder::InsertionGuard guard(builder);
  Block *body =
      builder.createBlock(&loop.getRegion(), {}, {builder.getIndexType(), type}, {loc, loc});
  const Term total = applyToNumbers(emitter, loc, "+", Term::of(body->getArgument(1)),
                                    addend(Term::of(body->getArgument(0))));
  YieldOp::create(builder, loc, total.value);
  return Term::of(loop.getResult(0));
}

} // namespace ringsmith::circ
