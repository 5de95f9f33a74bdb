#include "passes/Model/words/WordGates.h"

#include <algorithm>
#include <queue>

namespace ringsmith {
namespace {

WordGates::Bits inverted(WordGates::Bits bits) {
  for (WordGates::Bit &bit : bits)
    bit ^= 1;
  return bits;
}

} // namespace

// Sklansky's network (1960). A span cannot both make a carry and pass one on.
std::pair<WordGates::Bits, WordGates::Bits> WordGates::prefixes(const Bits &a, const Bits &b) {
  Bits makes;
  Bits passes;
  for (size_t i = 0; i < a.size(); ++i) {
    makes.push_back(both(a[i], b[i]));
    passes.push_back(differ(a[i], b[i]));
  }
  for (size_t span = 1; span < a.size(); span *= 2)
    for (size_t i = 0; i < a.size(); ++i)
      if ((i & span) != 0) {
        const size_t below = i / span * span - 1;
        makes[i] = gates.either(makes[i], both(passes[i], makes[below]));
        passes[i] = both(passes[i], passes[below]);
      }
  return {makes, passes};
}

WordGates::Bits WordGates::carriesOf(const Bits &a, const Bits &b) {
  if (style != Carries::Ripple)
    return prefixes(a, b).first;
  Bits carries;
  for (size_t i = 0; i < a.size(); ++i) {
    const Bit in = i == 0 ? 0 : carries.back();
    const Bit left = differ(a[i], in);
    carries.push_back(differ(both(left, differ(b[i], in)), in));
  }
  return carries;
}

WordGates::Bits WordGates::add(const Bits &a, const Bits &b) {
  const Bits carries = carriesOf(a, b);
  Bits sum;
  for (size_t i = 0; i < a.size(); ++i)
    sum.push_back(differ(differ(a[i], b[i]), i == 0 ? 0 : carries[i - 1]));
  return sum;
}

WordGates::Bits WordGates::subtract(const Bits &a, const Bits &b) {
  return inverted(add(inverted(a), b));
}

WordGates::Bit WordGates::less(const Bits &a, const Bits &b) {
  return carriesOf(inverted(a), b).back();
}

WordGates::Bit WordGates::equal(const Bits &a, const Bits &b) {
  return prefixes(inverted(a), b).second.back();
}

WordGates::Bits WordGates::multiply(const Bits &a, const Bits &b) {
  return addColumns(a.size(), [&](size_t position) {
    Bits products;
    for (size_t i = 0; i <= position; ++i)
      products.push_back(both(a[i], b[position - i]));
    return products;
  });
}

void WordGates::countColumn(Bits column, bool isLast, std::span<Bits, 3> counts) {
  std::erase(column, 0);
  if (isLast && column.size() == 2) // Or the carry from below would make three again.
    column.push_back(0);
  std::span<const Bit> rest = column;
  for (; rest.size() >= 7; rest = rest.subspan(7)) {
    const auto first = gates.addThree(rest[0], rest[1], rest[2]);
    const auto second = gates.addThree(rest[3], rest[4], rest[5]);
    const auto low = gates.addThree(first.sum, second.sum, rest[6]);
    const auto high = gates.addThree(first.carry, second.carry, low.carry);
    counts[0].push_back(low.sum);
    counts[1].push_back(high.sum);
    counts[2].push_back(high.carry);
  }
  for (; rest.size() >= 3; rest = rest.subspan(3)) {
    const auto [carry, sum] = gates.addThree(rest[0], rest[1], rest[2]);
    counts[0].push_back(sum);
    counts[1].push_back(carry);
  }
  counts[0].insert(counts[0].end(), rest.begin(), rest.end());
}

// A Wallace tree, whose every round is one level of counters.
WordGates::Bits WordGates::addByCounters(std::vector<Bits> columns) {
  const size_t width = columns.size();
  for (size_t height = 0; (height = std::ranges::max(columns, {}, &Bits::size).size()) > 2;) {
    std::vector<Bits> next(width + 2);
    for (size_t position = 0; position < width; ++position)
      countColumn(std::move(columns[position]), height == 3,
                  std::span(next).subspan(position).first<3>());
    next.resize(width);
    columns = std::move(next);
  }
  Bits first;
  Bits second;
  for (Bits &column : columns) {
    column.resize(2, 0);
    first.push_back(column[0]);
    second.push_back(column[1]);
  }
  return add(first, second);
}

// A carry-save tree, column by column. Each full adder takes the three shallowest bits.
WordGates::Bits WordGates::addColumns(size_t width, const std::function<Bits(size_t)> &bitsAt) {
  if (style == Carries::Counters) {
    std::vector<Bits> columns(width);
    for (size_t position = 0; position < width; ++position)
      columns[position] = bitsAt(position);
    return addByCounters(std::move(columns));
  }
  Bits first;
  Bits second;
  Bits carries;
  for (size_t position = 0; position < width; ++position) {
    using Entry = std::pair<uint32_t, Bit>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> column;
    auto put = [&](Bit bit) {
      if (bit != 0)
        column.emplace(gates.depthOf(bit), bit);
    };
    auto take = [&]() -> Bit {
      if (column.empty())
        return 0;
      const Bit bit = column.top().second;
      column.pop();
      return bit;
    };
    std::ranges::for_each(carries, put);
    carries.clear();
    std::ranges::for_each(bitsAt(position), put);
    while (column.size() > 2) {
      // An odd column starts with a half adder. It would otherwise end with one bit, made from its
      // deepest carry, and carries would ripple (Oklobdzija, Villeger and Liu, 1996).
      const bool isOdd = column.size() % 2 == 1;
      const Bit x = take();
      const Bit y = take();
      const Bit z = isOdd ? 0 : take();
      const auto [carry, sum] = gates.addThree(x, y, z);
      carries.push_back(carry);
      put(sum);
    }
    first.push_back(take());
    second.push_back(take());
  }
  return add(first, second);
}

// Restoring division. After k steps the remainder has k bits, so the early steps are narrow.
WordGates::Division WordGates::divide(const Bits &a, const Bits &b) {
  // Whether the divisor has no 1 from each position up.
  Bits isShort(b.size() + 1, 1);
  for (size_t i = b.size(); i-- > 1;)
    isShort[i] = both(isShort[i + 1], b[i] ^ 1);
  // A remainder is below a divisor that is known not to be 0.
  size_t mostBits = b.size();
  while (mostBits > 0 && b[mostBits - 1] == 0)
    --mostBits;
  if (std::ranges::count(b, 1) == 0)
    mostBits = b.size();

  Division result{Bits(a.size()), {}};
  Bits &rest = result.remainder;
  for (size_t position = a.size(); position-- > 0;) {
    rest.insert(rest.begin(), a[position]);
    const Bits low(b.begin(), b.begin() + std::ssize(rest));
    const Bits borrows = carriesOf(inverted(rest), low);
    const Bit fits = both(isShort[rest.size()], borrows.back() ^ 1);
    rest.resize(std::min(rest.size(), mostBits));
    for (size_t i = 0; i < rest.size(); ++i)
      rest[i] = differ(rest[i], both(fits, differ(low[i], i == 0 ? 0 : borrows[i - 1])));
    result.quotient[position] = fits;
  }
  rest.resize(a.size(), 0);
  return result;
}

WordGates::Bits WordGates::negateIf(Bit condition, const Bits &a) {
  Bits flipped;
  flipped.reserve(a.size());
  for (const Bit bit : a)
    flipped.push_back(differ(bit, condition));
  Bits increment(a.size(), 0);
  increment.front() = condition;
  return add(flipped, increment);
}

WordGates::Division WordGates::divideSigned(const Bits &a, const Bits &b) {
  const Bits size = negateIf(a.back(), a);
  const Division sizes = divide(size, negateIf(b.back(), b));
  const Bit signsDiffer = differ(a.back(), b.back());
  const Bit isNegative = both(signsDiffer, equal(b, Bits(b.size(), 0)) ^ 1);
  Bits quotient = negateIf(isNegative, sizes.quotient);
  return {std::move(quotient), negateIf(a.back(), sizes.remainder)};
}

} // namespace ringsmith
