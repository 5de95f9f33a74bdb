#include "passes/Model/exact/Steps.h"

#include <algorithm>
#include <array>

namespace ringsmith::exact {

void Steps::append(uint64_t start, const Integer &value) {
  if (starts.back() == start) {
    starts.pop_back();
    values.pop_back();
  }
  if (values.empty() || values.back() != value) {
    starts.push_back(start);
    values.push_back(value);
  }
}

Steps Steps::indicator(uint64_t point) {
  Steps steps;
  steps.append(point, 1);
  if (point != UINT64_MAX)
    steps.append(point + 1, 0);
  return steps;
}

Steps Steps::indicator(std::span<const Number> members, const Integer &offset,
                       const Integer &last) {
  Steps steps;
  for (const Number &member : members)
    if (const Integer point = member.get_num() - offset; point >= 0 && point <= last) {
      steps.append(point.get_ui(), 1);
      if (point < last)
        steps.append(point.get_ui() + 1, 0);
    }
  return steps;
}

Steps combine(std::span<const Steps *const> operands, const StepFunction &function) {
  std::vector<size_t> cursors(operands.size());
  const std::function<const Integer &(size_t)> valueOf = [&](size_t operand) -> const Integer & {
    return operands[operand]->values[cursors[operand]];
  };
  Steps steps;
  Integer result;
  for (uint64_t start = 0;;) {
    function(valueOf, result);
    steps.append(start, result);
    const auto nextOf = [&](size_t operand) { // 0 after the last step.
      const std::vector<uint64_t> &starts = operands[operand]->starts;
      return cursors[operand] + 1 < starts.size() ? starts[cursors[operand] + 1] : 0;
    };
    start = 0;
    for (size_t operand = 0; operand < operands.size(); ++operand)
      if (const uint64_t next = nextOf(operand); next != 0 && (start == 0 || next < start))
        start = next;
    if (start == 0)
      return steps;
    for (size_t operand = 0; operand < operands.size(); ++operand)
      cursors[operand] += nextOf(operand) == start ? 1 : 0;
  }
}

Steps multiply(const Steps &a, const Steps &b) {
  return combine(std::array{&a, &b},
                 [](const auto &operand, Integer &result) { result = operand(0) * operand(1); });
}

Steps addUp(std::span<const Steps *const> operands, std::span<const Number> weights,
            const Integer &constant) {
  std::vector<std::pair<uint64_t, Integer>> jumps;
  Integer total = constant;
  for (size_t term = 0; term < operands.size(); ++term) {
    const auto &[starts, values] = *operands[term];
    total += weights[term].get_num() * values[0];
    for (size_t step = 1; step < starts.size(); ++step)
      jumps.emplace_back(starts[step], weights[term].get_num() * (values[step] - values[step - 1]));
  }
  std::ranges::sort(jumps, {}, &std::pair<uint64_t, Integer>::first);
  Steps sum{{0}, {total}};
  for (size_t jump = 0; jump < jumps.size(); ++jump) {
    total += jumps[jump].second;
    if (jump + 1 == jumps.size() || jumps[jump + 1].first != jumps[jump].first)
      sum.append(jumps[jump].first, total);
  }
  return sum;
}

} // namespace ringsmith::exact
