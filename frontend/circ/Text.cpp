#include "frontend/circ/Text.h"

#include "dialects/Circuit/Numbers.h"
#include "frontend/Source.h"
#include "runtime/common/netlist/Dates.h"

#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith::circ {
namespace {

constexpr unsigned kByteBits = 8;

bool isBytes(Type type) { return isa<ArrayType>(type) && getItemType(type).isInteger(kByteBits); }

size_t countLongest(Attribute text) {
  if (auto one = dyn_cast<StringAttr>(text))
    return one.size();
  size_t most = 0;
  for (const Attribute element : cast<ArrayAttr>(text))
    most = std::max(most, countLongest(element));
  return most;
}

Attribute readBytes(Location loc, StringRef text, Type type) {
  const auto room = static_cast<size_t>(countWires(type));
  if (isBytes(type) ? kByteBits * text.size() > room : kByteBits * text.size() != room)
    fail(loc, "\"", text, "\" has ", text.size(), " bytes, and does not fit ", spell(type));
  if (isBits(type)) {
    APInt bits(room, 0);
    for (const unsigned char byte : text)
      bits = bits.shl(kByteBits) | byte;
    return IntegerAttr::get(type, bits);
  }
  SmallVector<Attribute> bytes;
  for (size_t at = 0; at < room / kByteBits; ++at)
    bytes.push_back(IntegerAttr::get(
        getItemType(type), APInt(kByteBits, at < text.size() ? text.bytes_begin()[at] : 0)));
  return ArrayAttr::get(loc.getContext(), bytes);
}

Attribute readNamed(Location loc, StringRef text, ScalarType type) {
  const std::vector<std::string> names = toNotation(type).names;
  const Number value =
      names.empty() ? readDate(loc, text) : Number(llvm::find(names, text) - names.begin());
  if (const Interval range = toNumberType(type).range;
      type.hasRange() && (value < range.low || value > range.high))
    fail(loc, "\"", text, names.empty() ? "\" does not fit " : "\" is not one of ", spell(type));
  return Term::ofNumber(type, value).constant;
}

Attribute readConstant(Location loc, const Term &text, Type type) {
  const NotationKind notation = getNotationKind(type);
  if (text.isArray() && isa<ArrayType>(type) && countItems(type) == countItems(text.type)) {
    SmallVector<Attribute> elements;
    for (const Attribute element : cast<ArrayAttr>(text.constant))
      elements.push_back(
          readConstant(loc, {getItemType(text.type), element, {}}, getItemType(type)));
    return ArrayAttr::get(loc.getContext(), elements);
  }
  if (!text.isArray() && (isBytes(type) || isBits(type)))
    return readBytes(loc, cast<StringAttr>(text.constant).getValue(), type);
  if (text.isArray() || isa<ArrayType>(type) ||
      (notation != NotationKind::Date && notation != NotationKind::Enum))
    fail(loc, "expected ", spell(type), ", got ", spell(text.type));
  return readNamed(loc, cast<StringAttr>(text.constant).getValue(), cast<ScalarType>(type));
}

Type withElement(Location loc, Type text, Type element) {
  return isa<ArrayType>(text)
             ? getArrayType(loc, countItems(text), withElement(loc, getItemType(text), element))
             : element;
}

} // namespace

Term makeText(MLIRContext *context, StringRef text) {
  const Type type = getScalarType(context, NotationKind::Text);
  return {type, StringAttr::get(text, type), {}};
}

StringRef requireText(Location loc, const Term &term, StringRef what) {
  if (!term.isText() || term.isArray())
    fail(loc, what, " is text in quotes, not ", spell(term.type));
  return cast<StringAttr>(term.constant).getValue();
}

Number readDate(Location loc, StringRef text) {
  const ParsedDate date = parseDate(text);
  if (!date.day)
    fail(loc, "\"", text, "\" ", StringRef(date.fault));
  return *date.day;
}

Term readText(Location loc, const Term &text, Type type) {
  return {type, readConstant(loc, text, type), {}};
}

Term meetText(Location loc, const Term &term, Type other) {
  if (!term.isText())
    return term;
  if (isWires(other))
    return readText(loc, term, other);
  if (isNumbers(other) && getNotationKind(other) != NotationKind::Text)
    return readText(loc, term, withLeafType(term.type, withoutRange(getLeafType(other))));
  return settleText(loc, term);
}

Term settleText(Location loc, const Term &term) {
  if (!term.isText())
    return term;
  const auto longest = static_cast<int64_t>(countLongest(term.constant));
  const Type bytes = getArrayType(loc, longest, getBitsType(loc, kByteBits));
  return readText(loc, term, withElement(loc, term.type, bytes));
}

} // namespace ringsmith::circ
