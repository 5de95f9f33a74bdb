#include "frontend/circ/ElementRanges.h"

#include "dialects/Circuit/Numbers.h"
#include "runtime/common/netlist/NumberText.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith::circ {

SmallVector<Type> lowerElementRanges(ExpressionLowering &expressions, Emitter &emitter,
                                     const ast::Expr &type) {
  if (type.kind != ast::Expr::Kind::ArrayType || type.operands.size() != 2)
    return {};
  const ast::Expr &element = type.operands[0];
  if (element.kind != ast::Expr::Kind::RealType || element.operands.empty())
    return {};
  const std::array ends{expressions.lower(element.operands[0]),
                        expressions.lower(element.operands[1])};
  if (llvm::none_of(ends, std::mem_fn(&Term::isArray)))
    return {};

  const Location loc = expressions.locate(element.place);
  const int64_t size = requireConstant(expressions.locate(type.operands[1].place),
                                       expressions.lower(type.operands[1]), "the size of an array");
  const Type real = getScalarType(loc.getContext(), ScalarKind::Real);
  std::array<SmallVector<Number>, 2> values;
  for (const auto [written, end, own] : llvm::zip_equal(element.operands, ends, values)) {
    const Location place = expressions.locate(written.place);
    if (end.isArray() && countItems(end.type) != size)
      fail(place, "this array has ", countItems(end.type), " ends, but the input has ", size,
           " elements");
    for (int64_t index = 0; index < size; ++index) {
      const Term item =
          end.isArray() ? extractPart(emitter, place, end, {emitter.integer(index), std::nullopt})
                        : end;
      own.push_back(requireExact(place, emitter.convert(place, item, real), "this bound"));
    }
  }
  SmallVector<Type> types;
  for (const auto [index, low, high] : llvm::enumerate(values[0], values[1])) {
    if (low > high)
      fail(loc, "the range of element ", index, ", ", describe(low), " to ", describe(high),
           ", is empty: the least value comes first");
    types.push_back(toScalarType(loc.getContext(), {NumberType::Kind::Real, {low, high}, 0}));
  }
  return types;
}

Type joinElementRanges(Location loc, ArrayRef<Type> elements) {
  NumberType hull = toNumberType(cast<ScalarType>(elements.front()));
  for (const Type element : elements) {
    const Interval own = toNumberType(cast<ScalarType>(element)).range;
    hull.range = {std::min(hull.range.low, own.low), std::max(hull.range.high, own.high)};
  }
  return getArrayType(loc, std::ssize(elements), toScalarType(loc.getContext(), hull));
}

} // namespace ringsmith::circ
