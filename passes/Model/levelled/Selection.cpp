#include "passes/Model/levelled/Selection.h"

#include "passes/Model/levelled/Noise.h"
#include "passes/Model/levelled/OutputModel.h"
#include "runtime/common/params/PrimePool.h"
#include "runtime/common/params/Primes.h"
#include "runtime/common/params/Security.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace ringsmith {
namespace {

using Kind = Dataflow::Kind;

/// A modulus switch scales the noise that it is given down to a share of its own rounding noise. A
/// small share costs bits at once, and a large one in the next product, so several are tried.
struct LevelRule {
  double share;
  /// Rather than take one more prime, a level lets its noise ride as high as this share. Where most
  /// levels need a little more than one prime, a later level then takes two for all of them.
  double mostShare = share;
};

std::vector<LevelRule> levelRules(const Ring &ring, bool isChainGiven) {
  std::vector<LevelRule> rules;
  if (ring.isDecomposition())
    for (const double mostShare : {1.0, 8.0, 64.0, 512.0, 4096.0, 32768.0})
      for (const double share : isChainGiven ? std::vector{mostShare} : std::vector{0.125, 1.0})
        rules.push_back({share, mostShare});
  else if (isChainGiven) // Its primes may be too small for the usual shares, and yet suffice.
    rules = {{0.5}, {1}, {2}, {8}, {64}, {1024}};
  else
    rules = {{0.5}, {1}, {0.25}, {2}};
  return rules;
}

/// For noise that is `excess` times the rounding noise.
std::vector<Prime> takeLevelPrimes(double excess, LevelRule rule, PrimePool &pool) {
  constexpr size_t kMostRidden = 3;
  constexpr double kMarginBits = 0.05;
  const double bits = std::log2(excess / rule.share);
  for (size_t count = 1; rule.mostShare != rule.share && count <= kMostRidden; ++count) {
    std::vector<Prime> largest = pool.largest(INFINITY, count);
    if (log2Product(largest) > bits + kMarginBits)
      break;
    if (log2Product(largest) >= std::log2(excess / rule.mostShare)) {
      for (const Prime prime : largest)
        pool.remove(prime);
      return largest;
    }
  }
  return pool.take(bits);
}

/// A spare level has room for this much more noise than a product of two switched values has.
constexpr double kSpareRoom = 0x1p11;
/// A key switch may add this share of the least noise that a product has.
constexpr double kKeyShareOfProductNoise = 1.0 / 4;
/// A fresh error must fit every prime.
constexpr Prime kLeastPrime = 1U << 16;

class Search {
public:
  explicit Search(const SelectionRequest &request)
      : request(request), graph(request.graph), skipsLast(endsInSums(graph, request.levels)) {
    const uint32_t top = request.levels.empty() ? 0 : std::ranges::max(request.levels);
    nodesAtLevel.resize(top + 1);
    for (NodeId node = 0; node < graph.size(); ++node)
      nodesAtLevel[request.levels[node]].push_back(node);
  }

  std::optional<Selection> run() {
    if (const std::optional<Parameters> &given = request.reuse.given)
      return fitTo(*given);
    std::vector<Ring> rings(request.rings.begin(), request.rings.end());
    // Of rings that cost the same, the one with more slots serves more rows.
    std::ranges::stable_sort(rings, {}, [&](const Ring &ring) {
      return std::pair(sizeFactor(ring), -static_cast<int>(ring.slots()));
    });
    std::optional<Selection> best;
    std::map<const RingModel *, double> leastWork;
    for (const Ring &ring : rings) {
      const RingModel &model = modelOf(ring);
      if (!leastWork.contains(&model))
        leastWork[&model] = leastCost(model);
      if (best && sizeFactor(ring) * leastWork[&model] + latency(ring) >= best->time())
        continue;
      for (const LevelRule rule : levelRules(ring, false)) {
        std::optional<Selection> found = tryRing(ring, rule, {}, best ? best->time() : INFINITY);
        if (found && (!best || found->time() < best->time()))
          best = std::move(found);
      }
    }
    return best;
  }

private:
  /// With as few limbs as will do.
  std::optional<Selection> fitTo(const Parameters &given) {
    for (size_t limbs = std::max<size_t>(nodesAtLevel.size() - 1, 1); limbs <= given.chain.size();
         ++limbs)
      for (const LevelRule rule : levelRules(given.ring, true))
        if (auto found = tryRing(given.ring, rule, std::span(given.chain).first(limbs), INFINITY))
          return found;
    return std::nullopt;
  }

