#include "frontend/circ/Emitter.h"

#include "dialects/Circuit/Numbers.h"
#include "frontend/circ/Text.h"
#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/netlist/NumberText.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith::circ {

bool convertsTo(Type from, Type to) {
  if (isa<ArrayType>(from) && isa<ArrayType>(to))
    return countItems(from) == countItems(to) && convertsTo(getItemType(from), getItemType(to));
  if (from.isIndex() && isBits(to))
    return true;
  if (from.isInteger(1))
    from = IndexType::get(from.getContext());
  if (!widensTo(from, to))
    return false;
  using enum NotationKind;
  const NotationKind source = getNotationKind(from);
  const NotationKind target = getNotationKind(to);
  if (source == Decimal && target == Plain)
    return cast<ScalarType>(to).isReal();
  return source == Plain ? target == Plain || target == Decimal
                         : withoutRange(from) == withoutRange(to);
}

/// Whether it is reals whose digits end, such as literals.
static bool isDecimalConstant(Attribute constant) {
  if (auto text = dyn_cast<StringAttr>(constant))
    return countPlaces(parseExact(text.getValue()).value()).has_value();
  return llvm::all_of(cast<ArrayAttr>(constant), isDecimalConstant);
}

bool mayBeDecimal(const Term &term) {
  return term.holdsReals() && term.constant && isDecimalConstant(term.constant);
}

static std::string describeConstant(const APInt &value) {
  const bool isLong = !value.isSignedIntN(33);
  return toString(value, isLong ? 16 : 10, /*Signed=*/true, /*formatAsCLiteral=*/true,
                  /*UpperCase=*/false);
}

static StringRef adviseOnConversion(Type from, Type to) {
  if (isWires(from) && isWires(to))
    return countWires(from) == countWires(to) ? "; regroup the bits with 'as'" : "";
  if (isWires(from) && isNumbers(to))
    return "; a vector's number is 'x as integer'";
  if (isNumbers(from) && isWires(to))
    return "; an integer's bits are 'n as bits<N>'";
  if (getNotationKind(from) == NotationKind::Decimal && getNotationKind(to) == NotationKind::Plain)
    return "; 'div(x, 1)' rounds a decimal down";
  if (getNotationKind(from) == NotationKind::Date)
    return "; two dates differ by an integer";
  if (isNumbers(from) && getNotationKind(to) == NotationKind::Decimal)
    return "; a quotient is a real, and so is an integer times 0.5, but not times '0.5 as decimal'";
  if (isNumbers(from) && getLeafType(to).isIndex())
    return "; an int is known at compile time, so declare this 'integer', 'mod<M>' or 'real'";
  if (auto number = dyn_cast<ScalarType>(getLeafType(from)); number && number.isReal())
    return "; 'div(a, b)' is a whole quotient, and a variable that takes reals is 'var x: real'";
  return "";
}

static Attribute convertNumber(Location loc, Attribute constant, ScalarType type) {
  auto text = dyn_cast<StringAttr>(constant);
  Number value =
      Term{text ? text.getType() : IndexType::get(loc.getContext()), constant, {}}.exact();
  const NumberType declared = toNumberType(type);
  if (type.isModular())
    value = reduce(value.get_num(), declared.modulus());
  if (const Number units = value * toNotation(type).scale();
      type.hasRange() && (units < declared.range.low || units > declared.range.high ||
                          (!type.isReal() && units.get_den() != 1)))
    fail(loc, describe(value), " does not fit ", spell(type));
  return Term::ofNumber(type, value).constant;
}

static Attribute convertConstant(Location loc, Attribute constant, Type type) {
  if (auto elements = dyn_cast<ArrayAttr>(constant)) {
    SmallVector<Attribute> converted;
    for (const Attribute element : elements)
      converted.push_back(convertConstant(loc, element, getItemType(type)));
    return ArrayAttr::get(type.getContext(), converted);
  }
  if (auto number = dyn_cast<ScalarType>(type))
    return convertNumber(loc, constant, number);
  const APInt value = cast<IntegerAttr>(constant).getValue();
  const unsigned width = countWires(type);
  if (value.isNegative() || !value.isIntN(width))
    fail(loc, describeConstant(value), " does not fit ", spell(type));
  return IntegerAttr::get(type, value.zextOrTrunc(width));
}

