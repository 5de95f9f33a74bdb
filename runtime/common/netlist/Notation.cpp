#include "runtime/common/netlist/Notation.h"

#include "runtime/common/netlist/Dates.h"
#include "runtime/common/netlist/NumberText.h"

namespace ringsmith {

Integer Notation::scale() const { return powerOfTen(kind == Kind::Decimal ? digits : 0).get_num(); }

bool Notation::suits(const NumberType &type) const {
  constexpr int32_t kMostDays = 1 << 22; // The last date, as a result's range rounds it.
  constexpr uint32_t kMostBits = 1 << 22;
  const auto &[low, high] = type.range;
  // A real with one of these is a model's label, and is written as the nearest of its values.
  if (type.kind == NumberType::Kind::Real && kind != Kind::Plain)
    return kind == Kind::Enum ? !names.empty() : kind == Kind::Decimal && digits == 0;
  if (kind == Kind::Plain || type.kind != NumberType::Kind::Integer)
    return kind == Kind::Plain;
  if (kind == Kind::Bits)
    return digits <= kMostBits && low >= 0 && mpz_sizeinbase(high.get_num_mpz_t(), 2) <= digits;
  if (kind == Kind::Enum)
    return low >= 0 && high < names.size();
  return kind == Kind::Decimal ? digits <= kMaxDecimalPlaces : type.range.magnitude() <= kMostDays;
}

std::string formatInteger(const Integer &value, const Notation &notation) {
  switch (notation.kind) {
  case Notation::Kind::Bits: {
    const std::string digits = value.get_str(16);
    return "0x" + std::string((notation.digits + 3) / 4 - digits.size(), '0') + digits;
  }
  case Notation::Kind::Decimal:
    return formatFixed(Number(value) / notation.scale(), notation.digits);
  case Notation::Kind::Date:
    return formatDate(static_cast<int32_t>(value.get_si()));
  case Notation::Kind::Enum:
    return notation.names.at(value.get_ui());
  default:
    return value.get_str();
  }
}

std::string describe(const Interval &range, const Notation &notation) {
  if (notation.kind != Notation::Kind::Decimal && notation.kind != Notation::Kind::Date)
    return describe(range);
  return formatInteger(range.low.get_num(), notation) + " to " +
         formatInteger(range.high.get_num(), notation);
}

std::string describe(const NumberType &type, const Notation &notation) {
  const auto end = [&](const Number &value) { return formatInteger(value.get_num(), notation); };
  const std::string digits = std::to_string(notation.digits);
  if (type.kind == NumberType::Kind::Real && notation.kind == Notation::Kind::Decimal)
    return describe(type) + ", rounded";
  switch (notation.kind) {
  case Notation::Kind::Bits:
    return notation.digits == 1 ? "bit" : "bits<" + digits + ">";
  case Notation::Kind::Decimal:
    return "decimal<" + end(type.range.low) + ", " + end(type.range.high) + ", " + digits + ">";
  case Notation::Kind::Date:
    return "date<\"" + end(type.range.low) + "\", \"" + end(type.range.high) + "\">";
  case Notation::Kind::Enum: {
    std::string text;
    for (const std::string &name : notation.names)
      text += (text.empty() ? "enum<\"" : ", \"") + name + '"';
    return text + ">";
  }
  default:
    return describe(type);
  }
}

} // namespace ringsmith
