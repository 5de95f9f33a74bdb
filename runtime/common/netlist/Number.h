// The numbers that arithmetic circuits compute on, in the clear.
#pragma once

#include <cstdint>
#include <gmpxx.h>

namespace ringsmith {

using Integer = mpz_class;
/// Exact. A real that was computed holds the value of a double.
using Number = mpq_class;

struct Interval {
  Number low;
  Number high;

  /// The greatest absolute value.
  [[nodiscard]] Number magnitude() const { return high > -low ? high : Number(-low); }
  bool operator==(const Interval &) const = default;
};

struct NumberType {
  enum class Kind : uint8_t { Integer, Modular, Real };

  Kind kind = Kind::Integer;
  /// An input's is declared, and an output's is declared or proven. Modulo M it is 0 to M - 1.
  Interval range;
  Number precision; ///< The greatest error of a real output as printed; otherwise 0.

  [[nodiscard]] Integer modulus() const { return range.high.get_num() + 1; }
  /// What an input holds in slots that carry no row: its value nearest to 0.
  [[nodiscard]] Number padding() const {
    return range.low > 0 ? range.low : range.high < 0 ? range.high : Number(0);
  }
  [[nodiscard]] bool isValid() const {
    return range.low <= range.high && precision >= 0 &&
           (kind == Kind::Real || (range.low.get_den() == 1 && range.high.get_den() == 1 &&
                                   precision == 0 && (kind == Kind::Integer || range.low == 0)));
  }
  bool operator==(const NumberType &) const = default;
};

} // namespace ringsmith
