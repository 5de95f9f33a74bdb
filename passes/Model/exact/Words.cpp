#include "passes/Model/exact/Words.h"

#include "passes/Model/numbers/Exact.h"

#include <algorithm>
#include <array>

namespace ringsmith::exact {
namespace {

BitSum negated(BitSum sum) {
  for (auto &[bit, weight] : sum.weights)
    weight = -weight;
  sum.constant = -sum.constant;
  sum.range = {-sum.range.high, -sum.range.low};
  return sum;
}

Word negated(Word word) {
  for (Value &bit : word.bits)
    bit ^= 1;
  word.base = -word.base - (Integer(1) << word.bits.size()) + 1;
  return word;
}

/// The base at which each bit has a column of its own, if there is one.
std::optional<Integer> findFreeBase(const BitSum &sum) {
  Integer base = sum.constant;
  Integer taken;
  for (const auto &[bit, weight] : sum.weights) {
    const Integer size = abs(weight);
    if (mpz_popcount(size.get_mpz_t()) > 1 || (taken & size) != 0)
      return std::nullopt;
    taken |= size;
    base += std::min<Integer>(weight, 0);
  }
  return base;
}

/// `weight` as the first less the second, with few ones: the non-adjacent form, if that has fewer.
std::pair<Integer, Integer> splitWeight(const Integer &weight) {
  const Integer size = abs(weight);
  const Integer half = size >> 1;
  const Integer changes = half ^ (size + half);
  std::pair<Integer, Integer> parts{(size + half) & changes, half & changes};
  if (mpz_popcount(size.get_mpz_t()) <= mpz_popcount(changes.get_mpz_t()))
    parts = {size, 0};
  if (weight < 0)
    std::swap(parts.first, parts.second);
  return parts;
}

template <typename Visit>
void forEachOne(const Integer &number, size_t width, const Visit &visit) {
  for (size_t at = mpz_scan1(number.get_mpz_t(), 0); at < width;
       at = mpz_scan1(number.get_mpz_t(), at + 1))
    visit(at);
}

} // namespace

size_t widthAbove(const Integer &base, const Interval &range) {
  return bitWidth(range.high.get_num() - base);
}

BitSum BitSum::of(const Word &word, const Interval &range, const Integer &factor) {
  BitSum sum{{}, 0, range};
  sum.add(word, factor);
  return sum;
}

void BitSum::add(Value bit, const Integer &weight) {
  if (bit % 2 != 0)
    constant += weight;
  if (bit < 2 || weight == 0)
    return;
  Integer &total = weights[bit & ~1U];
  total += bit % 2 != 0 ? Integer(-weight) : weight;
  if (total == 0)
    weights.erase(bit & ~1U);
}

void BitSum::add(const Word &word, const Integer &factor) {
  constant += factor * word.base;
  for (size_t position = 0; position < word.bits.size(); ++position)
    add(word.bits[position], factor << position);
}

Integer Words::baseFor(std::span<const BitSum> sums, const Interval &range) {
  Integer usual = usualBase(range);
  std::optional<Integer> common;
  for (const BitSum &sum : sums) {
    if (sum.weights.empty())
      continue;
    const std::optional<Integer> own = findFreeBase(sum);
    if (!own || (common && own != common))
      return usual;
    common = own;
  }
  return common && *common <= range.low && widthAbove(*common, range) <= widthAbove(usual, range)
             ? *common
             : usual;
}

// A bit that is taken away is its complement less 1.
Word Words::add(const BitSum &sum, const Integer &base, size_t width) {
  std::vector<Values> columns(width);
  Integer constant = sum.constant - base;
  for (const auto &[bit, weight] : sum.weights) {
    const auto [plus, minus] = splitWeight(weight);
    const Value own = bit;
    forEachOne(plus, width, [&](size_t at) { columns[at].push_back(own); });
    forEachOne(minus, width, [&](size_t at) {
      columns[at].push_back(own ^ 1);
      constant -= Integer(1) << at;
    });
  }
  forEachOne(constant, width, [&](size_t at) { columns[at].push_back(1); });
  if (std::ranges::any_of(columns, [](const Values &column) { return column.size() > 1; }))
    return {gates.addColumns(width, [&](size_t at) { return columns[at]; }), base};
  Word word{{}, base};
  for (const Values &column : columns)
    word.bits.push_back(column.empty() ? 0 : column[0]);
  return word;
}

Word Words::add(const BitSum &sum) {
  const Integer base = baseFor({&sum, 1}, sum.range);
  return add(sum, base, widthAbove(base, sum.range));
}

std::pair<Values, Values> Words::align(const BitSum &a, const BitSum &b) {
  const Interval hull{std::min(a.range.low, b.range.low), std::max(a.range.high, b.range.high)};
  // Only one that has a base of its own saves an adder there.
  Integer base = hull.low.get_num();
  for (const BitSum *side : {&a, &b})
    if (!side->weights.empty())
      base = std::min(base, baseFor({side, 1}, side->range));
  const size_t width = std::max<size_t>(widthAbove(base, hull), 1);
  Values first = add(a, base, width).bits;
  return {std::move(first), add(b, base, width).bits};
}

Value Words::less(const BitSum &a, const BitSum &b) {
  if (a.range.high < b.range.low || a.range.low >= b.range.high)
    return a.range.high < b.range.low ? 1 : 0;
  // a < b is not b < a + 1, which needs no adder if it brings the bases together.
  if (const std::optional<Integer> base = findFreeBase(a);
      base && !a.weights.empty() && !b.weights.empty() && findFreeBase(b) == Integer(*base + 1)) {
    const auto [upper, lower] =
        align(b, {a.weights, a.constant + 1, {a.range.low + 1, a.range.high + 1}});
    return gates.less(upper, lower) ^ 1;
  }
  const auto [lower, upper] = align(a, b);
  return gates.less(lower, upper);
}

Value Words::equal(const BitSum &a, const BitSum &b) {
  if (a.range.high < b.range.low || b.range.high < a.range.low)
    return 0;
  const auto [first, second] = align(a, b);
  Values agree;
  for (size_t at = 0; at < first.size(); ++at)
    agree.push_back(arithmetic.differ(first[at], second[at]) ^ 1);
  return arithmetic.allOf(std::move(agree));
}

Word Words::choose(Value condition, const BitSum &a, const BitSum &b, const Interval &range) {
  const Integer base = baseFor(std::array{a, b}, range);
  Word chosen = add(a, base, widthAbove(base, range));
  const Word other = add(b, base, chosen.bits.size());
  for (size_t at = 0; at < chosen.bits.size(); ++at)
    chosen.bits[at] = arithmetic.choose(condition, chosen.bits[at], other.bits[at]);
  return chosen;
}

Word Words::pick(std::span<const Value> isChosen, std::span<const BitSum> sums,
                 const Interval &range) {
  Word picked{{}, baseFor(sums, range)};
  std::vector<Values> columns(widthAbove(picked.base, range));
  for (size_t item = 0; item < sums.size(); ++item) {
    const Word word = add(sums[item], picked.base, columns.size());
    for (size_t at = 0; at < columns.size(); ++at)
      columns[at].push_back(arithmetic.both(isChosen[item], word.bits[at]));
  }
  for (const Values &column : columns)
    picked.bits.push_back(arithmetic.unite(column));
  return picked;
}

BitSum Words::multiply(const Word &a, const Word &b, const Interval &range) {
  // In two's complement the top bit has a negative weight, and the base goes.
  const auto terms = [](const Word &word) {
    std::vector<std::pair<Value, Integer>> all{{1, word.base}};
    for (size_t at = 0; at < word.bits.size(); ++at)
      all.emplace_back(word.bits[at], Integer(1) << at);
    if (all.size() > 1 && all.back().second == -word.base) {
      all.back() = {all.back().first ^ 1, word.base};
      all.front().second = 0;
    }
    return all;
  };
  BitSum product{{}, 0, range};
  const auto others = terms(b);
  for (const auto &[x, xWeight] : terms(a))
    for (const auto &[y, yWeight] : others)
      product.add(arithmetic.both(x, y), xWeight * yWeight);
  return product;
}

// For n bits and 2^s >= 2^n d, the quotient is x ceil(2^s / d) / 2^s (Granlund and Montgomery,
// 1994).
Words::Division Words::divideByConstant(const BitSum &dividend, const Integer &divisor) {
  const Integer whole = numbers::divideDown(baseFor({&dividend, 1}, dividend.range), divisor);
  Word rest = add(dividend, whole * divisor, widthAbove(whole * divisor, dividend.range));
  rest.base = 0;
  const size_t width = rest.bits.size();
  const size_t divisorBits = bitWidth(divisor - 1);
  if (bitWidth(divisor) > width)
    return {{{}, whole}, rest};
  const bool isShift = mpz_popcount(divisor.get_mpz_t()) == 1;
  if (!isShift && carries == Carries::Ripple) {
    auto [quotient, remainder] = gates.divide(rest.bits, add({{}, divisor, {}}, 0, width).bits);
    return {{std::move(quotient), whole}, {std::move(remainder), 0}};
  }
  const size_t shift = divisorBits + (isShift ? 0 : width);
  const Integer factor = -numbers::divideDown(-(Integer(1) << shift), divisor);
  Word quotient = add(BitSum::of(rest, {}, factor), 0, bitWidth(factor << width));
  quotient.bits.erase(quotient.bits.begin(), quotient.bits.begin() + static_cast<ptrdiff_t>(shift));
  BitSum left = BitSum::of(rest, {});
  left.add(quotient, -divisor);
  return {{quotient.bits, whole}, add(left, 0, divisorBits)};
}

Words::Division Words::divide(const BitSum &dividend, const BitSum &divisor) {
  if (divisor.range.high < 0) {
    Division opposite = divide(negated(dividend), negated(divisor));
    return {std::move(opposite.quotient), negated(std::move(opposite.remainder))};
  }
  if (divisor.weights.empty())
    return divideByConstant(dividend, divisor.constant);
  // Below 0, the complements of the dividend and the quotient are their opposites less 1.
  const size_t own =
      bitWidth(std::max<Number>({dividend.range.high, -dividend.range.low - 1, 1}).get_num());
  Values size = add(dividend, 0, own + 1).bits;
  const Value isNegative = dividend.range.low < 0 ? size.back() : 0;
  size.pop_back();
  for (Value &bit : size)
    bit = arithmetic.differ(bit, isNegative);
  size.resize(std::max(own, widthAbove(0, divisor.range)), 0);
  const Word by = add(divisor, 0, size.size());
  auto [quotient, rest] = gates.divide(size, by.bits);
  if (dividend.range.low >= 0)
    return {{std::move(quotient), 0}, {std::move(rest), 0}};
  quotient.resize(own);
  for (Value &bit : quotient)
    bit = arithmetic.differ(bit, isNegative);
  quotient.push_back(isNegative ^ 1);
  const Interval range{0, divisor.range.high - 1};
  BitSum mirrored = BitSum::of({rest, 1}, range, -1);
  mirrored.add(by, 1);
  return {{std::move(quotient), -(Integer(1) << own)},
          choose(isNegative, mirrored, BitSum::of({rest, 0}, range), range)};
}

} // namespace ringsmith::exact