  [[nodiscard]] const RingModel &modelOf(const Ring &ring) const {
    return ringModel({ring, {}, {}, {}, request.scheme});
  }

  [[nodiscard]] double batches(const Ring &ring) const {
    return std::ceil(static_cast<double>(request.batchRows) / ring.slots());
  }

  [[nodiscard]] double sizeFactor(const Ring &ring) const {
    // A small limb fills the device badly, and takes as long as one with so many more words.
    constexpr double kIdleWords = 1U << 13;
    return batches(ring) * relativeSize(ring) *
           (1 + kIdleWords / static_cast<double>(ring.nttSize()));
  }

  [[nodiscard]] double latency(const Ring &ring) const {
    return batches(ring) * static_cast<double>(nodesAtLevel.size()) * modelOf(ring).costs().level;
  }

  /// The cost of all but the key switches.
  [[nodiscard]] double linearCost(const RingModel &model,
                                  const std::vector<uint32_t> &limbsAtLevel) const {
    // Sanitizing an output takes about the work of two other nodes.
    double limbs = 1 + 2.0 * static_cast<double>(graph.outputs.size()) * limbsAtLevel[0];
    for (NodeId node = 0; node < graph.size(); ++node)
      if (!graph.isSum(node))
        limbs += limbsAtLevel[request.levels[node]];
    return limbs * 2 * model.costs().transform;
  }

  [[nodiscard]] std::map<uint32_t, uint64_t>
  relinearizations(const std::vector<uint32_t> &limbsAtLevel) const {
    std::map<uint32_t, uint64_t> counts;
    for (NodeId node = 0; node < graph.size(); ++node)
      if (graph.kind(node) == Kind::Relinearize)
        ++counts[limbsAtLevel[request.levels[node]]];
    return counts;
  }

  /// No keys do better than one digit and one special prime.
  [[nodiscard]] double leastCost(const RingModel &model,
                                 const std::vector<uint32_t> &limbsAtLevel) const {
    double cost = linearCost(model, limbsAtLevel);
    for (const auto &[limbs, count] : relinearizations(limbsAtLevel))
      cost += static_cast<double>(count) * model.keySwitchCost({limbs, 1}, limbs);
    return cost;
  }

  /// No chain does better than one limb to a level.
  [[nodiscard]] double leastCost(const RingModel &model) const {
    std::vector<uint32_t> limbsAtLevel(nodesAtLevel.size());
    std::iota(limbsAtLevel.begin(), limbsAtLevel.end(), 1);
    return leastCost(model, limbsAtLevel);
  }

