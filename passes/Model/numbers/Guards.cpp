#include "passes/Model/numbers/Guards.h"

#include "passes/Model/numbers/Functions.h"
#include "passes/Model/numbers/Ranges.h"
#include "runtime/common/netlist/Stages.h"
#include "runtime/common/netlist/Tensors.h"

#include <cmath>
#include <map>

namespace ringsmith::numbers {
namespace {

/// From 1 on, no band reaches 0, and each further level narrows them. The last has none.
constexpr unsigned kLastLevel = 5;
/// A band's share of its range. Before squarings, a narrow one saves more levels than its check
/// takes.
constexpr double kBandShare = 1.0 / 4;
constexpr double kNarrowBandShare = 1.0 / 16;

/// Whether each node is a term of the argument of a jump.
std::vector<bool> findCompared(const Formula &formula) {
  std::vector<bool> isCompared(formula.nodes.size());
  for (NodeId id = formula.nodes.size(); id-- > 0;)
    if (const Node &node = formula.nodes[id];
        isFunction(node, Step) || (isCompared[id] && node.kind == Kind::Sum))
      for (const NodeId operand : node.operands)
        isCompared[operand] = true;
  return isCompared;
}

Guard chooseGuard(const Formula &formula, const Node &check, unsigned level, double share) {
  const Bounds range = Bounds::of({check.coefficients[0], check.coefficients[1]});
  if (level == kLastLevel)
    return {range};
  const Bounds proved = Bounds::of(formula.nodes[check.operands[0]].type.range);
  const double widest = range.width() * share;
  const double narrowed = widest / std::pow(4, std::max(level, 1U) - 1);
  // An end that is proved needs no care, since the proof keeps values out of its band.
  const auto choose = [&](double end, bool isProved) {
    return isProved || level == 0 ? widest : end >= 0 ? std::min(narrowed, end / 2) : narrowed;
  };
  return {range, choose(range.low, proved.low >= range.low),
          choose(-range.high, proved.high <= range.high)};
}

} // namespace

Guard Guard::of(const Node &check) {
  const std::vector<Number> &given = check.coefficients;
  return {Bounds::of({given[0] + given[2], given[1] - given[3]}), toDouble(given[2]),
          toDouble(given[3])};
}

TracedFormula addGuards(const TracedFormula &formula, const std::vector<bool> &secretInputs,
                        Jumps jumps) {
  const std::vector<bool> isSecret = formula.spreadFrom(secretInputs);
  const std::vector<bool> isCompared = findCompared(formula);
  std::vector<bool> feedsDomain(formula.nodes.size());
  std::vector<bool> isArgument(formula.nodes.size());
  for (NodeId id = formula.nodes.size(); id-- > 0;)
    if (const Node &node = formula.nodes[id];
        hasDomain(node) || (feedsDomain[id] && !isFunction(node, Check)))
      for (const NodeId operand : node.operands) {
        feedsDomain[operand] = true;
        isArgument[operand] = isArgument[operand] || hasDomain(node);
      }

  for (unsigned level = 0;; ++level) {
    TracedFormula widened = formula;
    for (NodeId id = 0; id < formula.nodes.size(); ++id)
      if (const Node &node = formula.nodes[id]; isSecret[id] && isFunction(node, Check)) {
        const Guard guard = chooseGuard(
            formula, node, !feedsDomain[id] ? 0 : std::max(level, isArgument[id] ? 1U : 0U),
            jumps == Jumps::Squared && isCompared[id] ? kNarrowBandShare : kBandShare);
        widened.nodes[id].coefficients = {node.coefficients[0] - guard.below,
                                          node.coefficients[1] + guard.above, guard.below,
                                          guard.above};
      }
    try {
      proveRanges(widened);
      return widened;
    } catch (const FormulaError &) {
      if (level == kLastLevel)
        throw;
    }
  }
}

// Each value is mapped so that what is accepted lies from -1 to 1, and goes through a Chebyshev
// polynomial, which grows faster beyond that than any other. The mean of those over all values and
// slots is at most 1 without a breach, and at least `kBreach` with one. Squaring then parts the two
// so far that the output's flood hides the first.
NodeId BreachCounter::add(TracedFormula &formula) const {
  constexpr double kBreach = 8;
  constexpr double kNoise = 1.0 / 16;
  constexpr unsigned kSquarings = 3;
  constexpr double kMostShrinking = 32;
  const std::vector<NodeStage> stages = findStages(formula);
  const auto spanOf = [&](const Watched &each) {
    return !stages[each.node].isPerRow ? Kind::Sum : each.spreads ? Kind::RowSum : Kind::BatchSum;
  };
  const auto slotsOf = [&](Kind span) -> double {
    return span == Kind::Sum      ? 1
           : span == Kind::RowSum ? static_cast<double>(formula.maxRows)
                                  : Formula::kMostSlots;
  };
  const std::vector<uint32_t> widths = findWidths(formula);
  double count = 0;
  for (const Watched &each : watched)
    count += std::max(widths[each.node], 1U);
  std::map<Kind, std::vector<NodeId>> terms;
  std::vector<NodeId> tensors;
  // Doublings overshoot. Shrinking the mean by part of that lets all before it have more noise.
  double shrinking = kMostShrinking;
  for (const Watched &each : watched) {
    RealBuilder builder(formula, each.origin);
    const Bounds accepted = each.guard.reach(0.25);
    const double growth = std::acosh(1 + each.guard.narrower() / accepted.width());
    const double needed = std::acosh(2 * kBreach * count * slotsOf(spanOf(each)));
    NodeId value = builder.assume(builder.toUnitRange(each.node, accepted), {-1, 1});
    NodeId square = builder.product(value, value);
    int doublings = 1;
    for (; std::ldexp(growth, doublings) < needed; ++doublings) {
      value = builder.affine(square, 2, -1);
      square = builder.product(value, value);
    }
    // Noise that is so much larger takes at most half of a breach's growth.
    shrinking = std::clamp(std::exp(std::ldexp(growth, doublings) - needed) / 4, 1.0, shrinking);
    (widths[each.node] != 0 ? tensors : terms[spanOf(each)]).push_back(square);
  }

  shrinking = std::exp2(std::floor(std::log2(shrinking)));
  RealBuilder builder(formula, watched.back().origin);
  std::vector<NodeId> means;
  for (auto &[span, squares] : terms) {
    const NodeId sum = builder.sum(std::move(squares));
    means.push_back(builder.affine(span == Kind::Sum ? sum : builder.total(span, sum),
                                   1 / count / slotsOf(span)));
  }
  if (!tensors.empty())
    means.push_back(
        builder.affine(formula.add(makeNode(Kind::BatchSum, realType(), std::move(tensors)),
                                   watched.back().origin),
                       1 / count / slotsOf(Kind::BatchSum)));
  // The output's own precision would allow the mean so much noise that a breach could be lost in
  // it.
  NodeId value = builder.settle(builder.sum(std::move(means), 1 / shrinking),
                                Bounds{0, 1}.widened(kNoise), kNoise);
  for (unsigned squaring = 0; squaring < kSquarings; ++squaring)
    value = builder.product(value, value);
  return value;
}

} // namespace ringsmith::numbers
