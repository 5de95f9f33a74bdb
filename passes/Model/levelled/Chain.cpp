#include "passes/Model/levelled/Chain.h"

#include "runtime/common/params/Lookup.h"
#include "runtime/common/params/Primes.h"
#include "runtime/common/params/bootstrap/Choice.h"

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
/// A bootstrap takes values up to this times their bound, which leaves room for their noise.
constexpr Real kBootstrapRoom = 1 + 1.0L / 32;

/// Primes of `bits` in all, or up to `shavedBits` less if that saves one. Empty if there are none.
std::vector<Prime> takeLevel(double bits, double shavedBits, uint32_t mostPrimes, PrimePool &pool) {
  if (pool.isFixed() && mostPrimes == UINT32_MAX)
    return pool.take(bits - shavedBits);
  if (pool.isFixed()) {
    std::vector<Prime> primes;
    for (uint32_t count = 0; count < mostPrimes; ++count)
      std::ranges::copy(pool.take(1), std::inserter(primes, primes.begin()));
    return primes;
  }
  const double count = std::clamp<double>(std::ceil((bits - shavedBits) / pool.primeBits()), 1,
                                          Parameters::kMaxLimbs);
  const double most =
      log2Product(pool.largest(INFINITY, std::min<size_t>(static_cast<size_t>(count), mostPrimes)));
  return pool.take(
      bits - most <= shavedBits || count >= mostPrimes ? std::min(bits, most - kMarginBits) : bits);
}

class ChainBuilder {
public:
  ChainBuilder(const NumberGraph &program, std::span<const uint32_t> levels,
               NumberAnalysis &analysis, const ChainPrecision &precision, Protection protection,
               PrimePool &pool)
      : program(program), graph(program.graph), levels(levels), analysis(analysis),
        scheme(*analysis.scheme), significand(precision.significand),
        bootstrapBits(precision.bootstrapBits), significands(precision.significands),
        mostPrimes(precision.mostPrimes), protection(protection), pool(pool),
        nodesAtLevel(levels.empty() ? 1 : std::ranges::max(levels) + 1),
        above(nodesAtLevel.size(), 1) {
    for (NodeId node = 0; node < graph.size(); ++node)
      nodesAtLevel[levels[node]].push_back(node);
    chain.significand = significand;
    chain.factors.resize(graph.size());
    keyNoises.resize(graph.size());
  }

  std::optional<Chain> run(PrimeSlack slack) && {
    std::vector<std::vector<Prime>> primes(nodesAtLevel.size());
    const double firstPrimeBits = program.lookupRing != 0 ? lookup::kLeastPrimeBits + 1 : 0;
    std::optional<bootstrap::ChainEnds> ends;
    if (graph.has(Kind::Bootstrap) && !pool.isFixed()) {
      ends = bootstrap::ChainEnds::take(analysis.ring(), bootstrapPeriod(program, analysis.ring()),
                                        bootstrapBits, analysis.scale.tail, pool, firstPrimeBits);
      if (!ends)
        return std::nullopt;
      analysis.bootstrapScales = {0, ends->resultScale(), 1 / std::exp2(bootstrapBits)};
    } else if (firstPrimeBits != 0 && !pool.isFixed()) {
      primes[0] = pool.take(firstPrimeBits);
    }
    size_t taken = 0;
    for (size_t level = nodesAtLevel.size(); level-- > 0;) {
      if (level + 1 < nodesAtLevel.size()) {
        const double bits = excessBits(level);
        const uint32_t most = mostPrimes.empty() ? UINT32_MAX : mostPrimes[level + 1];
        if (most != 0 && !(bits <= slack.skippedBits) && (level != 0 || !slack.skipsLast)) {
          primes[level + 1] = takeLevel(coarse(bits), slack.shavedBits, most, pool);
          taken += primes[level + 1].size();
          if (primes[level + 1].empty() || taken >= Parameters::kMaxLimbs)
            return std::nullopt;
        }
        above[level] = above[level + 1] * product(primes[level + 1]);
      }
      for (const NodeId node : nodesAtLevel[level])
        visit(node);
    }
    if (ends) {
      primes[0] = ends->takeLower(bootstrapInputBits(), pool);
      if (primes[0].empty())
        return std::nullopt;
      analysis.bootstrapScales.input = ends->inputScale();
    }
    if (graph.has(Kind::Bootstrap)) {
      const double error = std::exchange(analysis.bootstrapScales.error, 0);
      followBootstraps();
      chain.roundingRatio = std::max(findNeeds().errorRatio, greatestStrain());
      analysis.bootstrapScales.error = error;
      followBootstraps();
    }
    if (!takeOutputPrimes(primes[0]))
      return std::nullopt;
    for (const std::vector<Prime> &step : primes) {
      chain.primes.insert(chain.primes.end(), step.begin(), step.end());
      chain.limbsAtLevel.push_back(chain.primes.size());
    }
    if (ends)
      chain.bootstrap = ends->complete(chain.primes);
    if (chain.primes.size() >= Parameters::kMaxLimbs)
      return std::nullopt;
    return std::move(chain);
  }

private:
  [[nodiscard]] Real significandOf(NodeId node) const {
    return significands.empty() ? significand + extraBits(node) : significands[node];
  }

