#include "passes/Model/levelled/GradedChain.h"

#include <algorithm>
#include <numeric>

namespace ringsmith {
namespace {

using Kind = Dataflow::Kind;

/// The bits that real parts and outputs ask for, beyond what one rounding would need.
struct Margins {
  std::map<NodeId, Real> realParts;
  Real outputs;
};

/// The noise of a node, if each operand had as much as its own bound.
Real magnifyBounds(const NumberGraph &program, const NumberAnalysis &analysis, NodeId node) {
  const std::span<const NodeId> operands = program.graph.operands(node);
  const std::vector<Real> &bounds = analysis.bounds;
  const Real slots = analysis.ring().dimension() / 2.0L;
  switch (program.graph.kind(node)) {
  case Kind::Combine: {
    Real noise = 0;
    for (size_t i = 0; i < operands.size(); ++i)
      noise += std::abs(toReal(program.facts[node].sum.coefficients[i])) * bounds[operands[i]];
    return noise;
  }
  case Kind::Mul:
    return 2 * bounds[operands[0]] * bounds[operands[1]];
  case Kind::RowSum:
    return std::max<Real>(program.maxRows, slots / program.lanes) * std::min(program.lanes, 2U) *
           bounds[operands[0]];
  case Kind::SlotSum:
    return slots * bounds[operands[0]];
  default:
    return bounds[operands[0]];
  }
}

/// Those with which each rounding alone would use up a later tolerance or precision, but for the
/// margins. Errors are followed to the first order.
std::vector<Real> findSignificands(const NumberGraph &program, const NumberAnalysis &analysis,
                                   const Margins &margins) {
  // What the evaluation gets of an output's precision.
  constexpr Real kShareOfPrecision = 3.0L / 32;
  constexpr Real kBitsOfOnePrime = 28;
  const Dataflow &graph = program.graph;
  const std::vector<Real> &bounds = analysis.bounds;
  const Real rounding = std::log2(analysis.scale.roundingBound());
  std::vector<Real> bits(graph.size(), -INFINITY);
  const auto raise = [&](NodeId node, Real wanted) {
    if (std::isfinite(wanted))
      bits[node] = std::max(bits[node], wanted);
  };
  for (size_t output = 0; output < graph.results(); ++output) {
    const NumberType &type = program.outputs[output];
    const Real precision = type.kind == NumberType::Kind::Real ? toReal(type.precision) : 1;
    const NodeId node = graph.outputs[output];
    raise(node, rounding + 3);
    raise(node,
          rounding + margins.outputs + std::log2(bounds[node] / precision / kShareOfPrecision));
  }
  for (NodeId node = graph.size(); node-- > 0;)
    for (const NodeId operand : graph.operands(node))
      raise(operand,
            graph.kind(node) == Kind::RealPart
                ? rounding + margins.realParts.at(node) +
                      std::log2(bounds[operand] / program.facts[node].tolerance)
                : bits[node] + std::log2(magnifyBounds(program, analysis, node) / bounds[node]));
  // A real part doubles its operand's scale, and would put back any bits that a rescale took beyond
  // that.
  for (const auto &[node, margin] : margins.realParts)
    if (graph.kind(graph.operands(node)[0]) == Kind::ModSwitch)
      raise(graph.operands(node)[0], bits[node] - 1);
  // A level takes a prime in any case. With the bits that one holds, the late roundings of a stage
  // leave nearly all of its tolerance to the first.
  for (NodeId node = 0; node < graph.size(); ++node)
    raise(node, graph.kind(node) == Kind::ModSwitch ? kBitsOfOnePrime : rounding + 2);
  // The inputs' scales are public, and must not show which of them the constants weigh most.
  if (const auto inputs = std::span(bits).first(program.inputs.size()); !inputs.empty())
    std::ranges::fill(inputs, Real{std::ranges::max(inputs)});
  return bits;
}

std::vector<uint32_t> countPrimes(const Chain &chain) {
  std::vector<uint32_t> counts(chain.limbsAtLevel.size());
  std::adjacent_difference(chain.limbsAtLevel.begin(), chain.limbsAtLevel.end(), counts.begin());
  return counts;
}

class Grading {
public:
  Grading(const NumberGraph &program, const NumberAnalysis &analysis, Real mostRatio,
          const ChainTrial &build)
      : program(program), analysis(analysis), mostRatio(mostRatio), build(build) {}

  std::optional<ChainPrecision> run() && {
    fitMargins();
    if (best)
      shaveLevels();
    return best;
  }

private:
  /// Each trial tells how much of each tolerance is used.
  void fitMargins() {
    constexpr int kTrials = 6;
    constexpr Real kFirstMargin = 2;
    constexpr Real kLongestLeap = 8;
    Margins margins{{}, kFirstMargin};
    for (NodeId node = 0; node < program.graph.size(); ++node)
      if (program.graph.kind(node) == Kind::RealPart)
        margins.realParts[node] = kFirstMargin;
    for (int trial = 0; trial < kTrials; ++trial) {
      const ChainPrecision precision{0, 0, findSignificands(program, analysis, margins)};
      const std::optional<Chain> chain = build(precision);
      if (!chain)
        return;
      keepIfShorter(*chain, precision);
      // The last trials only add bits, so that one of them is sure to be precise.
      const auto adjust = [&](Real &margin, Real ratio) {
        const Real lacking = std::log2(ratio / mostRatio);
        if (lacking > 0 || (lacking < -0.5 && trial < kTrials / 2))
          margin = std::max<Real>(margin + std::min(lacking + 0.25L, kLongestLeap), -1);
      };
      adjust(margins.outputs, chain->outputRatio);
      for (auto &[node, margin] : margins.realParts)
        adjust(margin, analysis.strain(node, analysis[program.graph.operands(node)[0]]));
    }
  }

  /// A level with a prime less leaves its values larger. Later levels may need just that, or have
  /// room to spare.
  void shaveLevels() {
    for (size_t level = best->mostPrimes.size(); level-- > 1;) {
      ChainPrecision precision = *best;
      if (precision.mostPrimes[level] == 0)
        continue;
      --precision.mostPrimes[level];
      std::fill_n(precision.mostPrimes.begin(), level, UINT32_MAX);
      if (const std::optional<Chain> chain = build(precision))
        keepIfShorter(*chain, precision);
    }
  }

  void keepIfShorter(const Chain &chain, const ChainPrecision &precision) {
    const std::pair size(chain.limbsAtLevel.back(),
                         std::reduce(chain.limbsAtLevel.begin(), chain.limbsAtLevel.end()));
    if (!(chain.errorRatio <= mostRatio) || (best && size >= leastSize))
      return;
    leastSize = size;
    best = precision;
    best->mostPrimes = countPrimes(chain);
  }

  const NumberGraph &program;
  const NumberAnalysis &analysis;
  Real mostRatio;
  const ChainTrial &build;
  std::optional<ChainPrecision> best;
  std::pair<uint32_t, uint32_t> leastSize; ///< The limbs of its top level, and of all levels.
};

} // namespace

std::optional<ChainPrecision> gradeChain(const NumberGraph &program, const NumberAnalysis &analysis,
                                         Real mostRatio, const ChainTrial &build) {
  return Grading(program, analysis, mostRatio, build).run();
}

} // namespace ringsmith
