// The hidden output by which a program says that a value has left a range that is not proved.
#pragma once

#include "runtime/common/netlist/Netlist.h"

namespace ringsmith {

/// The last output of such a program. No circuit can give a port this name.
inline constexpr std::string_view kCheckPortName = "range check";

/// In range its value is below 2, which the flood then hides. A value that has left its guard
/// band makes it far greater than twice this.
inline constexpr double kCheckPrecision = 0x1p16;

inline constexpr const char *kRangeAdvice =
    "compile again with a wider 'assume', or with rows like these among those of --calibrate";

inline Port makeCheckPort() {
  // A value that overflows the modulus is all but sure to land outside what is accepted.
  constexpr double kRoom = 0x1p56;
  return {std::string(kCheckPortName),
          1,
          {},
          false,
          NumberType{NumberType::Kind::Real, {0, kRoom}, kCheckPrecision}};
}

inline bool isCheckPort(const Port &port) { return port.name == kCheckPortName; }

inline bool endsInCheck(std::span<const Port> ports) {
  return !ports.empty() && isCheckPort(ports.back());
}

/// The ports that users see.
inline std::span<const Port> withoutCheck(std::span<const Port> ports) {
  return ports.first(ports.size() - (endsInCheck(ports) ? 1 : 0));
}

} // namespace ringsmith
