#include "passes/Model/levelled/NumberSelection.h"

#include "passes/Model/levelled/GradedChain.h"
#include "passes/Model/levelled/Noise.h"
#include "passes/Model/levelled/NumberCost.h"
#include "passes/Model/levelled/PlainModulus.h"
#include "passes/Model/levelled/RotationGroups.h"
#include "runtime/common/params/Primes.h"
#include "runtime/common/params/Security.h"
#include "runtime/common/params/bootstrap/Choice.h"
#include "runtime/common/params/bootstrap/Precision.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace ringsmith {
namespace {

using Kind = Dataflow::Kind;

constexpr std::array<PrimeSlack, 5> kPrimeSlacks = {{{8, 0}, {8, 6}, {20, 0}, {20, 6}, {1e9, 0}}};
/// A larger program tries only the first, as each trial visits every node. One that settles its
/// noise or bootstraps takes more trials.
constexpr size_t kMostNodesForSlacks = 1 << 16;
constexpr size_t kMostDeepNodesForSlacks = 1 << 10;
/// What a level of few bits leaves is often what a later one needs, so these shave more.
constexpr std::array<PrimeSlack, 2> kGradedSlacks = {{{8, 6, true, true}, {8, 14, true, true}}};
/// Grading takes a trial for each level, and each of those visits every node.
constexpr size_t kMostGradingVisits = 1 << 17;
/// Any more would leave no ring room for one product.
constexpr size_t kMaxPlainFactors = 64;
/// The bits double with each spare level, so the plaintext modulus grows for them only this far.
constexpr double kMostSpareBits = 64;
/// In bits, and far beyond any secure modulus.
constexpr double kNoLimit = double{Parameters::kMaxLimbs} * primeBitsFor(32);

uint32_t adjustBootstrapBits(uint32_t bits, Real lacking) {
  constexpr Real kLongestLeap = 8;
  const Real change =
      std::isnan(lacking) ? 0 : std::clamp(std::ceil(lacking), -kLongestLeap, kLongestLeap);
  return static_cast<uint32_t>(std::clamp<Real>(bits + change, bootstrap::kLeastPrecisionBits,
                                                bootstrap::kMostPrecisionBits));
}

/// One scheme, ring and plaintext modulus.
class Attempt {
public:
  Attempt(const NumberRequest &request, const Parameters &start, std::span<const Prime> ringPrimes,
          PrimePool pool)
      : request(request), program(request.program), given(program.reuse.given), start(start),
        ringPrimes(ringPrimes), pool(std::move(pool)),
        analysis(program, start,
                 tailFor(logTailEvents(program, start, request.protection.rows()),
                         kLog2FailureLimit - kFailureMargin)),
        levels(numberLevels(program.graph, widensProducts(start.scheme))),
        limitBits(request.securityBits == 0
                      ? kNoLimit
                      : maxModulusBits(start.ring.dimension(), request.securityBits)),
        bootstraps(program.graph.has(Kind::Bootstrap)) {
    if (given)
      analysis.bootstrapScales = BootstrapScales::of(*given);
  }

  /// Given keys may have too few limbs for what follows a last switch that is skipped.
  [[nodiscard]] std::vector<PrimeSlack> slacks() const {
    const bool isDeep = bootstraps || program.graph.has(Kind::RealPart);
    const bool isLarge = isDeep ? program.graph.size() > kMostDeepNodesForSlacks
                                : !given && !isApproximate(start.scheme) &&
                                      program.graph.size() > kMostNodesForSlacks;
    const bool endsInSum = endsInSums(program.graph, levels);
    // A slack makes no difference unless some level takes primes.
    const bool takesPrimes = given || std::ranges::any_of(levels, [&](uint32_t level) {
                               return level > (endsInSum ? 1 : 0);
                             });
    const auto tried =
        std::span(kPrimeSlacks).first(isLarge || !takesPrimes ? 1 : kPrimeSlacks.size());
    const bool skipsLast = (given && !bootstraps) || endsInSum;
    std::vector<PrimeSlack> all;
    for (PrimeSlack slack : tried) {
      slack.skipsLast = skipsLast;
      all.push_back(slack);
    }
    if (given && !bootstraps)
      std::ranges::copy(tried, std::back_inserter(all));
    if (program.graph.has(Kind::RealPart) && !bootstraps && program.graph.lookups.empty() &&
        program.reuse.spareDepth == 0 &&
        program.graph.size() * std::ranges::max(levels) <= kMostGradingVisits)
      std::ranges::copy(kGradedSlacks, std::back_inserter(all));
    return all;
  }

