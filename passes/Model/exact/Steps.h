#pragma once

#include "runtime/common/netlist/Number.h"

#include <functional>
#include <span>
#include <vector>

namespace ringsmith::exact {

/// A function on the integers from 0 up, which has `values[i]` from `starts[i]` to the next start.
/// A comparison with a constant has two steps, and a table one for each entry.
struct Steps {
  std::vector<uint64_t> starts{0};
  std::vector<Integer> values{0};

  [[nodiscard]] size_t size() const { return starts.size(); }
  /// Gives it `value` from `start` on, which is no less than any start so far.
  void append(uint64_t start, const Integer &value);
  /// 1 at `point`, and 0 elsewhere.
  static Steps indicator(uint64_t point);
  /// 1 at each x up to `last` for which x + offset is one of the rising `members`.
  static Steps indicator(std::span<const Number> members, const Integer &offset,
                         const Integer &last);

  bool operator<(const Steps &other) const {
    return starts != other.starts ? starts < other.starts : values < other.values;
  }
};

/// Gives a result for the value of each operand at one point.
using StepFunction =
    std::function<void(const std::function<const Integer &(size_t)> &operand, Integer &result)>;

/// The time is that of all steps, times the number of operands.
Steps combine(std::span<const Steps *const> operands, const StepFunction &function);
Steps multiply(const Steps &a, const Steps &b);
/// `constant` plus each operand times its weight, however many there are.
Steps addUp(std::span<const Steps *const> operands, std::span<const Number> weights,
            const Integer &constant);

} // namespace ringsmith::exact
