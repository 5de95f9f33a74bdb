#include "frontend/circ/Sequences.h"

#include "frontend/circ/Arithmetic.h"
#include "frontend/circ/ExactOperators.h"
#include "frontend/circ/NumberOperators.h"
#include "frontend/circ/Operators.h"
#include "frontend/circ/Text.h"

#include "mlir/IR/AffineExpr.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith::circ {
namespace {

/// Restates integers as affine expressions, in which whatever is not affine is a symbol.
class AffineReader {
public:
  AffineExpr read(Value value) {
    const std::optional<int64_t> constant = getConstantIndex(value);
    if (constant && llvm::isInt<32>(*constant))
      return getAffineConstantExpr(*constant, value.getContext());
    auto op = value.getDefiningOp<IndexOp>();
    if (const AffineExpr expression = op && ++steps < kMaxSteps ? readOperation(op) : AffineExpr())
      return expression;
    const unsigned symbol = symbols.try_emplace(value, symbols.size()).first->second;
    return getAffineSymbolExpr(symbol, value.getContext());
  }

  [[nodiscard]] AffineExpr simplify(AffineExpr expression) const {
    return simplifyAffineExpr(expression, 0, symbols.size());
  }

private:
  static constexpr unsigned kMaxSteps = 256;

  AffineExpr readOperation(IndexOp op) {
    const AffineExpr lhs = read(op.getLhs());
    const AffineExpr rhs = read(op.getRhs());
    auto factor = dyn_cast<AffineConstantExpr>(rhs);
    const bool isPositive = factor && factor.getValue() > 0;
    switch (op.getKind()) {
    case IndexKind::Add:
      return lhs + rhs;
    case IndexKind::Sub:
      return lhs - rhs;
    case IndexKind::Mul:
      return factor || isa<AffineConstantExpr>(lhs) ? lhs * rhs : AffineExpr();
    case IndexKind::Div:
      return isPositive ? lhs.floorDiv(rhs) : AffineExpr();
    case IndexKind::Mod:
      return isPositive ? lhs % rhs : AffineExpr();
    default:
      return {};
    }
  }

  DenseMap<Value, unsigned> symbols;
  unsigned steps = 0;
};

Term lookUp(Emitter &emitter, Location loc, const Term &table, const Term &input) {
  const Type entry = getItemType(table.type);
  const int64_t entries = countItems(table.type);
  if (countWires(input.type) > kMaxTableInputs) // Such a table is no tree of gates.
    return pickItem(emitter, loc, table, input.withSign(false));
  const auto values = DenseElementsAttr::get(RankedTensorType::get({entries}, entry),
                                             cast<ArrayAttr>(table.constant).getValue());
  return emitter.create<LookupOp>(loc, entry, emitter.materialize(loc, input),
                                  cast<DenseIntElementsAttr>(values));
}

/// The item at an index that is a bit vector, by a tree of choices unless it is in a table.
Term selectItem(Emitter &emitter, Location loc, const Term &sequence, const Term &index) {
  if (!sequence.isWires())
    return pickItem(emitter, loc, sequence, index);
  const int64_t bits = countWires(index.type);
  const int64_t items = countItems(sequence.type);
  if (const int64_t fitting = llvm::Log2_64(items); bits > fitting)
    fail(loc, "an index of ", spell(index.type), " may be out of range, as ", spell(sequence.type),
         " has ", items, " items; pad it to 2^", bits,
         fitting == 0
             ? ""
             : ", or keep the index's low bits, as in 'i[0.." + std::to_string(fitting) + "]'");
  const auto slice = [&](const Term &from, int64_t first, int64_t count) {
    return extractPart(emitter, loc, from, {emitter.integer(first), count});
  };
  Term rest = slice(sequence, 0, int64_t{1} << bits);
  if (rest.constant && rest.isArray() && isBits(getItemType(rest.type)))
    return lookUp(emitter, loc, rest, index);
  if (index.isSigned)
    fail(loc, "an index is unsigned; write 'as ", spell(index.type), "'");
  for (int64_t bit = bits; bit-- > 0;) {
    const int64_t half = int64_t{1} << bit;
    const Term isUpper = slice(index, bit, 1);
    const Term upper = slice(rest, half, half);
    rest = choose(emitter, loc, isUpper, upper, slice(rest, 0, half));
  }
  return extractPart(emitter, loc, rest, {emitter.integer(0), std::nullopt});
}

Term extractConstant(const Term &sequence, Type part, int64_t offset) {
  if (!sequence.isArray())
    return {
        part, IntegerAttr::get(part, sequence.number().extractBits(countWires(part), offset)), {}};
  const ArrayRef<Attribute> elements = cast<ArrayAttr>(sequence.constant).getValue();
  if (part == getItemType(sequence.type))
    return {part, elements[offset], {}};
  return {part, ArrayAttr::get(part.getContext(), elements.slice(offset, countItems(part))), {}};
}

Type getElementType(Location loc, ArrayRef<Term> elements) {
  const auto isNumber = [](const Term &term) { return term.isNumbers() && !term.isText(); };
  const bool hasNumbers = llvm::any_of(elements, isNumber);
  const bool hasDecimals =
      llvm::any_of(elements, [](const Term &term) { return term.holds(NotationKind::Decimal); });
  Type element;
  for (const Term &term : elements) {
    if (term.isWires() && !(hasNumbers && term.holdsBits()))
      return term.type;
    if (term.isText() || (hasDecimals && mayBeDecimal(term)))
      continue;
    element = element && term.type != element && hasNumbers
                  ? withLeafType(element, getCommonScalar(loc, "[]", element, term.type))
              : element ? element
                        : term.type;
  }
  return element ? element : elements.front().type;
}

} // namespace

