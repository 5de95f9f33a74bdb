#include "runtime/common/netlist/NumberText.h"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace ringsmith {
namespace {

constexpr size_t kMaxExponentDigits = 4;
/// Longer integers are rounded in messages.
constexpr unsigned kIntegerDigits = 40;

/// Removes a leading sign, and says whether it was a minus.
bool takeSign(std::string_view &text) {
  const bool isNegative = text.starts_with('-');
  if (isNegative || text.starts_with('+'))
    text.remove_prefix(1);
  return isNegative;
}

std::optional<Integer> parseDigits(std::string_view digits, int base) {
  Integer value;
  // GMP itself would take a sign, and skip blanks.
  if (!std::ranges::all_of(digits, [](unsigned char byte) { return std::isxdigit(byte) != 0; }) ||
      value.set_str(std::string(digits), base) != 0)
    return std::nullopt;
  return value;
}

Integer roundToInteger(const Number &value, Rounding rounding) {
  const Number shifted = rounding == Rounding::Nearest ? Number(value + Number(1, 2)) : value;
  Integer result;
  (rounding == Rounding::Up ? mpz_cdiv_q : mpz_fdiv_q)(result.get_mpz_t(), shifted.get_num_mpz_t(),
                                                       shifted.get_den_mpz_t());
  return result;
}

/// floor(log10 |value|), for a value that is not 0.
long decimalExponent(const Number &value) {
  long exponent = static_cast<long>(mpz_sizeinbase(value.get_num_mpz_t(), 10)) -
                  static_cast<long>(mpz_sizeinbase(value.get_den_mpz_t(), 10)) + 1;
  while (powerOfTen(exponent) > abs(value))
    --exponent;
  return exponent;
}

} // namespace

Number powerOfTen(long exponent) {
  Number power = 1;
  mpz_ui_pow_ui(exponent < 0 ? power.get_den_mpz_t() : power.get_num_mpz_t(), 10,
                std::abs(exponent));
  return power;
}

std::optional<Number> parseDecimal(std::string_view text) {
  const bool isNegative = takeSign(text);
  long exponent = 0;
  if (const size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    std::string_view digits = text.substr(mark + 1);
    const bool isSmall = takeSign(digits);
    const std::optional<Integer> size = parseDigits(digits, 10);
    if (!size || digits.size() > kMaxExponentDigits)
      return std::nullopt;
    exponent = isSmall ? -size->get_si() : size->get_si();
    text = text.substr(0, mark);
  }
  std::string digits(text);
  if (const size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    exponent -= static_cast<long>(digits.size() - point);
  }
  const std::optional<Integer> mantissa = parseDigits(digits, 10);
  if (!mantissa)
    return std::nullopt;
  return Number(powerOfTen(exponent) * (isNegative ? Integer(-*mantissa) : *mantissa));
}

std::optional<Integer> parseInteger(std::string_view text) {
  const bool isNegative = takeSign(text);
  int base = 10;
  if (text.starts_with("0x") || text.starts_with("0X"))
    base = 16;
  else if (text.starts_with("0b") || text.starts_with("0B"))
    base = 2;
  std::optional<Integer> value = parseDigits(text.substr(base == 10 ? 0 : 2), base);
  if (value && isNegative)
    *value = -*value;
  return value;
}

std::string formatFixed(const Number &value, size_t decimals) {
  const Integer scaled = roundToInteger(abs(value) * powerOfTen(decimals), Rounding::Nearest);
  std::string text = scaled.get_str();
  if (decimals > 0) {
    text.insert(0, decimals + 1 - std::min(text.size(), decimals + 1), '0');
    text.insert(text.size() - decimals, 1, '.');
  }
  return value < 0 && scaled != 0 ? "-" + text : text;
}

std::optional<uint32_t> countPlaces(const Number &value) {
  Integer rest;
  const size_t twos = mpz_remove(rest.get_mpz_t(), value.get_den_mpz_t(), Integer(2).get_mpz_t());
  const size_t fives = mpz_remove(rest.get_mpz_t(), rest.get_mpz_t(), Integer(5).get_mpz_t());
  return rest == 1 ? std::optional<uint32_t>(std::max(twos, fives)) : std::nullopt;
}

std::string formatExact(const Number &value) {
  const std::optional<uint32_t> places = value.get_den() == 1 ? std::nullopt : countPlaces(value);
  return places ? formatFixed(value, *places) : value.get_str();
}

std::optional<Number> parseExact(std::string_view text) {
  long small = 0; // Most are short integers, and this way is many times faster.
  if (const auto read = std::from_chars(text.begin(), text.end(), small);
      read.ptr == text.end() && read.ec == std::errc())
    return small;
  const size_t slash = text.find('/');
  std::optional<Number> numerator = parseDecimal(text.substr(0, slash));
  if (!numerator || slash == std::string_view::npos)
    return numerator;
  const std::optional<Integer> denominator = parseDigits(text.substr(slash + 1), 10);
  if (!denominator || *denominator == 0)
    return std::nullopt;
  return Number(*numerator / *denominator);
}

long printedPlaces(const Number &precision) {
  // Rounding moves a value by half a step.
  return std::max(0L, -decimalExponent(precision / 4));
}

std::string formatRounded(const Number &value, const Number &precision) {
  return precision <= 0 ? formatExact(value) : formatFixed(value, printedPlaces(precision));
}

Number roundToDigits(const Number &value, unsigned digits, Rounding rounding) {
  if (value == 0)
    return value;
  const Number step = powerOfTen(decimalExponent(value) + 1 - digits);
  return step * roundToInteger(value / step, rounding);
}

std::string describe(const Number &value, unsigned digits) {
  if (value.get_den() == 1 && abs(value) < powerOfTen(kIntegerDigits))
    return value.get_str();
  const Number rounded = roundToDigits(value, digits, Rounding::Nearest);
  const long exponent = decimalExponent(rounded);
  if (exponent >= -6 && exponent < 15)
    return formatExact(rounded);
  return formatExact(rounded / powerOfTen(exponent)) + "e" + std::to_string(exponent);
}

std::string describe(const Interval &range) {
  return describe(range.low) + " to " + describe(range.high);
}

std::string describe(const NumberType &type) {
  if (type.kind == NumberType::Kind::Modular)
    return "mod<" + type.modulus().get_str() + ">";
  return (type.kind == NumberType::Kind::Real ? "real<" : "int<") + describe(type.range.low) +
         ", " + describe(type.range.high) + ">" +
         (type.precision > 0 ? " within " + describe(type.precision) : "");
}

} // namespace ringsmith