  std::optional<NumberSelection> run(PrimeSlack slack) {
    PrimePool left = pool;
    const std::optional<Chain> chain = slack.isGraded ? gradedChain(slack, left)
                                       : given        ? fittingChain(slack)
                                                      : leastPreciseChain(slack, left);
    if (!chain || log2Product(chain->primes) > limitBits)
      return std::nullopt;
    NumberSelection selection{
        {start, chain->limbsAtLevel, {}}, levels, chain->factors, chain->worstOutput};
    selection.keptLimbs = chain->keptLimbs;
    selection.parameters.chain = given ? given->chain : chain->primes;
    selection.parameters.auxiliary = given ? given->auxiliary : 0;
    if (bootstraps)
      selection.parameters.bootstrap = given ? given->bootstrap : chain->bootstrap;
    if (!addKeys(*chain, left, selection) || !addAuxiliaryPrimes(*chain, left, selection))
      return std::nullopt;
    if (bootstraps && !(bootstrap::boundError(selection.parameters, analysis.scale.tail) <=
                        BootstrapScales::of(selection.parameters).error))
      return std::nullopt;
    selection.cost = predictedTime(program, selection, request.batchRows);
    return selection;
  }

private:
  /// Given primes suit it only if they were sized for this circuit, so that search is repeated.
  std::optional<Chain> gradedChain(PrimeSlack slack, PrimePool &left) {
    const PrimePool free = given ? PrimePool(ringPrimes) : left;
    const auto buildFrom = [&](const ChainPrecision &precision, PrimePool &primes) {
      return buildChain(program, levels, analysis, precision, slack, request.protection, primes);
    };
    PrimePool taken = free;
    const std::optional<ChainPrecision> precision =
        gradeChain(program, analysis, std::exp2(Real{1} * request.easedBits) / 1.002L,
                   [&](const ChainPrecision &tried) { return buildFrom(tried, taken = free); });
    if (!precision)
      return std::nullopt;
    const size_t limbs = std::reduce(precision->mostPrimes.begin(), precision->mostPrimes.end());
    std::optional<Chain> chain = !given ? buildFrom(*precision, left)
                                 : limbs <= given->ciphertextLimbs()
                                     ? chainOnGiven(limbs, *precision, slack)
                                     : std::nullopt;
    return chain && isPrecise(*chain) ? chain : std::nullopt;
  }

  /// On as few of the given primes as will do. The significand is bisected between one that is too
  /// coarse and one that runs out of primes.
  std::optional<Chain> fittingChain(PrimeSlack slack) {
    constexpr int kTrials = 12;
    constexpr Real kMostBits = 128;
    // Primes that were sized for this circuit suit so few significands that bisection misses them.
    // So the search that sized them is repeated, with the inputs' scales as free as they were then.
    PrimePool unused(ringPrimes);
    const std::optional<Chain> own = leastPreciseChain(slack, unused);
    analysis.bootstrapScales = BootstrapScales::of(*given);
    const size_t most = bootstraps ? given->bootstrap->upper.front() : given->ciphertextLimbs();
    for (size_t limbs = bootstraps ? most : 1; limbs <= most; ++limbs) {
      Real low = std::log2(analysis.scale.roundingBound()) + 2;
      Real high = low + kMostBits;
      for (int trial = 0; trial < kTrials; ++trial) {
        const Real significand = trial == 0 ? low : (low + high) / 2;
        std::optional<Chain> chain = chainOnGiven(limbs, {significand}, slack);
        if (chain && isPrecise(*chain))
          return chain;
        if (!chain && trial == 0)
          break;
        (chain ? low : high) = significand;
      }
      if (!own)
        continue;
      for (const Real offset : {0.0, 0.25, -0.25, 0.5, -0.5})
        if (std::optional<Chain> chain = chainOnGiven(limbs, {own->significand + offset}, slack);
            chain && isPrecise(*chain))
          return chain;
    }
    return std::nullopt;
  }