static void listNumbers(Attribute constant, SmallVectorImpl<Attribute> &numbers) {
  if (auto text = dyn_cast<StringAttr>(constant))
    return numbers.push_back(StringAttr::get(text.getContext(), text.getValue()));
  for (const Attribute element : cast<ArrayAttr>(constant))
    listNumbers(element, numbers);
}

Emitter::Emitter(Location loc)
    : function(func::FuncOp::create(loc, "unnamed", FunctionType::get(loc.getContext(), {}, {}))),
      builder(OpBuilder::atBlockEnd(function->addEntryBlock())) {}

Term Emitter::addParameter(Location loc, Type type) {
  return Term::of(function->front().addArgument(type, loc));
}

Value Emitter::materialize(Location loc, const Term &term) {
  if (!term.constant)
    return term.value;
  const std::pair<Attribute, Attribute> key{term.constant, term.doubt.origin};
  if (const Value known = constants.lookup(key))
    return known;
  const Value value = buildConstant(loc, term);
  lastConstant = value.getDefiningOp();
  constants[key] = value;
  return value;
}

Value Emitter::buildConstant(Location loc, const Term &term) {
  SmallVector<Value> elements;
  if (term.isArray() && !term.isNumbers())
    for (const Attribute element : cast<ArrayAttr>(term.constant))
      elements.push_back(
          materialize(loc, Term{getItemType(term.type), element, {}}.withDoubt(term.doubt)));

  OpBuilder top = OpBuilder::atBlockBegin(&function->front());
  if (lastConstant)
    top.setInsertionPointAfter(lastConstant);
  if (term.isArray() && term.isNumbers()) {
    SmallVector<Attribute> numbers;
    listNumbers(term.constant, numbers);
    return WeightsOp::create(top, loc, term.type, top.getArrayAttr(numbers));
  }
  if (term.isArray())
    return ArrayOp::create(top, loc, term.type, elements);
  if (term.isNumbers())
    return SumOp::create(top, loc, term.type, ValueRange(), top.getArrayAttr({}),
                         top.getStringAttr(cast<StringAttr>(term.constant).getValue()));
  if (!term.isInteger())
    return ConstantOp::create(top, loc, cast<IntegerAttr>(term.constant));
  if (!term.number().isSignedIntN(64))
    fail(loc, describeConstant(term.number()),
         " does not fit 64 bits with its sign, as an int must here; give it a type such as bits<",
         term.number().getActiveBits(), ">");
  auto constant = ConstantOp::create(top, term.doubt ? Location(term.doubt.origin) : loc,
                                     top.getIndexAttr(term.number().getSExtValue()));
  if (term.doubt)
    stateDoubt(constant, term.doubt.cause);
  return constant;
}

Term Emitter::generate(Location loc, int64_t size,
                       const std::function<Term(const Term &)> &element) {
  // The body comes first, as the type is not known before it.
  auto op = GenerateOp::create(builder, loc, getArrayType(loc, size, builder.getI1Type()));
  const OpBuilder::InsertionGuard guard(builder);
  Block *body = builder.createBlock(&op.getRegion(), {}, builder.getIndexType(), loc);
  const Term made = settleText(loc, element(Term::of(body->getArgument(0))));
  requireUnsigned(loc, made, "an array");
  const Value yielded = materialize(loc, made);
  YieldOp::create(builder, loc, yielded);
  op->getResult(0).setType(getArrayType(loc, size, yielded.getType()));
  return Term::of(op.getResult()).withTruth(made.isTruth);
}

