#include "frontend/circ/Term.h"

#include "dialects/Circuit/Numbers.h"
#include "frontend/Source.h"
#include "runtime/common/netlist/NumberText.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith::circ {

constexpr unsigned kMaxDimensions = 16;

Term Term::ofInteger(MLIRContext *context, const APInt &value) {
  const unsigned width = value.getSignificantBits();
  const Type storage = IntegerType::get(context, width, IntegerType::Signed);
  return {IndexType::get(context), IntegerAttr::get(storage, value.trunc(width)), {}};
}

Term Term::ofInteger(MLIRContext *context, int64_t value) {
  return ofInteger(context, APInt(64, value, /*isSigned=*/true));
}

Term Term::ofInteger(MLIRContext *context, const Integer &value) {
  const std::string digits = value.get_str(16);
  return ofInteger(context, APInt(4 * digits.size() + 1, digits, 16));
}

Term Term::ofNumber(Type type, const Number &value) {
  return {type, StringAttr::get(formatExact(value), type), {}};
}

bool Term::holdsReals() const {
  const auto number = dyn_cast<ScalarType>(getLeafType(type));
  return number && number.isReal();
}

bool Term::holds(NotationKind notation) const { return getNotationKind(type) == notation; }

Number Term::exact() const {
  if (isInteger())
    return Integer(llvm::toString(number(), 16, /*Signed=*/true), 16);
  return parseExact(cast<StringAttr>(constant).getValue()).value();
}

std::string spell(Type type) {
  std::string sizes;
  for (; isa<ArrayType>(type); type = getItemType(type))
    sizes += "[" + std::to_string(countItems(type)) + "]";
  if (type.isIndex())
    return "int" + sizes;
  if (auto number = dyn_cast<ScalarType>(type)) {
    if (number.hasRange())
      return describe(toNumberType(number), toNotation(number)) + sizes;
    if (number.getNotation())
      return stringifyNotationKind(getNotationKind(number)).str() + sizes;
    return (number.isReal() ? "real" : "integer") + sizes;
  }
  const int64_t width = countWires(type);
  return (width == 1 ? "bit" : "bits<" + std::to_string(width) + ">") + sizes;
}

Type getBitsType(Location loc, int64_t width) {
  if (width < 1 || width > kMaxWires)
    fail(loc, "a bit vector has 1 to ", kMaxWires, " bits, not ", width);
  return IntegerType::get(loc.getContext(), width);
}

Type getArrayType(Location loc, int64_t size, Type element) {
  const int64_t most = kMaxWires / countWires(element);
  if (size < 1 || size > most)
    fail(loc, "an array of ", spell(element), " has 1 to ", most, " elements, not ", size);
  unsigned dimensions = 1;
  for (Type inner = element; isa<ArrayType>(inner); inner = getItemType(inner))
    ++dimensions;
  if (dimensions > kMaxDimensions)
    fail(loc, "an array has at most ", kMaxDimensions, " dimensions");
  return ArrayType::get(loc.getContext(), size, element);
}

void requireUnsigned(Location loc, const Term &term, StringRef holder) {
  if (term.isSigned)
    fail(loc, holder, " holds plain bits; write 'as ", spell(term.type),
         "' here, and 'signed' where it is used");
}

void requireInteger(Location loc, const Term &term, StringRef what) {
  if (!term.isInteger())
    fail(loc, what, " must be a compile-time int, got ", spell(term.type));
}

int64_t requireConstant(Location loc, const Term &term, StringRef what) {
  requireInteger(loc, term, what);
  if (!term.constant)
    fail(loc, what, " must be a constant: it cannot depend on a loop, a parameter or a call");
  if (!term.number().isSignedIntN(48))
    fail(loc, what, " is far too large");
  return term.number().getSExtValue();
}

Number requireExact(Location loc, const Term &term, StringRef what) {
  if (!term.constant || term.isArray() || term.isWires())
    fail(loc, what,
         " must be a constant number: it cannot depend on a loop, a parameter or a call");
  return term.exact();
}

} // namespace ringsmith::circ