  /// Primes are public, and one that fitted its noise closely would show the circuit's constants.
  [[nodiscard]] double coarse(Real bits) const {
    return static_cast<double>(protection.hidesConstants && !pool.isFixed() ? std::ceil(bits)
                                                                            : bits);
  }

  /// Enough that the weight which brings an operand to that scale is as precise as the bootstrap.
  [[nodiscard]] uint32_t bootstrapInputBits() const {
    Real most = 1;
    for (NodeId node = 0; node < graph.size(); ++node)
      if (graph.kind(node) == Kind::Bootstrap)
        most =
            std::max(most, toReal(analysis[graph.operands(node)[0]].factor / chain.factors[node]) *
                               analysis.bootstrapScales.result);
    return static_cast<uint32_t>(
               std::min<Real>(std::ceil(std::log2(most)), bootstrap::kMostInputBits)) +
           bootstrapBits + 5;
  }

  /// From the top level down, a bootstrap came before its operand. Now it gets that one's noise
  /// too.
  void followBootstraps() {
    for (NodeId node = 0; node < graph.size(); ++node) {
      const std::vector<Estimate> operands = operandsOf(node);
      analysis.visit(node, {operands, chain.factors[node], divisorOf(node), keyNoises[node]});
    }
  }

  [[nodiscard]] Real greatestStrain() const {
    Real most = 0;
    for (NodeId node = 0; node < graph.size(); ++node)
      if (graph.operands(node).size() == 1)
        most = std::max(most, analysis.strain(node, analysis[graph.operands(node)[0]]));
    return most;
  }

  [[nodiscard]] OutputNeeds findNeeds() const {
    std::vector<Estimate> values;
    values.reserve(graph.outputs.size());
    for (const NodeId output : graph.outputs)
      values.push_back(at(output, 0));
    return analysis.modelOutputs(std::move(values))
        ->needs(protection, program.reuse.spareDepth != 0);
  }