  std::optional<Chain> chainOnGiven(size_t limbs, const ChainPrecision &precision,
                                    PrimeSlack slack) {
    const auto primes = std::span(given->chain).first(given->ciphertextLimbs());
    PrimePool fixed = PrimePool::inOrder(primes.first(limbs));
    std::optional<Chain> chain =
        buildChain(program, levels, analysis, precision, slack, request.protection, fixed);
    if (!chain || (bootstraps && chain->limbsAtLevel[0] < given->bootstrap->lower.back()) ||
        !program.reuse.admits(program.graph, levels, chain->limbsAtLevel))
      return std::nullopt;
    chain->primes.assign(primes.begin(), primes.end());
    return chain;
  }

  [[nodiscard]] bool isPrecise(const Chain &chain) const {
    return std::log2(chain.errorRatio * 1.001L) <= request.easedBits;
  }

  /// Takes its primes from `left`. Errors halve with each bit of the significand, so each trial
  /// tells about where to try next. Bootstraps get half of the error.
  std::optional<Chain> leastPreciseChain(PrimeSlack slack, PrimePool &left) {
    constexpr int kTrials = 8;
    constexpr Real kStep = 0.5;
    constexpr Real kLongestLeap = 24;
    constexpr uint32_t kFirstBootstrapBits = 20;
    constexpr Real kLinearBits = 16; // Further off, errors multiply each other.
    const Real least = std::log2(analysis.scale.roundingBound()) + 2;
    std::optional<Chain> best;
    Real significand = least + kLongestLeap;
    uint32_t bootstrapBits = kFirstBootstrapBits;
    const PrimePool whole = left;
    for (int trial = 0; trial < kTrials; ++trial) {
      PrimePool taken = whole;
      std::optional<Chain> chain =
          buildChain(program, levels, analysis, {significand, bootstrapBits}, slack,
                     request.protection, taken);
      if (!chain)
        break;
      const bool isExact = chain->errorRatio == 0;
      const auto lackingIn = [&](Real ratio) {
        return std::log2(ratio * 1.001L) - request.easedBits;
      };
      const bool isMet = isPrecise(*chain);
      const Real lacking = lackingIn(bootstraps ? 2 * chain->roundingRatio : chain->errorRatio);
      const bool isLinear = lacking < kLinearBits;
      // More precision takes more primes, and a bootstrap has only so much.
      if (!isMet && isLinear &&
          ((!given && log2Product(chain->primes) > limitBits) ||
           (bootstraps && bootstrapBits == bootstrap::kMostPrecisionBits &&
            lackingIn(chain->errorRatio - chain->roundingRatio) > 0 && lacking <= 0)))
        break;
      const uint32_t triedBits = bootstrapBits;
      // While rounding is too large, it hides what the bootstraps need.
      if (bootstraps && isLinear)
        bootstrapBits =
            std::max(isMet ? 0 : bootstrapBits,
                     adjustBootstrapBits(
                         bootstrapBits, lackingIn(2 * (chain->errorRatio - chain->roundingRatio))));
      if (isMet && (!best || log2Product(chain->primes) < log2Product(best->primes))) {
        best = std::move(chain);
        left = std::move(taken);
      }
      const bool isTight = lacking > -2 * kStep || significand == least;
      if (isExact || (isTight && (isMet ? bootstrapBits >= triedBits
                                        : lacking <= 0 && bootstrapBits == triedBits)))
        break;
      significand = std::max(least, significand + std::min(lacking + kStep, kLongestLeap));
    }
    if (best && bootstraps)
      shorten(*best, slack, whole, left);
    return best;
  }

