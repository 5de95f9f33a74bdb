#include "passes/Model/numbers/Exact.h"

#include "passes/Model/numbers/Functions.h"
#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/netlist/NumberText.h"
#include "runtime/common/netlist/PortForm.h"

#include <algorithm>

namespace ringsmith::numbers {
namespace {

Interval hullOf(std::span<const Interval> ranges) {
  return {std::ranges::min_element(ranges, {}, &Interval::low)->low,
          std::ranges::max_element(ranges, {}, &Interval::high)->high};
}

Interval boundQuotient(const Interval &dividend, const Interval &divisor) {
  const auto corner = [](const Number &a, const Number &b) {
    return divideDown(a.get_num(), b.get_num());
  };
  const auto [low, high] = std::minmax<Integer>(
      {corner(dividend.low, divisor.low), corner(dividend.low, divisor.high),
       corner(dividend.high, divisor.low), corner(dividend.high, divisor.high)});
  return {low, high};
}

Interval boundRemainder(const Interval &dividend, const Interval &divisor) {
  if (divisor.high < 0) {
    const Interval opposite =
        boundRemainder({-dividend.high, -dividend.low}, {-divisor.high, -divisor.low});
    return {-opposite.high, -opposite.low};
  }
  if (const Interval quotient = boundQuotient(dividend, divisor);
      quotient.low == quotient.high && (quotient.low == 0 || divisor.low == divisor.high))
    return {dividend.low - quotient.low * divisor.low, dividend.high - quotient.low * divisor.low};
  const Number most = divisor.high - 1;
  return {0, dividend.low >= 0 ? std::min(dividend.high, most) : most};
}

void checkDivisor(const TracedFormula &formula, NodeId at, const Interval &divisor) {
  if (divisor.low == 0 && divisor.high == 0)
    formula.fail(at, "division by zero");
  if (divisor.low <= 0 && divisor.high >= 0)
    formula.fail(at, "the divisor may be 0: its range is " + describe(divisor) +
                         "; narrow that, or clamp it, as in '" +
                         (divisor.high > 0 ? "max(d, 1)'" : "min(d, -1)'") +
                         " (for a decimal, these count units of its last place)");
}

/// The first and the last position that an index reaches, among `count`.
std::pair<size_t, size_t> checkIndex(const TracedFormula &formula, NodeId at, const Interval &index,
                                     size_t count) {
  if (index.low < 0 || index.high >= count)
    formula.fail(at, "this index may be out of range: it runs from " + describe(index) +
                         ", and there are " + std::to_string(count) +
                         " elements; narrow that range, or clamp it, as in 'min(max(i, 0), " +
                         std::to_string(count - 1) + ")'");
  return {index.low.get_num().get_ui(), index.high.get_num().get_ui()};
}

void checkBit(const TracedFormula &formula, NodeId at, const Interval &range) {
  if (range.low < 0 || range.high > 1)
    formula.fail(at, "this takes 0 or 1, but gets " + describe(range));
}

Interval boundBit(const Interval &range, const Number &position) {
  const auto upper = [&](const Number &end) {
    return Integer(end.get_num() >> position.get_num().get_ui());
  };
  const int bit = mpz_odd_p(upper(range.low).get_mpz_t());
  return upper(range.low) == upper(range.high) ? Interval{bit, bit} : Interval{0, 1};
}

/// A sum that equals the function `node`, if the ranges show one.
std::optional<Node> findEqualSum(const Formula &formula, const Node &node) {
  const auto sum = [&](size_t operand, const Number &factor, const Number &constant) {
    return makeSum(node.type, {node.operands[operand]}, {factor}, constant);
  };
  const Interval &first = formula.nodes[node.operands.front()].type.range;
  const Interval &last = formula.nodes[node.operands.back()].type.range;
  const bool isBit = first == Interval{0, 1};
  if (node.type.range.low == node.type.range.high)
    return makeSum(node.type, {}, {}, node.type.range.low);
  if (node.function == Abs && (first.low >= 0 || first.high <= 0))
    return sum(0, first.low >= 0 ? 1 : -1, 0);
  if (node.function == Max && (first.low >= last.high || last.low >= first.high))
    return sum(first.low >= last.high ? 0 : 1, 1, 0);
  if (node.function == Zero && isBit)
    return sum(0, -1, 1);
  if (node.function == Bit && isBit)
    return sum(0, 1, 0);
  if (node.function == Remainder)
    if (const Interval quotient = boundQuotient(first, last); quotient.low == quotient.high)
      return makeSum(node.type, node.operands, {1, -quotient.low}, 0);
  return std::nullopt;
}

} // namespace

bool isChoice(const Node &node) { return isFunction(node, Select) || isFunction(node, Element); }

Integer divideDown(const Integer &dividend, const Integer &divisor) {
  Integer quotient;
  mpz_fdiv_q(quotient.get_mpz_t(), dividend.get_mpz_t(), divisor.get_mpz_t());
  return quotient;
}

Interval boundExact(const TracedFormula &formula, NodeId at, std::span<const Interval> operands) {
  const Node &node = formula.nodes[at];
  const auto &[low, high] = operands[0];
  switch (node.function) {
  case Max:
    return {std::max(low, operands[1].low), std::max(high, operands[1].high)};
  case Negative:
    return {high < 0 ? 1 : 0, low < 0 ? 1 : 0};
  case Zero:
    return {low == 0 && high == 0 ? 1 : 0, low <= 0 && high >= 0 ? 1 : 0};
  case Xor:
    checkBit(formula, at, hullOf(operands));
    return {0, 1};
  case Bit:
    return boundBit(operands[0], node.coefficients[0]);
  case Select:
    checkBit(formula, at, operands[0]);
    return hullOf(operands.subspan(1));
  case Quotient:
  case Remainder:
    checkDivisor(formula, at, operands[1]);
    return (node.function == Quotient ? boundQuotient : boundRemainder)(operands[0], operands[1]);
  case Entry: {
    const auto [first, last] = checkIndex(formula, at, operands[0], node.coefficients.size());
    const auto [least, greatest] =
        std::ranges::minmax_element(std::span(node.coefficients).subspan(first, last - first + 1));
    return {*least, *greatest};
  }
  case Element: {
    const auto [first, last] = checkIndex(formula, at, operands[0], operands.size() - 1);
    return hullOf(operands.subspan(1 + first, last - first + 1));
  }
  case Among: {
    const auto next = std::ranges::lower_bound(node.coefficients, low);
    const int mayBe = next != node.coefficients.end() && *next <= high ? 1 : 0;
    return {low == high ? mayBe : 0, mayBe};
  }
  case Order:
    return {orderKey(toDouble(low)), orderKey(toDouble(high))};
  default:
    return boundFunction(formula, at, operands[0]);
  }
}

TracedFormula simplifyByRanges(const TracedFormula &formula) {
  return formula.rebuild([&](TracedFormula &built, NodeId id, Node node) {
    std::optional<Node> sum = node.isExactFunction() ? findEqualSum(built, node) : std::nullopt;
    return built.add(sum ? std::move(*sum) : std::move(node), formula.origins[id]);
  });
}

void checkOrders(const TracedFormula &formula, const std::vector<bool> &secretInputs) {
  const std::vector<bool> isSecret = formula.spreadFrom(secretInputs);
  for (NodeId id = 0; id < formula.nodes.size(); ++id) {
    if (!isSecret[id] || !isFunction(formula.nodes[id], Order))
      continue;
    const Node &operand = formula.nodes[formula.nodes[id].operands[0]];
    if (operand.kind != Kind::Input)
      formula.fail(
          id, "a computed value or a decimal that is compared with a real needs a gap in which "
              "the result is unspecified, as in 'a < b within 0.01' or 'argmax(a, 0.01)'; integers "
              "and decimals "
              "need none among themselves, nor do real inputs");
    if (!isReal(operand.type) && operand.type.range.high - operand.type.range.low >= kMostTabulated)
      formula.fail(id, "an integer that is compared with a real input has at most " +
                           std::to_string(kMostTabulated) +
                           " values; declare both inputs 'real', or both 'decimal'");
  }
}

bool comparesSecrets(const TracedFormula &formula, const std::vector<bool> &secretInputs) {
  const std::vector<bool> isSecret = formula.spreadFrom(secretInputs);
  for (NodeId id = 0; id < formula.nodes.size(); ++id)
    if (const Node &node = formula.nodes[id];
        isSecret[id] && (node.isExactFunction() || comparesRows(node)))
      return true;
  return false;
}

} // namespace ringsmith::numbers
