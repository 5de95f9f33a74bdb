#include "runtime/common/netlist/Dates.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <vector>

namespace ringsmith {
namespace {

constexpr std::string_view kNoDate = "is not a date such as 1994-01-31";

/// 0 unless it is all digits, and has from `least` to `most`.
unsigned readDateDigits(std::string_view text, size_t least, size_t most) {
  unsigned value = 0;
  return text.size() >= least && text.size() <= most &&
                 std::from_chars(text.begin(), text.end(), value).ptr == text.end()
             ? value
             : 0;
}

unsigned readMonthName(std::string_view text) {
  constexpr std::array<std::string_view, 12> kMonths = {
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  const auto *month = std::ranges::find_if(kMonths, [&](std::string_view name) {
    return text.size() >= 3 && std::ranges::equal(text, name.substr(0, text.size()), {},
                                                  [](unsigned char c) { return std::tolower(c); });
  });
  return month == kMonths.end() ? 0 : month - kMonths.begin() + 1;
}

std::optional<int32_t> findDay(std::string_view year, std::string_view month,
                               std::string_view day) {
  const std::chrono::year_month_day date{
      std::chrono::year(static_cast<int>(readDateDigits(year, 4, 4))),
      std::chrono::month(readDateDigits(month, 1, 2) + readMonthName(month)),
      std::chrono::day(readDateDigits(day, 1, 2))};
  if (!date.ok() || date.year() == std::chrono::year(0))
    return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch().count();
}

std::vector<std::string_view> splitDate(std::string_view text) {
  if (readDateDigits(text, 8, 8) != 0)
    return {text.substr(0, 4), text.substr(4, 2), text.substr(6)};
  std::vector<std::string_view> fields;
  for (size_t end = 0; end != std::string_view::npos;) {
    end = text.find_first_of("-/., ");
    fields.push_back(text.substr(0, end));
    text.remove_prefix(std::min(text.find_first_not_of(' ', end + 1), text.size()));
  }
  return fields;
}

} // namespace

ParsedDate parseDate(std::string_view text) {
  if (const size_t colon = text.find(':'); colon != std::string_view::npos) {
    const size_t start = text.find_last_of("T ", colon);
    if (start == std::string_view::npos)
      return {std::nullopt, kNoDate};
    if (text.find_first_not_of("0:.Z", start + 1) != std::string_view::npos)
      return {std::nullopt, "has a time of day or a time zone, but a date is a whole day"};
    text = text.substr(0, start);
  }
  const std::vector<std::string_view> fields = splitDate(text);
  if (fields.size() != 3)
    return {std::nullopt, kNoDate};
  if (const std::optional<int32_t> day = findDay(fields[0], fields[1], fields[2]))
    return {day, ""};
  const std::optional<int32_t> dayFirst = findDay(fields[2], fields[1], fields[0]);
  const std::optional<int32_t> monthFirst = findDay(fields[2], fields[0], fields[1]);
  if (dayFirst && monthFirst && dayFirst != monthFirst)
    return {std::nullopt, "is ambiguous, as either the day or the month may come first; write "
                          "dates as in 1994-01-31"};
  if (dayFirst || monthFirst)
    return {dayFirst ? dayFirst : monthFirst, ""};
  const bool lacksCentury = fields[0].size() <= 3 && readDateDigits(fields[2], 2, 2) != 0;
  return {std::nullopt,
          lacksCentury ? "is ambiguous, as its year has two digits; write dates as in 1994-01-31"
                       : kNoDate};
}

std::string formatDate(int32_t day) {
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(day))};
  std::array<char, 32> text{};
  (void)std::snprintf(text.data(), text.size(), "%04d-%02u-%02u", static_cast<int>(date.year()),
                      static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  return text.data();
}

} // namespace ringsmith