Term Emitter::select(Location loc, const Term &condition, const Term &chosen, const Term &other) {
  if (condition.constant)
    return condition.number().isZero() ? other : chosen;
  const Value first = materialize(loc, chosen);
  const Value second = materialize(loc, other);
  auto branch = IfOp::create(builder, loc, chosen.type, condition.value);
  const OpBuilder::InsertionGuard guard(builder);
  builder.createBlock(&branch.getThenRegion());
  YieldOp::create(builder, loc, first);
  builder.createBlock(&branch.getElseRegion());
  YieldOp::create(builder, loc, second);
  return Term::of(branch.getResult(0));
}

Term Emitter::convert(Location loc, const Term &term, Type type) {
  if (term.type == type)
    return term.withSign(false);
  if (term.isText())
    return readText(loc, term, type);
  const bool isLiteral = getNotationKind(type) == NotationKind::Decimal && mayBeDecimal(term);
  if (!convertsTo(isLiteral ? withLeafType(term.type, getLeafType(type)) : term.type, type))
    fail(loc, "expected ", spell(type), ", got ", spell(term.type),
         adviseOnConversion(term.type, type));
  if (term.isWires())
    return convert(loc, toIntegers(loc, term), type);
  if (isNumbers(type) && failed(checkMeant(loc, term.doubt)))
    throw ReadFailure();
  if (term.constant)
    return {type, convertConstant(loc, term.constant, type), {}};
  if (isNumbers(type))
    return create<ConvertOp>(loc, type, term.value);
  if (term.isInteger())
    return create<FromIndexOp>(loc, type, term.value);
  return generate(loc, countItems(type), [&](const Term &position) {
    return convert(loc, create<ExtractOp>(loc, getItemType(term.type), term.value, position.value),
                   getItemType(type));
  });
}

static Attribute toIntegerConstant(Attribute vectors, Type integer, bool isSigned) {
  if (auto bits = dyn_cast<IntegerAttr>(vectors))
    return StringAttr::get(llvm::toString(bits.getValue(), 10, isSigned), integer);
  return ArrayAttr::get(integer.getContext(),
                        llvm::map_to_vector(cast<ArrayAttr>(vectors), [&](Attribute element) {
                          return toIntegerConstant(element, integer, isSigned);
                        }));
}

Term Emitter::toIntegers(Location loc, const Term &vectors) {
  const Type integer = getScalarType(loc.getContext(), ScalarKind::Integer);
  const Type type = withLeafType(vectors.type, integer);
  if (vectors.constant)
    return {type, toIntegerConstant(vectors.constant, integer, vectors.isSigned), {}};
  return create<ToNumberOp>(loc, type, vectors.value, vectors.isSigned);
}

Term Emitter::toVectors(Location loc, const Term &integers, Type vector) {
  return create<ToBitsOp>(loc, withLeafType(integers.type, vector), materialize(loc, integers));
}

Term Emitter::dismissDoubt(Location loc, const Term &term) {
  if (term.constant || !getLeafType(term.type).isIndex())
    return term.withDoubt({});
  if (term.isArray())
    return generate(loc, countItems(term.type), [&](const Term &position) {
      return dismissDoubt(
          loc, create<ExtractOp>(loc, getItemType(term.type), term.value, position.value));
    });
  const Term same = create<IndexOp>(loc, IndexKind::Add, term.value, materialize(loc, integer(0)));
  stateDoubt(same.value.getDefiningOp(), Doubt::Cause::None);
  return same;
}

func::FuncOp Emitter::finish(Location loc, ArrayRef<Term> results, StringRef name,
                             SymbolTable &symbols) {
  SmallVector<Value> values;
  for (const Term &result : results)
    values.push_back(materialize(loc, result));
  func::ReturnOp::create(builder, loc, values);
  func::FuncOp finished = function.release();
  finished.setFunctionType(
      builder.getFunctionType(finished.front().getArgumentTypes(), ValueRange(values).getTypes()));
  finished.setSymName(name);
  finished.setPrivate();
  symbols.insert(finished);
  return finished;
}

} // namespace ringsmith::circ