  /// The primes that each level has beyond the one below, sized from the top down.
  std::optional<std::vector<std::vector<Prime>>> sizePrimes(const NoiseScale &scale, LevelRule rule,
                                                            double keyNoise, double limit,
                                                            PrimePool &pool,
                                                            Selection &selection) const {
    std::vector<std::vector<Prime>> primes(nodesAtLevel.size());
    NoiseAnalysis noise(graph, scale);
    for (size_t level = nodesAtLevel.size(); level-- > 0;) {
      double bits = 0;
      if (level + 1 < nodesAtLevel.size() && (level != 0 || !skipsLast)) {
        double raw = 1;
        for (const NodeId node : nodesAtLevel[level])
          if (graph.kind(node) == Kind::ModSwitch)
            raw = std::max(raw, noise.bound(graph.operands(node)[0]));
        primes[level + 1] = takeLevelPrimes(raw / scale.roundingBound(), rule, pool);
        bits = log2Product(primes[level + 1]);
        limit -= bits;
        if (primes[level + 1].empty() || limit < 0)
          return std::nullopt;
      }
      for (const NodeId node : nodesAtLevel[level])
        if (graph.kind(node) == Kind::ModSwitch)
          noise.visitSwitch(node, bits);
        else if (graph.kind(node) == Kind::Relinearize)
          noise.visitRelinearization(node, keyNoise);
        else
          noise.visitOther(node);
    }
    std::vector<ExactOutput> outputs;
    outputs.reserve(graph.outputs.size());
    for (const NodeId output : graph.outputs)
      outputs.push_back({noise.bound(output)});
    const OutputNeeds needs = modelExactOutputs(selection.parameters, scale, std::move(outputs))
                                  ->needs(request.protection, request.reuse.spareDepth != 0);
    primes[0] = request.reuse.spareDepth != 0
                    ? takeSparePrimes(scale, needs, pool, selection)
                    : takeLastPrimes(scale, static_cast<double>(needs.modulus), pool);
    if (primes[0].empty())
      return std::nullopt;
    return primes;
  }

  /// The primes that decrypt, then the spare levels, then those that sanitizing divides by.
  std::vector<Prime> takeSparePrimes(const NoiseScale &scale, const OutputNeeds &needs,
                                     PrimePool &pool, Selection &selection) const {
    const double rounding = scale.roundingBound();
    std::vector<Prime> primes = pool.take(static_cast<double>(std::log2(needs.divisor * kRoundUp)));
    const size_t divided = primes.size();
    for (uint32_t level = 0; level <= request.reuse.spareDepth; ++level) {
      const std::vector<Prime> more =
          level < request.reuse.spareDepth
              ? pool.take(std::min(std::log2(rounding * kSpareRoom), primeBitsFor(32) - 0.5))
              : takeLastPrimes(scale,
                               rounding * rounding * kSpareRoom * scale.decryptionFactor *
                                   static_cast<double>(needs.laterRoom),
                               pool);
      if (more.empty() || divided == 0)
        return {};
      primes.insert(primes.begin(), more.begin(), more.end());
    }
    selection.keptLimbs = primes.size() - divided;
    return primes;
  }

  /// A result is switched down to the first prime, which must also have room for that rounding.
  static std::vector<Prime> takeLastPrimes(const NoiseScale &scale, double modulus,
                                           PrimePool &pool) {
    const double bits = std::log2(modulus);
    const double rounding = scale.roundingCoefficient * scale.decryptionFactor;
    if (pool.isFixed()) {
      std::vector<Prime> rest = pool.takeLowest(0);
      if (rest.size() > 1)
        modulus = std::exp2(bits - log2Product(std::span(rest).subspan(1))) + rounding;
      return !rest.empty() && modulus <= static_cast<double>(rest[0]) ? rest : std::vector<Prime>();
    }
    if (bits <= log2Product(pool.largest(primeBitsFor(32), 1)))
      return pool.take(bits);
    // The first is the smallest that saves no limb by growing, as results keep only that.
    constexpr double kRoundingShare = 1.0 / 16;
    constexpr double kLimbBits = primeBitsFor(32) - 0.1;
    const double all = bits - std::log2(1 - kRoundingShare);
    std::vector<Prime> primes =
        pool.take(std::max(std::log2(rounding / kRoundingShare), std::fmod(all, kLimbBits)));
    const std::vector<Prime> more = pool.take(all - log2Product(primes));
    if (primes.size() != 1 || more.empty())
      return {};
    primes.insert(primes.end(), more.begin(), more.end());
    return primes;
  }

