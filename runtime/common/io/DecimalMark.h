#pragma once

namespace ringsmith {

/// What a file has between a number's whole part and its decimals. The other character may then
/// separate thousands.
enum class DecimalMark : char { Unstated = 0, Point = '.', Comma = ',' };

} // namespace ringsmith
