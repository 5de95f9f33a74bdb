#include "passes/FHE/Model/Chain.h"

#include "runtime/params/Lookup.h"
#include "runtime/params/Primes.h"

#include <algorithm>

namespace ringsmith {
namespace {

using Kind = Dataflow::Kind;

/// A key switch may add this share of its operand's noise.
constexpr Real kKeyNoiseShare = 0.25;
/// Keeps `settleFactor` from raising a factor.
constexpr Real kNoSignificand = -1e4;
constexpr double kMarginBits = 0.01;
/// A spare level has room for a sum of so many products of sums of so many values.
constexpr Real kSpareTerms = 16;

/// Primes of `bits` in all, or up to `shavedBits` less if that saves one. Empty if there are none.
std::vector<Prime> takeLevel(double bits, double shavedBits, PrimePool &pool) {
  if (pool.isFixed())
    return pool.take(bits - shavedBits);
  const double count = std::clamp<double>(std::ceil((bits - shavedBits) / pool.primeBits()), 1,
                                          Parameters::kMaxLimbs);
  const double most = log2Product(pool.largest(INFINITY, static_cast<size_t>(count)));
  return pool.take(bits - most <= shavedBits ? std::min(bits, most - kMarginBits) : bits);
}

class ChainBuilder {
public:
  ChainBuilder(const NumberGraph &program, std::span<const uint32_t> levels,
               NumberAnalysis &analysis, Real significand)
      : program(program), graph(program.graph), levels(levels), analysis(analysis),
        scheme(*analysis.scheme), significand(significand),
        nodesAtLevel(levels.empty() ? 1 : std::ranges::max(levels) + 1),
        above(nodesAtLevel.size(), 1) {
    for (NodeId node = 0; node < graph.size(); ++node)
      nodesAtLevel[levels[node]].push_back(node);
    chain.significand = significand;
    chain.factors.resize(graph.size());
  }

  std::optional<Chain> run(Thrift thrift, double limitBits, PrimePool &pool) && {
    std::vector<std::vector<Prime>> primes(nodesAtLevel.size());
    if (program.lookupRing != 0 && !pool.isFixed())
      primes[0] = pool.take(lookup::kLeastPrimeBits + 1);
    for (size_t level = nodesAtLevel.size(); level-- > 0;) {
      if (level + 1 < nodesAtLevel.size()) {
        const double bits = excessBits(level);
        if (!(bits <= thrift.skippedBits) || handsOver(level)) {
          primes[level + 1] = takeLevel(bits, handsOver(level) ? 0 : thrift.shavedBits, pool);
          limitBits -= log2Product(primes[level + 1]);
          if (primes[level + 1].empty() || limitBits < 0)
            return std::nullopt;
        }
        above[level] = above[level + 1] * product(primes[level + 1]);
      }
      for (const NodeId node : nodesAtLevel[level])
        visit(node);
    }
    Real modulus = judgeOutputs();
    std::vector<Prime> spare;
    if (!takeSpareLevels(pool, spare, modulus))
      return std::nullopt;
    const std::vector<Prime> last = pool.takeLowest(static_cast<double>(std::log2(modulus)) +
                                                    kMarginBits - log2Product(primes[0]));
    primes[0].insert(primes[0].end(), last.begin(), last.end());
    primes[0].insert(primes[0].end(), spare.begin(), spare.end());
    for (const std::vector<Prime> &step : primes) {
      chain.primes.insert(chain.primes.end(), step.begin(), step.end());
      chain.limbsAtLevel.push_back(chain.primes.size());
    }
    if (last.empty() || log2Product(primes[0]) > limitBits ||
        chain.primes.size() >= Parameters::kMaxLimbs)
      return std::nullopt;
    return std::move(chain);
  }

private:
  /// Whether its values go to another program, which takes them for fresh ones.
  [[nodiscard]] bool handsOver(size_t level) const {
    return level == 0 && program.reuse.spareDepth != 0;
  }

  /// A fresh ciphertext is noisier than a switched one, so it needs more bits to be as precise.
  [[nodiscard]] Real significandAt(size_t level) const {
    const NoiseScale &scale = analysis.scale;
    return significand +
           (handsOver(level) ? std::log2(scale.freshBound / scale.roundingBound()) : 0);
  }

  /// Also raises `modulus` to what the last of their products needs.
  bool takeSpareLevels(PrimePool &pool, std::vector<Prime> &spare, Real &modulus) {
    const Estimate operand{.noise =
                               kSpareTerms * scheme.noiseStep() * analysis.scale.roundingBound(),
                           .bound = 1,
                           .factor = scheme.settleFactor(1, 1, significandAt(0))};
    Estimate sum = scheme.multiply(operand, operand);
    const Real keyNoise =
        kKeyNoiseShare * sum.noise / (kSpareTerms * kSpareTerms * scheme.noiseStep());
    sum.noise = kSpareTerms * (sum.noise + scheme.finishingNoise());
    sum.bound = kSpareTerms;
    for (uint32_t level = 0; level < program.reuse.spareDepth; ++level) {
      const std::vector<Prime> more =
          pool.take(static_cast<double>(scheme.excessBits(sum, significand)));
      if (more.empty())
        return false;
      spare.insert(spare.begin(), more.begin(), more.end());
      modulus = std::max(modulus, scheme.leastModulus(sum));
      chain.relinearizationNoise = std::min(chain.relinearizationNoise, keyNoise);
    }
    return true;
  }

