#include "passes/Model/levelled/Chain.h"

#include "runtime/common/params/Lookup.h"
#include "runtime/common/params/Primes.h"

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
               NumberAnalysis &analysis, Real significand, Protection protection, PrimePool &pool)
      : program(program), graph(program.graph), levels(levels), analysis(analysis),
        scheme(*analysis.scheme), significand(significand), protection(protection), pool(pool),
        nodesAtLevel(levels.empty() ? 1 : std::ranges::max(levels) + 1),
        above(nodesAtLevel.size(), 1) {
    for (NodeId node = 0; node < graph.size(); ++node)
      nodesAtLevel[levels[node]].push_back(node);
    chain.significand = significand;
    chain.factors.resize(graph.size());
  }

  std::optional<Chain> run(PrimeSlack slack) && {
    std::vector<std::vector<Prime>> primes(nodesAtLevel.size());
    if (program.lookupRing != 0 && !pool.isFixed())
      primes[0] = pool.take(lookup::kLeastPrimeBits + 1);
    size_t taken = 0;
    for (size_t level = nodesAtLevel.size(); level-- > 0;) {
      if (level + 1 < nodesAtLevel.size()) {
        const double bits = excessBits(level);
        if (!(bits <= slack.skippedBits) && (level != 0 || !slack.skipsLast)) {
          primes[level + 1] = takeLevel(coarse(bits), slack.shavedBits, pool);
          taken += primes[level + 1].size();
          if (primes[level + 1].empty() || taken >= Parameters::kMaxLimbs)
            return std::nullopt;
        }
        above[level] = above[level + 1] * product(primes[level + 1]);
      }
      for (const NodeId node : nodesAtLevel[level])
        visit(node);
    }
    if (!takeOutputPrimes(primes[0]))
      return std::nullopt;
    for (const std::vector<Prime> &step : primes) {
      chain.primes.insert(chain.primes.end(), step.begin(), step.end());
      chain.limbsAtLevel.push_back(chain.primes.size());
    }
    if (chain.primes.size() >= Parameters::kMaxLimbs)
      return std::nullopt;
    return std::move(chain);
  }

private:
  /// Primes are public, and one that fitted its noise closely would show the circuit's constants.
  [[nodiscard]] double coarse(Real bits) const {
    return static_cast<double>(protection.hidesConstants && !pool.isFixed() ? std::ceil(bits)
                                                                            : bits);
  }

  /// Completes the lowest level: the primes that decrypt, then any spare levels, then those that
  /// sanitizing divides a result by before it is handed over.
  bool takeOutputPrimes(std::vector<Prime> &lowest) {
    const bool handsOver = program.reuse.spareDepth != 0;
    std::vector<Estimate> values;
    values.reserve(graph.outputs.size());
    for (const NodeId output : graph.outputs)
      values.push_back(at(output, 0));
    OutputNeeds needs = analysis.modelOutputs(std::move(values))->needs(protection, handsOver);
    chain.errorRatio = needs.errorRatio;
    chain.worstOutput = needs.worstOutput;
    std::vector<Prime> divided;
    std::vector<Prime> spare;
    if (handsOver) {
      divided = pool.take(coarse(std::log2(needs.divisor) + kMarginBits));
      if (divided.empty() || !takeSpareLevels(spare, needs))
        return false;
    }
    const std::vector<Prime> last =
        pool.takeLowest(coarse(std::log2(needs.modulus) + kMarginBits) - log2Product(lowest));
    for (const std::vector<Prime> &part : {last, spare, divided})
      lowest.insert(lowest.end(), part.begin(), part.end());
    chain.keptLimbs = handsOver ? lowest.size() - divided.size() : 0;
    return !last.empty();
  }

  /// Also raises the modulus to what the last of their products needs. A later program takes its
  /// inputs for fresh ones, which need more bits than switched ones to be as precise.
  bool takeSpareLevels(std::vector<Prime> &spare, OutputNeeds &needs) {
    const NoiseScale &scale = analysis.scale;
    const Estimate operand{
        .noise = kSpareTerms * scheme.noiseStep() * scale.roundingBound(),
        .bound = 1,
        .factor = scheme.settleFactor(
            1, 1, significand + std::log2(scale.freshBound / scale.roundingBound()))};
    Estimate sum = scheme.multiply(operand, operand);
    const Real keyNoise =
        kKeyNoiseShare * sum.noise / (kSpareTerms * kSpareTerms * scheme.noiseStep());
    sum.noise = kSpareTerms * (sum.noise + scheme.finishingNoise());
    sum.bound = kSpareTerms;
    for (uint32_t level = 0; level < program.reuse.spareDepth; ++level) {
      const std::vector<Prime> more = pool.take(coarse(scheme.excessBits(sum, significand)));
      if (more.empty())
        return false;
      spare.insert(spare.begin(), more.begin(), more.end());
    }
    needs.modulus = std::max(needs.modulus, scheme.leastModulus(sum) * needs.laterRoom);
    chain.relinearizationNoise = std::min(chain.relinearizationNoise, keyNoise);
    return true;
  }

  [[nodiscard]] Estimate at(NodeId node, size_t level) const {
    const Estimate &value = analysis[node];
    if (!widensProducts(analysis.schemeKind()) || value.isPlaintext)
      return value;
    return analysis.switched(value, above[level] / above[levels[node]], value.factor);
  }

  /// The excess bits of the switches that lead to `level`.
  [[nodiscard]] double excessBits(size_t level) const {
    Real most = 0;
    for (const NodeId node : nodesAtLevel[level])
      if (graph.kind(node) == Kind::ModSwitch) {
        const Real bits = scheme.excessBits(at(graph.operands(node)[0], level + 1), significand);
        most = std::isnan(bits) ? INFINITY : std::max(most, bits);
      }
    return static_cast<double>(most);
  }

  [[nodiscard]] Number chooseFactor(NodeId node, const NumberAnalysis::Step &step) const {
    const Real bound = analysis.bounds[node];
    const Terms operands = step.operands;
    if (graph.kind(node) == Kind::Combine)
      return scheme.sumFactor(program.facts[node].sum, operands, bound, significand);
    if (graph.kind(node) == Kind::Repack)
      return analysis.repackScales.factor();
    if (const std::vector<double> &scales = program.reuse.inputScales;
        pool.isFixed() && node < scales.size() && scales[node] != 0)
      return scales[node];
    if (operands.empty())
      return scheme.sourceFactor({.bound = bound, .isPlaintext = graph.kind(node) != Kind::Input},
                                 significand);
    if (graph.kind(node) == Kind::Mul)
      return scheme.settleFactor(scheme.multiply(operands[0], operands[1]).factor, bound,
                                 kNoSignificand);
    if (step.divisor != 1)
      return scheme.settleFactor(scheme.divide(operands[0].factor, step.divisor), bound,
                                 significand);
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

  const NumberGraph &program;
  const Dataflow &graph;
  std::span<const uint32_t> levels;
  NumberAnalysis &analysis;
  const NumberScheme &scheme;
  Real significand;
  Protection protection;
  PrimePool &pool;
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
                                NumberAnalysis &analysis, Real significand, PrimeSlack slack,
                                Protection protection, PrimePool &pool) {
  return ChainBuilder(program, levels, analysis, significand, protection, pool).run(slack);
}

} // namespace ringsmith
