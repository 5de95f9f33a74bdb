#include "runtime/common/netlist/PortForm.h"

#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/netlist/NumberText.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>

namespace ringsmith {

Integer orderKey(double real) {
  const auto size = std::bit_cast<long>(std::abs(real));
  return real < 0 ? -size : size;
}

uint32_t bitWidth(const Integer &value) {
  return value == 0 ? 0 : mpz_sizeinbase(value.get_mpz_t(), 2);
}

Integer usualBase(const Interval &range) {
  const Integer &low = range.low.get_num();
  const Integer &high = range.high.get_num();
  Integer round = low >= 0 ? Integer(0) : Integer(-(Integer(1) << bitWidth(-low - 1)));
  return bitWidth(high - round) <= std::max(bitWidth(high - low), 1U) ? round : low;
}

PortForm PortForm::of(const NumberType &value, uint32_t digitBits, bool hasWord) {
  PortForm form{value, 0, digitBits, hasWord};
  form.base = usualBase({form.keyOf(value.range.low), form.keyOf(value.range.high)});
  return form;
}

Integer PortForm::span() const { return std::max<Integer>(keyOf(value.range.high) - base, 1); }

std::vector<PortForm::Digit> PortForm::digits() const {
  const Integer most = span();
  const uint32_t width = bitWidth(most);
  std::vector<Digit> all;
  for (uint32_t shift = 0; shift < width; shift += digitBits)
    all.push_back({shift, (1U << digitBits) - 1});
  all.back().parts = Integer(most >> all.back().shift).get_ui();
  return all;
}

size_t PortForm::parts() const {
  size_t count = hasWord ? 1 : 0;
  for (const Digit &digit : digits())
    count += digit.parts;
  return count;
}

Number PortForm::unit() const {
  return hasWord && value.range.magnitude() != 0 ? value.range.magnitude() : Number(1);
}

NumberType PortForm::partType() const {
  if (!hasWord)
    return {NumberType::Kind::Integer, {0, 1}, 0};
  return {NumberType::Kind::Real, {std::min<Number>(value.range.low, 0), unit()}, 0};
}

Integer PortForm::keyOf(const Number &number) const {
  return value.kind == NumberType::Kind::Real ? orderKey(toDouble(number)) : number.get_num();
}

Number PortForm::numberOf(const Integer &key) const {
  if (value.kind != NumberType::Kind::Real)
    return key;
  std::array<char, 32> text{};
  const double real = sgn(key) * std::bit_cast<double>(key.get_ui());
  const char *end = std::to_chars(text.begin(), text.end(), real).ptr;
  return parseDecimal({text.data(), end}).value();
}

} // namespace ringsmith