Term makeArray(Emitter &emitter, Location loc, ArrayRef<Term> elements) {
  const Type element = getElementType(loc, elements);
  const Type type = getArrayType(loc, std::ssize(elements), element);
  SmallVector<Term> converted;
  Doubt doubt;
  for (const Term &term : elements) {
    requireUnsigned(loc, term, "an array");
    converted.push_back(emitter.convert(loc, term, element));
    doubt = doubt ? doubt : converted.back().doubt;
  }

  const auto getConstant = [](const Term &term) { return term.constant; };
  if (llvm::all_of(converted, getConstant))
    return Term{
        type, ArrayAttr::get(loc.getContext(), llvm::map_to_vector(converted, getConstant)), {}}
        .withDoubt(doubt);
  SmallVector<Value> values;
  for (const Term &term : converted)
    values.push_back(emitter.materialize(loc, term));
  return emitter.create<ArrayOp>(loc, type, values)
      .withTruth(isWires(type) && llvm::any_of(elements, std::mem_fn(&Term::isTruth)));
}

Term extractPart(Emitter &emitter, Location loc, const Term &sequence, const Selector &selector) {
  if (sequence.isText() &&
      !(sequence.isArray() && selector.offset.isInteger() && selector.offset.constant))
    return extractPart(emitter, loc, settleText(loc, sequence), selector);
  if (sequence.isInteger())
    fail(loc, "an int has no bits to index; state its width with 'as'");
  if (isa<ScalarType>(sequence.type))
    fail(loc, "only arrays and bit vectors can be indexed, not ", spell(sequence.type));
  if (isBits(selector.offset.type))
    return selectItem(emitter, loc, sequence, selector.offset);
  if (selector.offset.isNumbers())
    return pickItem(emitter, loc, sequence, selector.offset);
  requireInteger(loc, selector.offset, "an index");
  const int64_t count = selector.sliceLength.value_or(1);
  if (count > countItems(sequence.type))
    fail(loc, "a slice of ", count, " is longer than ", spell(sequence.type));
  const Type part =
      selector.sliceLength ? withItems(sequence.type, count) : getItemType(sequence.type);

  if (selector.offset.constant) {
    const int64_t offset = requireConstant(loc, selector.offset, "this index");
    if (failed(checkBounds(loc, sequence.type, offset, count)))
      throw ReadFailure();
    if (sequence.constant)
      return extractConstant(sequence, part, offset).withDoubt(sequence.doubt);
  }
  const Value source = emitter.materialize(loc, sequence);
  return emitter.create<ExtractOp>(loc, part, source, emitter.materialize(loc, selector.offset))
      .withTruth(sequence.isTruth);
}

Term replacePart(Emitter &emitter, Location loc, const Term &sequence, const Selector &selector,
                 const Term &part) {
  if (!sequence.isWires() && !sequence.isNumbers())
    fail(loc, "an array of int can only be assigned as a whole");
  requireInteger(loc, selector.offset, "the index of an assignment");
  const Value source = emitter.materialize(loc, sequence);
  const Value offset = emitter.materialize(loc, selector.offset);
  return emitter.create<InsertOp>(loc, emitter.materialize(loc, part), source, offset);
}

int64_t measureRange(Emitter &emitter, Location loc, const Term &lower, const Term &upper) {
  Term length = applyBinary(emitter, loc, "-", upper, lower);
  if (!length.constant) {
    AffineReader reader;
    const AffineExpr difference = reader.read(length.value);
    if (auto constant = dyn_cast<AffineConstantExpr>(reader.simplify(difference)))
      length = emitter.integer(constant.getValue());
  }
  const int64_t count = requireConstant(loc, length, "the length of this range");
  if (count < 1)
    fail(loc, "this range is empty: 'a..b' runs from a up to b - 1");
  return count;
}

} // namespace ringsmith::circ
