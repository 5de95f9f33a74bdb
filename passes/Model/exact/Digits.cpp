#include "passes/Model/exact/Digits.h"

#include <algorithm>

namespace ringsmith::exact {

/// Larger functions hardly ever come twice.
constexpr size_t kMostStepsKnown = 64;
constexpr size_t kMostExpandedBits = 12;

Digits::Digits(Arithmetic &arithmetic, const Values &bits) : arithmetic(arithmetic), digitBits(1) {
  for (const Value bit : bits)
    parts.push_back({bit});
}

Values Digits::bits() {
  Values all;
  for (const Values &digit : parts)
    for (size_t weight = 1; weight <= digit.size(); weight *= 2) {
      Values set;
      for (size_t value = weight; value <= digit.size(); ++value)
        if ((value & weight) != 0)
          set.push_back(digit[value - 1]);
      all.push_back(arithmetic.unite(set));
    }
  return all;
}

Value Digits::number() {
  std::vector<Term> terms;
  for (size_t digit = 0; digit < parts.size(); ++digit)
    for (size_t value = 1; value <= parts[digit].size(); ++value)
      terms.push_back({parts[digit][value - 1], Integer(Integer(value) << digit * digitBits)});
  return arithmetic.sum(terms, 0);
}

uint64_t Digits::greatest(Run run) const {
  return ((parts[run.end - 1].size() + 1) << (run.end - 1 - run.first) * digitBits) - 1;
}

Digits::Split Digits::split(const Steps &function, Run low, Run high) const {
  const size_t shift = (low.end - low.first) * digitBits;
  const uint64_t lastRow = greatest(high);
  const auto &[starts, values] = function;
  Split table;
  for (size_t step = 0; step < starts.size() && starts[step] >> shift <= lastRow;) {
    const uint64_t position = starts[step] >> shift;
    const Integer &first = starts[step] == position << shift ? values[step++] : values[step - 1];
    Steps row;
    int sign = 0; // A row and its opposite share a product.
    for (; step < starts.size() && starts[step] >> shift == position; ++step) {
      sign = sign != 0 ? sign : sgn(values[step] - first);
      row.append(starts[step] - (position << shift), sign * (values[step] - first));
    }
    table.column.append(position, first);
    Steps *where = sign != 0 ? &table.rows[std::move(row)] : nullptr;
    if (where != nullptr)
      where->append(position, arithmetic.isModuloTwo() ? 1 : sign);
    if (position == lastRow)
      break;
    table.column.append(position + 1, values[step - 1]);
    if (where != nullptr)
      where->append(position + 1, 0);
  }
  return table;
}

Value Digits::expand(const Steps &function, Run run) {
  const uint64_t last = greatest(run);
  const bool isOneDigit = run.end - run.first == 1;
  Values &made = isOneDigit ? parts[run.first] : indicators[run];
  made.resize(last, 0);
  std::vector<Term> terms;
  for (size_t step = 1; step < function.size(); ++step) {
    const Integer weight = function.values[step] - function.values[0];
    const uint64_t end = step + 1 < function.size() ? function.starts[step + 1] : last + 1;
    for (uint64_t point = function.starts[step]; weight != 0 && point < end && point <= last;
         ++point) {
      if (!isOneDigit && made[point - 1] == 0)
        made[point - 1] = evaluate(Steps::indicator(point), run);
      terms.push_back({made[point - 1], weight});
    }
  }
  return arithmetic.sum(terms, function.values[0]);
}

Value Digits::evaluateSplit(const Steps &function, Run run) {
  const Run low{run.first, (run.first + run.end + 1) / 2};
  const Run high{low.end, run.end};
  const Split table = split(function, low, high);
  size_t steps = 0;
  for (const auto &[row, where] : table.rows)
    steps += row.size();
  const size_t lowBits = (low.end - low.first) * digitBits;
  const bool isDense = lowBits <= kMostExpandedBits && steps > size_t{3} << lowBits;
  std::vector<Term> terms{{evaluate(table.column, high), 1}};
  for (const auto &[row, where] : table.rows) {
    const Value isHere = evaluate(where, high);
    const auto [least, most] = std::ranges::minmax_element(row.values);
    const Value entry =
        isDense ? arithmetic.within(expand(row, low), {*least, *most}) : evaluate(row, low);
    terms.push_back({arithmetic.product(isHere, entry), 1});
  }
  return arithmetic.sum(terms, 0);
}

Value Digits::evaluate(const Steps &function, Run run) {
  if (run.first == run.end || function.size() == 1 || function.starts[1] > greatest(run))
    return arithmetic.sum({}, function.values[0]);
  std::map<Steps, Value> &earlier = known[run];
  const bool isSmall = function.size() <= kMostStepsKnown;
  if (const auto found = isSmall ? earlier.find(function) : earlier.end(); found != earlier.end())
    return found->second;
  const auto [least, most] = std::ranges::minmax_element(function.values);
  const Value value = arithmetic.within(run.end - run.first == 1 ? expand(function, run)
                                                                 : evaluateSplit(function, run),
                                        {*least, *most});
  if (isSmall)
    earlier.emplace(function, value);
  return value;
}

Word Digits::evaluateBits(const Steps &function, const Interval &range) {
  Word word{{}, usualBase(range)};
  std::vector<Integer> offsets;
  offsets.reserve(function.size());
  for (const Integer &value : function.values)
    offsets.emplace_back(value - word.base);
  for (size_t at = 0; at < widthAbove(word.base, range); ++at) {
    Steps bit;
    for (size_t step = 0; step < function.size(); ++step)
      if (const int value = mpz_tstbit(offsets[step].get_mpz_t(), at); value != bit.values.back())
        bit.append(function.starts[step], value);
    word.bits.push_back(evaluate(bit));
  }
  return word;
}

} // namespace ringsmith::exact
