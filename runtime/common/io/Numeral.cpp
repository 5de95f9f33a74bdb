#include "runtime/common/io/Numeral.h"

#include "runtime/common/netlist/NumberText.h"

#include <algorithm>
#include <array>

namespace ringsmith {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kMinusSign = "\u2212";
/// The last three are the no-break space, its narrow form, and the typographic apostrophe.
constexpr std::array<std::string_view, 7> kThousandsSeparators = {".",      ",",      " ",     "'",
                                                                  "\u00A0", "\u202F", "\u2019"};
constexpr size_t kGroupDigits = 3;
constexpr size_t kPrintfDigits = 6;
constexpr double kLeastRoundedBySpreadsheets = 1e11;
constexpr double kLeastRoundedByDoubles = 0x1p53;

std::string_view takeDigits(std::string_view &text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of(kDigits));
  text.remove_prefix(digits.size());
  return digits;
}

bool takePrefix(std::string_view &text, std::string_view prefix) {
  const bool isThere = text.starts_with(prefix);
  text.remove_prefix(isThere ? prefix.size() : 0);
  return isThere;
}

/// The digits before the decimal mark, or nothing if their groups are not those of thousands.
std::optional<std::string> takeWholePart(std::string_view &text, char mark) {
  std::string digits(takeDigits(text));
  const auto *separator = std::ranges::find_if(
      kThousandsSeparators, [&](std::string_view each) { return text.starts_with(each); });
  if (separator == kThousandsSeparators.end() || separator->front() == mark)
    return digits;
  if (digits.empty() || digits.size() > kGroupDigits || digits.front() == '0')
    return std::nullopt;
  while (takePrefix(text, *separator)) {
    const std::string_view group = takeDigits(text);
    if (group.size() != kGroupDigits)
      return std::nullopt;
    digits += group;
  }
  // Nobody groups the digits before an exponent.
  return text.find_first_of("eE") == std::string_view::npos ? std::optional(digits) : std::nullopt;
}

bool mayBeRounded(const Number &value, std::string_view digits, std::string_view exponent) {
  const Number size = abs(value);
  if (size >= kLeastRoundedByDoubles)
    return true;
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
  const bool impliesZeros = size != 0 && Integer(size).get_str().size() > digits.size();
  return impliesZeros && (digits.size() >= kPrintfDigits ||
                          (exponent.starts_with("E+") && size >= kLeastRoundedBySpreadsheets));
}

} // namespace

std::optional<Numeral> parseNumeral(std::string_view text, DecimalMark mark) {
  const auto character = static_cast<char>(mark);
  const bool isNegative = takePrefix(text, "-") || takePrefix(text, kMinusSign);
  if (!isNegative)
    takePrefix(text, "+");
  const std::optional<std::string> whole = takeWholePart(text, character);
  if (!whole)
    return std::nullopt;
  const bool hasMark = takePrefix(text, {&character, 1});
  const std::string decimals(takeDigits(text));
  if (!text.empty() && text.front() != 'e' && text.front() != 'E')
    return std::nullopt;
  std::optional<Number> value =
      parseDecimal((isNegative ? "-" : "") + *whole + "." + decimals + std::string(text));
  if (!value)
    return std::nullopt;
  const bool isRounded = (hasMark || !text.empty()) && value->get_den() == 1 &&
                         mayBeRounded(*value, *whole + decimals, text);
  return Numeral{std::move(*value), whole->size() > 1 && whole->front() == '0', isRounded};
}

} // namespace ringsmith