  /// A deep chain leaves little room for special primes, so each bit counts. Rounding and
  /// bootstraps seldom both use their half of the error, and one can take what the other leaves.
  void shorten(Chain &best, PrimeSlack slack, const PrimePool &whole, PrimePool &left) {
    constexpr int kMostSteps = 2;
    for (const auto &[significand, bootstrapBits] : {std::pair(0.0L, 1U), std::pair(0.5L, 0U)})
      for (int step = 0; step < kMostSteps; ++step) {
        PrimePool taken = whole;
        const ChainPrecision precision{
            best.significand - significand,
            std::max(best.bootstrap.value().precisionBits - bootstrapBits,
                     bootstrap::kLeastPrecisionBits)};
        std::optional<Chain> chain =
            buildChain(program, levels, analysis, precision, slack, request.protection, taken);
        if (!chain || !isPrecise(*chain) || log2Product(chain->primes) >= log2Product(best.primes))
          break;
        best = std::move(*chain);
        left = std::move(taken);
      }
  }

  [[nodiscard]] uint32_t limbs(const Chain &chain, NodeId node) const {
    return chain.limbsAtLevel[levels[node]];
  }

  bool keepGivenKeys(const Chain &chain, const std::map<uint32_t, uint64_t> &relinearizations,
                     NumberSelection &selection) const {
    for (NodeId node = 0; node < program.graph.size(); ++node)
      for (const uint32_t galois : automorphisms(program, *given, node)) {
        const std::optional<uint32_t> index = given->findKey(galois);
        if (!index || given->keys[*index].basis.chain < limbs(chain, node))
          return false;
        const KeyShape &key = given->keys[*index];
        if (keySwitchNoise(analysis.scale, std::span(chain.primes).first(limbs(chain, node)),
                           key.digitLimbs, std::span(given->special).first(key.basis.special)) >
            chain.rotationNoise)
          return false;
      }
    const std::optional<KeyPlan> plan = planWithKeys(
        {ringModel(start), analysis.scale, chain.primes, given->special, relinearizations,
         static_cast<double>(std::min(chain.relinearizationNoise, 0x1p1000L)), true},
        given->circuitKeys());
    if (!plan)
      return false;
    selection.parameters.special = given->special;
    selection.parameters.keys = given->keys;
    selection.parameters.bootstrap = given->bootstrap;
    selection.keyUses = plan->uses;
    return true;
  }

  bool addKeys(const Chain &chain, PrimePool &left, NumberSelection &selection) const {
    Parameters &parameters = selection.parameters;
    std::map<uint32_t, uint64_t> relinearizations;
    for (NodeId node = 0; node < program.graph.size(); ++node)
      if (program.graph.kind(node) == Kind::Relinearize)
        ++relinearizations[limbs(chain, node)];
    if (program.reuse.spareDepth != 0)
      ++relinearizations[chain.keptLimbs];
    if (given && keepGivenKeys(chain, relinearizations, selection))
      return true;
    if (request.keepsKeys)
      return false;

    const std::vector<Prime> special = program.reuse.specialPrimes(chain.primes, left, limitBits);
    if (given)
      parameters.special = given->special;
    auto plan = [&](const std::map<uint32_t, uint64_t> &counts, Real noise, bool fitEachLevel) {
      return planKeys({ringModel(start), analysis.scale, chain.primes, special, counts,
                       static_cast<double>(std::min(noise, 0x1p1000L)), fitEachLevel});
    };
    const auto linear = plan(relinearizations, chain.relinearizationNoise, request.fitKeysToLevels);
    if (!linear)
      return false;
    parameters.keys = linear->keys;
    selection.keyUses = linear->uses;
    for (const RotationGroup &group :
         groupRotations(program, parameters, levels, chain.limbsAtLevel)) {
      const auto rotating = plan(group.uses, chain.rotationNoise, false);
      if (!rotating)
        return false;
      for (const uint32_t galois : group.elements)
        parameters.keys.push_back({rotating->keys[0].basis, rotating->keys[0].digitLimbs, galois});
    }
    for (const KeyShape &key : parameters.keys)
      while (parameters.special.size() < key.basis.special) {
        parameters.special.push_back(special[parameters.special.size()]);
        left.remove(parameters.special.back());
      }
    return !bootstraps || (bootstrap::addKeys(parameters, special) &&
                           parameters.securityBits() >= request.securityBits);
  }