  /// It gives up on a chain that cannot beat `timeToBeat`.
  std::optional<Selection> tryRing(const Ring &ring, LevelRule rule,
                                   std::span<const Prime> givenChain, double timeToBeat) {
    const RingModel &model = modelOf(ring);
    const Reuse &reuse = request.reuse;
    const double limit = request.securityBits == 0
                             ? double{Parameters::kMaxLimbs} * primeBitsFor(32)
                             : maxModulusBits(ring.dimension(), request.securityBits);
    if (static_cast<double>(nodesAtLevel.size()) * std::log2(kLeastPrime) > limit)
      return std::nullopt;
    const NoiseScale scale =
        model.noiseScale(ring, tailFor(logTailEvents(graph, ring, request.protection.rows()),
                                       kLog2FailureLimit - kFailureMargin));
    const double keyNoise = kKeyShareOfProductNoise * scale.roundingBound() * scale.roundingBound();
    std::vector<Prime> &candidates =
        knownPrimes[ring.isDecomposition() ? ring.id() : ring.logNttSize()];
    if (candidates.empty())
      candidates = ringPrimes(ring);
    PrimePool pool =
        reuse.freePrimes({std::ranges::lower_bound(candidates, kLeastPrime), candidates.end()});
    PrimePool fixed = PrimePool::inOrder(givenChain);
    Selection selection{.parameters = {ring, {}, {}, {}}, .limbsAtLevel = {}, .keyUses = {}};
    selection.parameters.scheme = request.scheme;
    const auto primes =
        sizePrimes(scale, rule, keyNoise, limit, reuse.given ? fixed : pool, selection);
    if (!primes)
      return std::nullopt;

    std::vector<Prime> &chain = selection.parameters.chain;
    for (const std::vector<Prime> &step : *primes) {
      chain.insert(chain.end(), step.begin(), step.end());
      selection.limbsAtLevel.push_back(chain.size());
    }
    if (reuse.given)
      chain = reuse.given->chain;
    if (log2Product(chain) > limit || chain.size() > Parameters::kMaxLimbs ||
        !reuse.admits(graph, request.levels, selection.limbsAtLevel) ||
        sizeFactor(ring) * leastCost(model, selection.limbsAtLevel) + latency(ring) >= timeToBeat)
      return std::nullopt;
    std::vector<Prime> special = reuse.specialPrimes(chain, pool, limit);
    KeyRequest needs{model,
                     scale,
                     chain,
                     special,
                     relinearizations(selection.limbsAtLevel),
                     keyNoise,
                     request.fitKeysToLevels};
    if (reuse.spareDepth != 0)
      ++needs.relinearizations[selection.keptLimbs];
    std::optional<KeyPlan> keys =
        reuse.given ? planWithKeys(needs, reuse.given->keys) : std::nullopt;
    if (!keys && !request.keepsKeys)
      keys = planKeys(needs);
    if (!keys)
      return std::nullopt;

    uint32_t used = reuse.given ? reuse.given->special.size() : 0;
    for (const KeyShape &key : keys->keys)
      used = std::max(used, key.basis.special);
    special.resize(used);
    selection.parameters.special = std::move(special);
    selection.parameters.keys = keys->keys;
    selection.keyUses = keys->uses;
    selection.cost = sizeFactor(ring) * (linearCost(model, selection.limbsAtLevel) + keys->cost);
    selection.latency = latency(ring);
    return selection;
  }

  const SelectionRequest &request;
  const Dataflow &graph;
  bool skipsLast; ///< Whether the last switch is left to the outputs' sanitizing.
  std::vector<std::vector<NodeId>> nodesAtLevel;
  std::map<unsigned, std::vector<Prime>> knownPrimes; ///< Padded rings of one size share them.
};

} // namespace

std::optional<Selection> selectParameters(const SelectionRequest &request) {
  const auto search = [](const SelectionRequest &each) { return Search(each).run(); };
  return request.reuse.given ? fitMostProtected(request, search) : search(request);
}

} // namespace ringsmith
