// Days of the Gregorian calendar, counted from 1970-01-01.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ringsmith {

inline constexpr int32_t kFirstDay = -719'162; ///< 0001-01-01.
inline constexpr int32_t kLastDay = 2'932'896; ///< 9999-12-31.

struct ParsedDate {
  std::optional<int32_t> day;
  std::string_view fault; ///< Without a day, the reason, which follows the text in a message.
};

/// Reads `1994-01-31`, `19940131`, `31 Jan 1994` and the like, with or without the time of
/// midnight. `31/01/1994` and `01/31/1994` have one reading, but `01/02/1994` has two, and is
/// refused.
ParsedDate parseDate(std::string_view text);
/// As in `1994-01-31`.
std::string formatDate(int32_t day);

} // namespace ringsmith
