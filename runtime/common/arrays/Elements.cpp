#include "runtime/common/arrays/Elements.h"

#include "runtime/common/netlist/Evaluate.h"

#include <algorithm>
#include <cmath>

namespace ringsmith {
namespace {

using CellKind = CellType::Kind;

bool isNearestFloat(double value, const Number &exact, int digits) {
  int exponent = 0;
  const double fraction = std::frexp(toDouble(exact), &exponent);
  return value == std::ldexp(std::nearbyint(std::ldexp(fraction, digits)), exponent - digits);
}

Number fromFloat(const NpyArray &array, double value, const CellType &type) {
  if (!std::isfinite(value))
    throw BadElement{"is not a finite number"};
  const int digits = array.floatDigits();
  Number exact = value;
  if (type.kind == CellKind::Real) {
    if (type.range == nullptr)
      return exact;
    const Number &nearest = std::clamp(exact, type.range->low, type.range->high);
    if (&nearest != &exact && isNearestFloat(value, nearest, digits))
      exact = nearest;
    return exact;
  }
  const Integer scale = type.kind == CellKind::Decimal ? type.scale : 1;
  const double units = std::nearbyint(toDouble(exact * scale));
  // Neighbouring decimals need twice the room, since each has been rounded.
  if (std::abs(units) >= std::ldexp(1, scale == 1 ? digits : digits - 1))
    throw BadElement{"is too large to be exact as a " + array.typeName()};
  const Number written = Number(units) / scale;
  return isNearestFloat(value, written, digits) ? written : exact;
}

Number fromDate(const NpyArray &array, int64_t ticks) {
  if (ticks == INT64_MIN)
    throw BadElement{"is missing"};
  if (ticks % array.ticksPerDay() != 0)
    throw BadElement{"has a time of day"};
  return ticks / array.ticksPerDay();
}

Number fromText(std::string text, const CellType &type) try {
  if (text.empty())
    throw BadElement{"is missing"};
  if (type.kind != CellKind::Enum && type.kind != CellKind::Date &&
      text.find(',') != std::string::npos)
    throw BadElement{"has a comma, which may mark decimals or thousands"};
  // The cells of CSV would take `'=a` for the member `=a`.
  const CsvField field{type.kind == CellKind::Enum ? defuse(text) : std::move(text)};
  return CellReader("", ',', DecimalMark::Point).read({field, {}, 0, /*isSecret=*/true}, type);
} catch (const CsvError &error) {
  throw BadElement{error.reason.substr(kSecretCell.size() + 1)};
}

} // namespace

Number readElement(const NpyArray &array, size_t index, const CellType &type) {
  using enum NpyArray::Kind;
  const NpyArray::Kind kind = array.kind();
  if (kind == Bytes || kind == Unicode)
    return fromText(array.textAt(index), type);
  if (type.kind == CellKind::Enum || (kind == Date) != (type.kind == CellKind::Date))
    throw BadElement{"has the type " + array.typeName() + ", but must be " +
                     (type.kind == CellKind::Enum   ? "a string"
                      : type.kind == CellKind::Date ? "a datetime64 or a string"
                                                    : "a number")};
  Number value = kind == Float    ? fromFloat(array, array.floatAt(index), type)
                 : kind == Date   ? fromDate(array, array.signedAt(index))
                 : kind == Signed ? Number(array.signedAt(index))
                                  : Number(array.unsignedAt(index));
  if (std::string reason = whyNoValue(value, type); !reason.empty())
    throw BadElement{std::move(reason)};
  if (type.kind == CellKind::Decimal)
    value *= type.scale;
  return value;
}

std::vector<Number> readElements(const NpyArray &array, std::span<const uint64_t> shape,
                                 const CellType &type, const std::string &typeName) {
  if (!std::ranges::equal(array.shape(), shape))
    throw Error(Status::BadInput, array.name() + ": the array has the shape " +
                                      formatShape(array.shape()) + ", but " + typeName + " needs " +
                                      formatShape(shape));
  const Port layout{"", 1, {shape.begin(), shape.end()}};
  std::vector<Number> values;
  try {
    while (values.size() < layout.elements())
      values.push_back(readElement(array, values.size(), type));
  } catch (const BadElement &bad) {
    throw Error(Status::BadInput, array.name() + ": the value" + (shape.empty() ? "" : " at ") +
                                      layout.elementName(values.size()) + " " + bad.reason);
  }
  return values;
}

} // namespace ringsmith
