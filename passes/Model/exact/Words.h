// Integers as bits. A range sets the width: `int<1000, 1049>` is six bits above a base.
#pragma once

#include "passes/Model/exact/Arithmetic.h"
#include "passes/Model/words/WordGates.h"

#include <map>

namespace ringsmith::exact {

/// `base` plus the unsigned number that the bits make, lowest first.
struct Word {
  Values bits;
  Integer base;
};

/// A sum of bits with any weights, which no adder has made a `Word` yet.
struct BitSum {
  std::map<Value, Integer> weights; ///< No bit is negated or constant.
  Integer constant;
  Interval range; ///< Of the whole, as its maker knows it.

  static BitSum of(const Word &word, const Interval &range, const Integer &factor = 1);
  void add(Value bit, const Integer &weight);
  void add(const Word &word, const Integer &factor);
};

class Words {
public:
  struct Division {
    Word quotient;
    Word remainder;
  };

  Words(Arithmetic &arithmetic, Carries carries)
      : arithmetic(arithmetic), gates(arithmetic, carries), carries(carries) {}

  /// A base at which the sums need no adder, if there is one that takes no more bits than the usual
  /// one for `range`.
  static Integer baseFor(std::span<const BitSum> sums, const Interval &range);
  /// The sum less `base`, modulo 2^width.
  Word add(const BitSum &sum, const Integer &base, size_t width);
  /// In as few bits as its range allows.
  Word add(const BitSum &sum);

  Value less(const BitSum &a, const BitSum &b);
  Value equal(const BitSum &a, const BitSum &b);
  /// `a` if `condition` is set, else `b`. The one that is chosen lies in `range`.
  Word choose(Value condition, const BitSum &a, const BitSum &b, const Interval &range);
  /// The one of `sums` whose bit is set, which just one is.
  Word pick(std::span<const Value> isChosen, std::span<const BitSum> sums, const Interval &range);
  BitSum multiply(const Word &a, const Word &b, const Interval &range);
  /// Rounds down. The range of the divisor does not hold 0.
  Division divide(const BitSum &dividend, const BitSum &divisor);

private:
  /// Both above one base, in one width.
  std::pair<Values, Values> align(const BitSum &a, const BitSum &b);
  Division divideByConstant(const BitSum &dividend, const Integer &divisor);

  Arithmetic &arithmetic;
  WordGates gates;
  Carries carries;
};

/// The bits that a number of this range needs above `base`.
size_t widthAbove(const Integer &base, const Interval &range);

} // namespace ringsmith::exact
