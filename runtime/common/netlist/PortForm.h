// A number that is compared is encrypted as its digits, which the client takes apart.
#pragma once

#include "runtime/common/netlist/Number.h"

#include <vector>

namespace ringsmith {

/// How each value of a port is taken apart. The digits are those of its *key* less `base`. An
/// integer is its own key, and a real has its `orderKey`.
///
/// A digit of b bits has a *part* for each of its values but 0, which is set if the digit has that
/// value. So `int<0, 10>` in digits of 2 bits has 3 + 2 parts, and 9 sets the first and the fifth.
/// With `digitBits` 1, the parts are the bits.
struct PortForm {
  static constexpr uint32_t kMostDigitBits = 11;

  struct Digit {
    uint32_t shift; ///< The position of its lowest bit.
    uint32_t parts;
  };

  NumberType value;
  Integer base;
  uint32_t digitBits = 1;
  bool hasWord = false; ///< For a real: whether the value itself comes first, as one more part.

  static PortForm of(const NumberType &value, uint32_t digitBits, bool hasWord = false);

  /// The greatest key, less the base. It is taken to be at least 1.
  [[nodiscard]] Integer span() const;
  /// From the lowest up.
  [[nodiscard]] std::vector<Digit> digits() const;
  [[nodiscard]] size_t parts() const;
  /// What a part holds if it is set. Beside a word, it is as large, and so as precise.
  [[nodiscard]] Number unit() const;
  /// The type that holds every part.
  [[nodiscard]] NumberType partType() const;

  [[nodiscard]] Integer keyOf(const Number &number) const;
  [[nodiscard]] Number numberOf(const Integer &key) const;
  bool operator==(const PortForm &) const = default;
};

/// An integer of 64 bits with its sign, which rises with the double.
Integer orderKey(double real);

/// The bits of an integer that is not negative; none for 0.
uint32_t bitWidth(const Integer &value);
/// The base that integers of this range are counted from: 0, or else that of two's complement,
/// unless that would take one more bit than counting from the least.
Integer usualBase(const Interval &range);

} // namespace ringsmith
