// Of a bootstrap's error, the sine takes a quarter, EvalMod's noise under a half, and each of the
// other sources a ninth. Those add as variances.
#include "runtime/common/params/bootstrap/Choice.h"

#include "runtime/common/params/bootstrap/Precision.h"

#include <algorithm>
#include <cmath>

namespace ringsmith::bootstrap {
namespace {

constexpr double kEvalModShare = 0.45;
constexpr double kOtherShare = 1.0 / 9;
/// With fewer digits, the special primes cost more than the digits save.
constexpr uint32_t kLeastDigits = 3;
constexpr uint32_t kMostDigits = 8;
/// The special primes exceed the sum of the digits by this, which puts a key's noise well below a
/// rounding's.
constexpr double kKeyMarginBits = 7;

/// The fewest special primes for so many digits of the first `limbs` limbs.
std::optional<KeyShape> shapeKey(std::span<const Prime> chain, uint32_t limbs, uint32_t digits,
                                 std::span<const Prime> special, double marginBits) {
  const uint32_t digitLimbs = (limbs + digits - 1) / digits;
  Scale sum = 0;
  for (uint32_t first = 0; first < limbs; first += digitLimbs)
    sum += productOf(chain, first, std::min(first + digitLimbs, limbs));
  for (uint32_t count = 1; count <= special.size(); ++count)
    if (std::log2(productOf(special, 0, count) / sum) >= marginBits)
      return KeyShape{{limbs, count}, digitLimbs};
  return std::nullopt;
}

} // namespace

double ChainEnds::allowedDeviation() const {
  return std::ldexp(kOtherShare, -static_cast<int>(parameters.precisionBits)) / tail;
}

double ChainEnds::evalModBits() const {
  const EvalMod unit(parameters.precisionBits, std::vector<Scale>(kEvalModLevels, 1));
  return std::log2(evalModDeviation(unit, ring) /
                   (allowedDeviation() * kEvalModShare / kOtherShare));
}

/// Appends rising primes and limbs. Each rescale takes as many primes as keep its rounding small.
bool ChainEnds::takeTransform(const std::vector<Factor> &factors, Scale from, Scale to,
                              double allowed, PrimePool &pool, std::vector<Prime> &primes,
                              std::vector<uint32_t> &limbs) const {
  Scale total = from / to;
  for (const Factor &factor : factors)
    total *= factor.isTrace() ? factor.traceScale() : factor.roundingDeviation() / allowed;
  const std::vector<Prime> taken = pool.take(static_cast<double>(std::log2(total)));
  if (taken.empty())
    return false;
  const Scale spare = std::pow(productOf(taken, 0, taken.size()) / total,
                               Scale{1} / std::ranges::count(factors, false, &Factor::isTrace));
  std::vector<uint32_t> falling;
  size_t left = taken.size();
  for (const Factor &factor : factors) {
    falling.push_back(primes.size() + left);
    from *= factor.isTrace() ? factor.traceScale() : spare * factor.roundingDeviation() / allowed;
    for (; !factor.isTrace() && left > 0 && from / taken[left - 1] >= meanRounding(ring) / allowed;
         --left)
      from /= taken[left - 1];
  }
  limbs.insert(limbs.end(), falling.rbegin(), falling.rend());
  primes.insert(primes.end(), taken.begin(), taken.end());
  return true;
}

std::optional<ChainEnds> ChainEnds::take(const Ring &ring, uint32_t period, uint32_t precisionBits,
                                         double tail, PrimePool &pool, double firstPrimeBits) {
  ChainEnds ends(ring, period, precisionBits, tail);
  const Scale ratio = messageRatio(precisionBits);
  const double allowed = ends.allowedDeviation() / static_cast<double>(ratio);
  const double rootOfSlots = std::sqrt(ring.dimension() / 2.0);
  std::vector<Prime> &base = ends.basePrimes;
  if (firstPrimeBits > 0)
    base = pool.take(firstPrimeBits);
  const std::vector<Prime> rest =
      pool.take(std::log2(meanRounding(ring) / allowed / rootOfSlots) - log2Product(base));
  base.insert(base.end(), rest.begin(), rest.end());

  // Once the small primes are gone a level gets larger ones, and the rest follow to keep the scales
  // level.
  double levelBits = ends.evalModBits();
  std::vector<Scale> divisors(kEvalModLevels);
  ends.parameters.upper = {0};
  for (uint32_t level = kEvalModLevels; level-- > 0;) {
    const std::vector<Prime> primes = pool.take(levelBits);
    if (primes.empty())
      return std::nullopt;
    divisors[level] = productOf(primes, 0, primes.size());
    levelBits = std::max(levelBits, log2Product(primes) - 1);
    ends.upperPrimes.insert(ends.upperPrimes.end(), primes.begin(), primes.end());
    ends.parameters.upper.push_back(ends.upperPrimes.size());
  }
  const EvalMod evalMod(precisionBits, divisors);
  ends.scaleOfResult = evalMod.resultScale();
  if (rest.empty() || !ends.takeTransform(coefficientsToSlots(ring, ends.parameters.period),
                                          productOf(base, 0, base.size()) * rootOfSlots,
                                          evalMod.scales.front() / kEvalModRange / 2, allowed, pool,
                                          ends.upperPrimes, ends.parameters.upper))
    return std::nullopt;
  return ends;
}

std::vector<Prime> ChainEnds::takeLower(uint32_t inputBits, PrimePool &pool) {
  // The conjugation that pairs two operands rounds at this scale.
  parameters.inputBits = std::max(
      inputBits,
      static_cast<uint32_t>(std::ceil(std::log2(worstRounding(ring) / allowedDeviation()))));
  std::vector<Prime> primes = basePrimes;
  parameters.lower = {static_cast<uint32_t>(primes.size())};
  const Scale last = productOf(primes, 0, primes.size()) * std::sqrt(Scale(parameters.period)) /
                     messageRatio(parameters.precisionBits);
  if (parameters.inputBits > kMostInputBits ||
      !takeTransform(slotsToCoefficients(parameters.period),
                     2 * std::exp2(Scale(parameters.inputBits)), last, allowedDeviation(), pool,
                     primes, parameters.lower))
    return {};
  return primes;
}

BootstrapParameters ChainEnds::complete(std::vector<Prime> &chain) const {
  BootstrapParameters whole = parameters;
  for (uint32_t &limbs : whole.upper)
    limbs += chain.size();
  chain.insert(chain.end(), upperPrimes.begin(), upperPrimes.end());
  return whole;
}

bool addKeys(Parameters &parameters, std::span<const Prime> special) {
  parameters.bootstrap->firstKey = parameters.keys.size();
  const Plan plan(parameters);
  const uint32_t base = parameters.bootstrap->lower.front();
  auto needed = plan.keys.begin();
  for (const Stage &stage : plan.stages) {
    std::optional<KeyShape> shape;
    const bool isSparse = needed->sparse != KeyShape::Sparse::No;
    if (isSparse) // A raised value is as small as it was, and one digit.
      shape = shapeKey(parameters.chain, base, 1, special, 0);
    for (uint32_t digits = stage.kind < Stage::Kind::ModRaise ? 1 : kLeastDigits;
         !isSparse && !shape && digits <= kMostDigits; ++digits)
      shape = shapeKey(parameters.chain, stage.limbs, digits, special, kKeyMarginBits);
    if (!shape)
      return false;
    for (uint32_t key = 0; key < stage.keys; ++key, ++needed)
      parameters.keys.push_back({{needed->basis.chain, shape->basis.special},
                                 isSparse ? needed->basis.chain : shape->digitLimbs,
                                 needed->galois,
                                 needed->sparse});
    if (shape->basis.special > parameters.special.size())
      parameters.special.assign(special.begin(), special.begin() + shape->basis.special);
  }
  return true;
}

} // namespace ringsmith::bootstrap