  bool addAuxiliaryPrimes(const Chain &chain, const PrimePool &left,
                          NumberSelection &selection) const {
    if (chain.wideSize == 0)
      return true;
    uint32_t most = 0;
    for (NodeId node = 0; node < program.graph.size(); ++node)
      if (program.graph.kind(node) == Kind::Mul)
        most = std::max(most, limbs(chain, node));
    Parameters &parameters = selection.parameters;
    for (const Prime prime :
         left.largest(kNoLimit, Parameters::kMaxLimbs - parameters.fullBasis().limbs()))
      if (!wideLimbs(parameters.chain, most, chain.wideSize)) {
        parameters.chain.push_back(prime);
        ++parameters.auxiliary;
      }
    return wideLimbs(parameters.chain, most, chain.wideSize).has_value();
  }

  const NumberRequest &request;
  const NumberGraph &program;
  const std::optional<Parameters> &given;
  const Parameters &start;
  std::span<const Prime> ringPrimes; ///< All that suit the ring, the given ones included.
  PrimePool pool;
  NumberAnalysis analysis;
  std::vector<uint32_t> levels;
  double limitBits;
  bool bootstraps;
};

/// The bits of the widest result of the spare levels, each a sum of 16 products of what came
/// before.
double bitsAfterSpareLevels(const NumberGraph &program) {
  double bits = 1;
  for (const NumberType &output : program.outputs)
    bits = std::max(
        bits, static_cast<double>(std::ceil(std::log2(toReal(output.range.magnitude()) + 1))));
  for (uint32_t level = 0; level < program.reuse.spareDepth; ++level)
    bits = 2 * bits + 4;
  return bits + 1;
}

std::vector<std::vector<uint64_t>> plainModuli(const NumberRequest &request, SchemeKind scheme,
                                               const Ring &ring, std::span<const Prime> primes) {
  if (ring.isDecomposition() && !runsOnDecompositionRings(scheme))
    return {};
  if (isApproximate(scheme))
    return {{}};
  if (const std::optional<Parameters> &given = request.program.reuse.given) {
    const Integer modulus = plainModulusOf(*given);
    if (mayWrapAt(request.program, modulus) ||
        std::ldexp(toReal(modulus), static_cast<int>(request.easedBits)) >
            widestRange(request.program))
      return {given->plain};
    return {};
  }
  const uint32_t spareDepth = request.program.reuse.spareDepth;
  const double spareBits =
      spareDepth == 0 ? 0 : std::min(bitsAfterSpareLevels(request.program), kMostSpareBits);
  if (ring.isDecomposition()) {
    const std::vector<uint64_t> factors = powerOfTwoModulus(request.program, ring, spareBits);
    return factors.empty() ? std::vector<std::vector<uint64_t>>() : std::vector(1, factors);
  }
  constexpr double kMarginBits = 1e-9;
  const double bits = std::max(privatePlainBits(request.program, ring), spareBits);
  const std::vector<Prime> slotted =
      PrimePool(primes).take(std::max(1.0, bits + kMarginBits - request.easedBits));
  std::vector<std::vector<uint64_t>> moduli{{slotted.begin(), slotted.end()}};
  if (const std::optional<Integer> modulus = commonModulus(request.program)) {
    if (spareDepth != 0) // A result modulo M can be another program's input only if T is M.
      moduli.clear();
    moduli.push_back(factorModulus(*modulus, primes));
  }
  std::erase_if(moduli, [](const std::vector<uint64_t> &factors) {
    return factors.empty() || factors.size() > kMaxPlainFactors;
  });
  return moduli;
}

} // namespace

std::optional<uint32_t> wideLimbs(std::span<const Prime> chain, uint32_t limbs, Real wideSize) {
  // The runtime takes values below Q^2 B / 4.
  Real lacking = log2Product(chain.first(limbs)) + std::log2(4 * wideSize);
  for (; lacking > 0 && limbs < chain.size(); ++limbs)
    lacking -= std::log2(chain[limbs]);
  return lacking > 0 ? std::nullopt : std::optional(limbs);
}

bool mayBootstrap(const NumberGraph &program, const Ring &ring, unsigned securityBits) {
  const std::optional<Parameters> &given = program.reuse.given;
  return ring.isPowerOfTwo() && sparseSecurityBits(ring.dimension(), 0) >= securityBits &&
         (!given ||
          (given->bootstrap && given->bootstrap->period >= bootstrapPeriod(program, ring)));
}