  [[nodiscard]] Estimate at(NodeId node, size_t level) const {
    const Estimate &value = analysis[node];
    if (!scheme.widensProducts() || value.isPlaintext)
      return value;
    return analysis.switched(value, above[level] / above[levels[node]], value.factor);
  }

  /// Of the switches that lead to `level`.
  [[nodiscard]] double excessBits(size_t level) const {
    Real most = 0;
    for (const NodeId node : nodesAtLevel[level])
      if (graph.kind(node) == Kind::ModSwitch) {
        const Real bits =
            scheme.excessBits(at(graph.operands(node)[0], level + 1), significandAt(level));
        most = std::isnan(bits) ? INFINITY : std::max(most, bits);
      }
    // Under BGV, a weight of up to T first makes the factor 1.
    return static_cast<double>(most + (handsOver(level) ? std::log2(scheme.noiseStep()) : 0));
  }

  [[nodiscard]] Number chooseFactor(NodeId node, const NumberAnalysis::Step &step) const {
    const Real bound = analysis.bounds[node];
    const Terms operands = step.operands;
    if (graph.kind(node) == Kind::Combine)
      return scheme.sumFactor(program.facts[node].sum, operands, bound, significand);
    if (graph.kind(node) == Kind::Repack)
      return analysis.repackScales.factor();
    if (const std::vector<double> &scales = program.reuse.inputScales;
        node < scales.size() && scales[node] != 0)
      return scales[node];
    if (step.divisor != 1 && handsOver(levels[node]) && scheme.noiseStep() != 1)
      return 1;
    if (operands.empty())
      return scheme.sourceFactor({.bound = bound, .isPlaintext = graph.kind(node) != Kind::Input},
                                 significand);
    if (graph.kind(node) == Kind::Mul)
      return scheme.settleFactor(scheme.multiply(operands[0], operands[1]).factor, bound,
                                 kNoSignificand);
    if (step.divisor != 1)
      return scheme.settleFactor(scheme.divide(operands[0].factor, step.divisor), bound,
                                 significandAt(levels[node]));
    return operands[0].factor;
  }

  void visit(NodeId node) {
    const Kind kind = graph.kind(node);
    const size_t from = levels[node] + (kind == Kind::ModSwitch ? 1 : 0);
    std::vector<Estimate> operands;
    operands.reserve(graph.operands(node).size());
    for (const NodeId operand : graph.operands(node))
      operands.push_back(at(operand, from));
    NumberAnalysis::Step step{operands, 1, above[levels[node]] / above[from]};
    step.factor = chain.factors[node] = chooseFactor(node, step);
    if (kind == Kind::Relinearize || kind == Kind::Repack || graph.movesSlots(node)) {
      const Real noise =
          kind == Kind::Repack ? analysis.scale.freshBound : operands[0].leastNoise();
      step.keyNoise = kKeyNoiseShare *
                      std::max<Real>(noise / scheme.noiseStep(), analysis.scale.roundingBound());
      Real &least = kind == Kind::Relinearize ? chain.relinearizationNoise : chain.rotationNoise;
      least = std::min(least, step.keyNoise);
    }
    analysis.visit(node, step);
    chain.wideSize = std::max(chain.wideSize, analysis[node].wideSize);
  }

  /// Returns the least modulus at which all of them decrypt.
  Real judgeOutputs() {
    Real modulus = 1;
    for (size_t i = 0; i < graph.outputs.size(); ++i) {
      const Estimate value = at(graph.outputs[i], 0);
      const Real least = analysis.leastModulus(value, i);
      modulus = std::isnan(least) ? INFINITY : std::max(modulus, least);
      if (const Real ratio = scheme.error(value) / allowedError(program, i);
          ratio > chain.errorRatio) {
        chain.errorRatio = ratio;
        chain.worstOutput = i;
      }
    }
    return modulus;
  }

  const NumberGraph &program;
  const Dataflow &graph;
  std::span<const uint32_t> levels;
  NumberAnalysis &analysis;
  const NumberScheme &scheme;
  Real significand;
  std::vector<std::vector<NodeId>> nodesAtLevel;
  std::vector<Integer> above; ///< The product of the primes that each level lacks.
  Chain chain;
};

} // namespace

std::vector<uint32_t> numberLevels(const Dataflow &graph, bool widensProducts) {
  std::vector<uint32_t> levels = switchLevels(graph);
  if (!widensProducts)
    return levels;
  for (NodeId node = 0; node < graph.size(); ++node)
    for (const NodeId operand : graph.operands(node))
      if (graph.nodes[operand].isProductForm)
        levels[node] = std::max(levels[node], levels[operand]);
  for (NodeId node = graph.size(); node-- > 0;)
    for (const NodeId operand : graph.operands(node))
      levels[operand] =
          std::max(levels[operand], levels[node] + (graph.kind(node) == Kind::ModSwitch ? 1 : 0));
  return levels;
}

std::optional<Chain> buildChain(const NumberGraph &program, std::span<const uint32_t> levels,
                                NumberAnalysis &analysis, Real significand, Thrift thrift,
                                double limitBits, PrimePool &pool) {
  return ChainBuilder(program, levels, analysis, significand).run(thrift, limitBits, pool);
}

} // namespace ringsmith