  /// Completes the lowest level: the primes that decrypt, then any spare levels, then those that
  /// sanitizing divides a result by before it is handed over.
  bool takeOutputPrimes(std::vector<Prime> &lowest) {
    const bool handsOver = program.reuse.spareDepth != 0;
    OutputNeeds needs = findNeeds();
    chain.outputRatio = needs.errorRatio;
    chain.errorRatio = std::max(needs.errorRatio, greatestStrain());
    chain.worstOutput = needs.worstOutput;
    std::vector<Prime> divided;
    std::vector<Prime> spare;
    if (handsOver) {
      divided = pool.take(coarse(std::log2(needs.divisor) + kMarginBits));
      if (divided.empty() || !takeSpareLevels(spare, needs))
        return false;
    }
    const double lacking = coarse(std::log2(needs.modulus) + kMarginBits) - log2Product(lowest);
    const bool suffices = lacking <= 0 && graph.has(Kind::Bootstrap) && !pool.isFixed();
    const std::vector<Prime> last = suffices ? std::vector<Prime>() : pool.takeLowest(lacking);
    for (const std::vector<Prime> &part : {last, spare, divided})
      lowest.insert(lowest.end(), part.begin(), part.end());
    chain.keptLimbs = handsOver ? lowest.size() - divided.size() : 0;
    return suffices || !last.empty();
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
        const Real bits =
            scheme.excessBits(at(graph.operands(node)[0], level + 1), significandOf(node));
        most = std::isnan(bits) ? INFINITY : std::max(most, bits);
      }
    return static_cast<double>(most);
  }

  /// The weights of a sum over rows have their rounding added up from every slot. In a deep program
  /// they alone get the bits for that.
  [[nodiscard]] Real extraBits(NodeId source) const {
    return hasStages && graph.kind(source) == Kind::Encode &&
                   std::isfinite(program.facts[source].total)
               ? std::log2(analysis.ring().dimension() / 2 / std::max(program.lanes / 2, 1U))
               : 0;
  }

  [[nodiscard]] Number chooseFactor(NodeId node, const NumberAnalysis::Step &step) const {
    const Real bound = analysis.bounds[node];
    const Real bits = significandOf(node);
    const Terms operands = step.operands;
    if (graph.kind(node) == Kind::Combine)
      return scheme.sumFactor(program.facts[node].sum, operands, bound, bits);
    if (graph.kind(node) == Kind::Repack)
      return analysis.repackScales.factor();
    if (graph.kind(node) == Kind::Bootstrap)
      return scheme.settleFactor(static_cast<double>(analysis.bootstrapScales.result /
                                                     kBootstrapRoom / (bound > 0 ? bound : 1)),
                                 bound, kNoSignificand);
    if (graph.kind(node) == Kind::RealPart) // A polynomial will magnify the key switch's noise.
      return scheme.settleFactor(2 * operands[0].factor, bound, bits);
    if (const std::vector<double> &scales = program.reuse.inputScales;
        pool.isFixed() && node < scales.size() && scales[node] != 0)
      return scales[node];
    if (operands.empty())
      return scheme.sourceFactor({.bound = std::max(bound, program.facts[node].layerBound),
                                  .isPlaintext = graph.kind(node) != Kind::Input},
                                 bits);
    if (graph.kind(node) == Kind::Mul)
      return scheme.settleFactor(scheme.multiply(operands[0], operands[1]).factor, bound,
                                 kNoSignificand);
    if (step.divisor != 1)
      return scheme.settleFactor(scheme.divide(operands[0].factor, step.divisor), bound, bits);
    return operands[0].factor;
  }

  [[nodiscard]] size_t levelOfOperands(NodeId node) const {
    return levels[node] + (graph.kind(node) == Kind::ModSwitch ? 1 : 0);
  }

  [[nodiscard]] Integer divisorOf(NodeId node) const {
    return above[levels[node]] / above[levelOfOperands(node)];
  }

  [[nodiscard]] std::vector<Estimate> operandsOf(NodeId node) const {
    std::vector<Estimate> operands;
    operands.reserve(graph.operands(node).size());
    for (const NodeId operand : graph.operands(node))
      operands.push_back(at(operand, levelOfOperands(node)));
    return operands;
  }

  void visit(NodeId node) {
    const Kind kind = graph.kind(node);
    const std::vector<Estimate> operands =
        kind == Kind::Bootstrap ? std::vector<Estimate>() : operandsOf(node);
    NumberAnalysis::Step step{operands, 1, divisorOf(node)};
    step.factor = chain.factors[node] = chooseFactor(node, step);
    if (kind == Kind::Relinearize || kind == Kind::Repack || graph.movesSlots(node)) {
      const Real noise = kind == Kind::Repack     ? analysis.scale.freshBound
                         : kind == Kind::RealPart ? 0
                                                  : operands[0].leastNoise();
      step.keyNoise = keyNoises[node] =
          kKeyNoiseShare *
          std::max<Real>(noise / scheme.noiseStep(), analysis.scale.roundingBound());
      Real &least = kind == Kind::Relinearize ? chain.relinearizationNoise : chain.rotationNoise;
      least = std::min(least, step.keyNoise);
      if (hasStages) // The keys will meet the least, and over a long run the shares would compound.
        step.keyNoise = keyNoises[node] = least;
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
  uint32_t bootstrapBits;
  std::span<const Real> significands;
  std::span<const uint32_t> mostPrimes;
  Protection protection;
  PrimePool &pool;
  std::vector<std::vector<NodeId>> nodesAtLevel;
  std::vector<Integer> above; ///< The product of the primes that each level lacks.
  std::vector<Real> keyNoises;
  bool hasStages = graph.has(Kind::RealPart);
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
                                NumberAnalysis &analysis, const ChainPrecision &precision,
                                PrimeSlack slack, Protection protection, PrimePool &pool) {
  return ChainBuilder(program, levels, analysis, precision, protection, pool).run(slack);
}

} // namespace ringsmith