static std::optional<NumberSelection> findCheapest(const NumberRequest &request) {
  // But for a few that may go without a prime, a level of reals takes at least the bits of its
  // rounding.
  constexpr double kLeastLevelBits = 14;
  constexpr double kFreeLevels = 8;
  const std::vector<uint32_t> levels = switchLevels(request.program.graph);
  const double depth = levels.empty() ? 0 : std::ranges::max(levels);
  std::optional<NumberSelection> best;
  for (const Ring &ring : request.rings) {
    // A larger ring can only gain by taking fewer batches.
    if (best && batchesFor(request.program, best->parameters, request.batchRows) == 1 &&
        ring.dimension() > best->parameters.ring.dimension())
      continue;
    if (request.program.graph.has(Kind::Bootstrap) &&
        !mayBootstrap(request.program, ring, request.securityBits))
      continue;
    if (request.program.hasReals && request.securityBits != 0 &&
        kLeastLevelBits * (depth - kFreeLevels) >
            maxModulusBits(ring.dimension(), request.securityBits))
      continue;
    const std::vector<Prime> primes = ringPrimes(ring, request.wordBits);
    for (const SchemeKind scheme : request.schemes)
      for (const std::vector<uint64_t> &plain : plainModuli(request, scheme, ring, primes)) {
        const Parameters start{
            ring, {}, {}, {}, scheme, plain, 0, request.wordBits, request.program.lookupRing};
        if (rowsPerBatch(request.program, start) == 0 || start.slots() < start.lookupRing / 2)
          continue;
        PrimePool pool = request.program.reuse.freePrimes(primes);
        for (const Prime prime : primes)
          if (start.plainModulo(prime) == 0)
            pool.remove(prime);
        Attempt attempt(request, start, primes, std::move(pool));
        for (const PrimeSlack slack : attempt.slacks())
          if (auto found = attempt.run(slack); found && (!best || found->cost < best->cost))
            best = std::move(found);
      }
  }
  return best;
}

/// A key does not say at which scales its ciphertexts were made. But if a search for this circuit
/// arrives at the key's own primes, the inputs had that search's scales.
static std::optional<NumberSelection> fitWithOriginalScales(const NumberRequest &request) {
  const Reuse &reuse = request.program.reuse;
  if (!isApproximate(reuse.given->scheme) || !reuse.inputScales.empty())
    return std::nullopt;
  NumberGraph program = request.program;
  NumberRequest again{program,           request.schemes,      {reuse.given->ring},
                      request.batchRows, request.securityBits, request.fitKeysToLevels,
                      request.easedBits, request.wordBits};
  Protection unflooded;
  unflooded.privacyBits = 0;
  for (const Protection protection : {Protection(), unflooded, kNoProtection}) {
    program.reuse.given.reset();
    again.protection = protection;
    const std::optional<NumberSelection> original = findCheapest(again);
    if (!original)
      continue;
    // The lowest primes follow from how results are protected, and the others from the scales.
    const std::vector<Prime> &chain = original->parameters.chain;
    const size_t lowest = original->limbsAtLevel.front();
    if (const auto telling = std::span(chain).subspan(lowest < chain.size() ? lowest : 0);
        std::ranges::search(reuse.given->chain, telling).empty())
      continue;
    program.reuse.given = reuse.given;
    for (NodeId node = 0; node < program.graph.size() && program.graph.kind(node) == Kind::Input;
         ++node)
      program.reuse.inputScales.push_back(original->factors[node].get_d());
    again.protection = request.protection;
    return fitMostProtected(again, findCheapest);
  }
  return std::nullopt;
}

std::optional<NumberSelection> selectParameters(const NumberRequest &request) {
  if (request.program.reuse.given) {
    if (std::optional<NumberSelection> found = fitWithOriginalScales(request))
      return found;
    return fitMostProtected(request, findCheapest);
  }
  std::optional<NumberSelection> found = findCheapest(request);
  if (found || !std::ranges::all_of(request.schemes, isApproximate) ||
      request.protection.privacyBits == 0)
    return found;
  // CKKS floods as far as the precision allows, so the flood yields before a circuit is refused.
  NumberRequest leaner = request;
  leaner.protection.privacyBits = 0;
  return findCheapest(leaner);
}

} // namespace ringsmith
