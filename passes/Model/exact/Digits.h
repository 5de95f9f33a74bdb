// Any function of one number, from its one-hot digits.
//
// A function of one digit is a sum of its parts, and takes no product. One of several digits is
// split in the middle: f(h, l) = g(h) + the sum of w(h) r(l) over the different rows r of its
// table, where g is the first column and w tells the rows that are r. So `x < 1000` takes one
// product at each split, and a table of n entries on two digits takes about sqrt(n).
#pragma once

#include "passes/Model/exact/Steps.h"
#include "passes/Model/exact/Words.h"

namespace ringsmith::exact {

class Digits {
public:
  /// `parts` are those of each digit, as `PortForm` has them. All fit 64 bits.
  Digits(Arithmetic &arithmetic, std::vector<Values> parts, uint32_t digitBits)
      : arithmetic(arithmetic), parts(std::move(parts)), digitBits(digitBits) {}
  /// Each bit is a digit.
  Digits(Arithmetic &arithmetic, const Values &bits);

  /// Modulo 2, every value of `function` must be 0 or 1.
  Value evaluate(const Steps &function) { return evaluate(function, {0, parts.size()}); }
  /// The same as bits. Every value lies in `range`.
  Word evaluateBits(const Steps &function, const Interval &range);

  /// These two take no product, and serve digits of any total width.
  Values bits();
  Value number();

private:
  /// The digits from `first` up to `end` - 1.
  struct Run {
    size_t first;
    size_t end;

    auto operator<=>(const Run &) const = default;
  };
  /// The first column of a table, and for each different row the function that tells where it is.
  struct Split {
    Steps column;
    std::map<Steps, Steps> rows;
  };

  [[nodiscard]] uint64_t greatest(Run run) const;
  [[nodiscard]] Split split(const Steps &function, Run low, Run high) const;
  Value evaluate(const Steps &function, Run run);
  Value evaluateSplit(const Steps &function, Run run);
  /// As a sum over the values of the run, whose indicators all such sums share.
  Value expand(const Steps &function, Run run);

  Arithmetic &arithmetic;
  std::vector<Values> parts;
  uint32_t digitBits;
  std::map<Run, std::map<Steps, Value>> known;
  std::map<Run, Values> indicators;
};

} // namespace ringsmith::exact
