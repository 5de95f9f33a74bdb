#include "runtime/common/params/bootstrap/Plan.h"

#include "runtime/common/support/Error.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ringsmith::bootstrap {
namespace {

using Kind = Stage::Kind;

constexpr uint32_t kSparseLayers = std::countr_zero(kMostBabySteps);
/// With fewer slots, no transform is shorter.
constexpr uint32_t kLeastPeriod = 16;

/// So many layers in `count` runs, of which the last are the longest.
std::vector<uint32_t> shareOut(uint32_t layers, uint32_t count) {
  std::vector<uint32_t> runs;
  runs.reserve(count);
  for (uint32_t index = 0; index < count; ++index)
    runs.push_back((layers + index) / count);
  return runs;
}

/// The factors of an FFT on `slots`, from the shortest butterflies to the longest. Those of the
/// last wrap around, which halves its diagonals.
std::vector<Factor> splitLayers(uint32_t slots, std::span<const uint32_t> runs, bool isInverse) {
  std::vector<Factor> factors;
  uint32_t stride = 1;
  for (const uint32_t layers : runs) {
    const uint32_t radix = 1U << layers;
    const uint32_t period = stride * radix;
    const auto early = static_cast<int32_t>(stride) - 1;
    const int32_t late = period == slots ? -1 : static_cast<int32_t>(period) - 1;
    factors.push_back({stride, period, period == slots ? radix : 2 * radix - 1,
                       static_cast<int32_t>(isInverse ? -stride : stride), isInverse ? late : early,
                       isInverse ? early : late, isInverse});
    stride = period;
  }
  return factors;
}

EvalMod makeEvalMod(const Parameters &parameters) {
  const std::vector<uint32_t> &upper = parameters.bootstrap->upper;
  std::vector<Scale> divisors;
  for (uint32_t level = kEvalModLevels; level > 0; --level)
    divisors.push_back(productOf(parameters.chain, upper[level - 1], upper[level]));
  return {parameters.bootstrap->precisionBits, divisors};
}

class Planner {
public:
  Planner(const Parameters &parameters, Plan &plan) : parameters(parameters), plan(plan) {}

  void add(Stage stage, const std::vector<KeyShape> &keys) {
    stage.firstKey = parameters.bootstrap->firstKey + plan.keys.size();
    stage.keys = keys.size();
    plan.keys.insert(plan.keys.end(), keys.begin(), keys.end());
    plan.stages.push_back(stage);
  }

  /// `limbs` rise, and the factors go down them. Their diagonals share out the primes so that each
  /// adds the same error.
  void addTransform(Kind kind, const std::vector<Factor> &factors, std::span<const uint32_t> limbs,
                    Scale wanted) {
    Scale spare = wanted * productOf(parameters.chain, limbs.front(), limbs.back()) /
                  plan.stages.back().scale;
    for (const Factor &factor : factors)
      spare /= factor.isTrace() ? factor.traceScale() : factor.roundingDeviation();
    const Scale share =
        std::pow(spare, Scale{1} / std::ranges::count(factors, false, &Factor::isTrace));
    for (size_t index = 0; index < factors.size(); ++index) {
      const Factor &factor = factors[index];
      Stage stage{kind, limbs[factors.size() - index], limbs[factors.size() - index - 1]};
      stage.factor = factor;
      stage.diagonalScale =
          factor.isTrace() ? factor.traceScale() : factor.roundingDeviation() * share;
      stage.scale = plan.stages.back().scale * stage.diagonalScale /
                    productOf(parameters.chain, stage.kept, stage.limbs);
      std::vector<KeyShape> keys;
      for (const int32_t steps : factor.rotations())
        keys.push_back({{stage.limbs},
                        0,
                        steps == 0 ? 0
                                   : rotationElement(parameters.ring, static_cast<uint32_t>(steps) %
                                                                          parameters.slots()),
                        factor.leavesSparse ? KeyShape::Sparse::From : KeyShape::Sparse::No});
      add(stage, keys);
    }
  }

private:
  const Parameters &parameters;
  Plan &plan;
};

void require(bool holds, const char *otherwise) {
  if (!holds)
    throw Error(Status::BadInput, otherwise);
}

} // namespace

std::vector<int32_t> Factor::rotations() const {
  std::vector<int32_t> all;
  for (uint32_t baby = leavesSparse ? 0 : 1; baby < babySteps() + (giantSteps() > 1 ? 1 : 0);
       ++baby)
    all.push_back(static_cast<int32_t>(baby) * step);
  return all;
}

double Factor::roundingDeviation() const {
  // A diagonal has 2 * period coefficients. Before ModRaise a slot has two parts of at most 1.
  // After it, each has the variance of the overflow, and a block of them is rarely much larger than
  // that.
  constexpr double kTail = 11;
  if (isTrace())
    return 0;
  const double part =
      isInverse ? std::sqrt((kSparseWeight + 1) / 12.0) * (1 + kTail / std::sqrt(period)) : 1;
  return std::sqrt(diagonals * 2.0 * period / 12 * 2) * part;
}

uint32_t choosePeriod(const Ring &ring, uint32_t slots) {
  const uint32_t all = ring.dimension() / 2;
  return slots > all / kLeastCopies ? all : std::max(slots, kLeastPeriod);
}

std::vector<Factor> slotsToCoefficients(uint32_t period) {
  const uint32_t layers = std::countr_zero(period);
  return splitLayers(period, shareOut(layers, (layers + 3) / 5), false);
}

std::vector<Factor> coefficientsToSlots(const Ring &ring, uint32_t period) {
  const uint32_t layers = std::countr_zero(period);
  const uint32_t rest = std::countr_zero(ring.dimension() / 2) - kSparseLayers;
  const bool isDense = period == ring.dimension() / 2;
  std::vector<uint32_t> runs =
      isDense ? shareOut(rest, (rest + 3) / 4) : shareOut(layers, (layers + 2) / 4);
  if (isDense)
    runs.push_back(kSparseLayers);
  std::vector<Factor> factors = splitLayers(period, runs, true);
  if (!isDense) {
    runs = shareOut(rest - layers, (rest - layers + 3) / 4);
    runs.push_back(kSparseLayers);
    for (uint32_t stride = period; const uint32_t own : runs) {
      factors.push_back({stride, 1, 1U << own, static_cast<int32_t>(stride)});
      stride <<= own;
    }
  }
  std::ranges::reverse(factors);
  factors.front().leavesSparse = true;
  return factors;
}

Scale productOf(std::span<const Prime> chain, uint32_t first, uint32_t end) {
  Scale product = 1;
  for (const Prime prime : chain.first(end).subspan(first))
    product *= prime;
  return product;
}

Plan::Plan(const Parameters &parameters) : evalMod(makeEvalMod(parameters)) {
  const auto &[precisionBits, inputBits, lower, upper, firstKey, period] =
      parameters.bootstrap.value();
  const Ring &ring = parameters.ring;
  const uint32_t conjugation = swapElement(ring);
  // Slots are sums of coefficients, and so this much larger than a unitary transform leaves them.
  const auto scaleOfSlots = [&](uint32_t slots) {
    return productOf(parameters.chain, 0, parameters.bootstrap->lower.front()) *
           std::sqrt(Scale(slots));
  };
  Planner planner(parameters, *this);

  // Each sum of a value and its conjugate doubles the scale.
  planner.add({.kind = Kind::Pair,
               .limbs = lower.back(),
               .kept = lower.back(),
               .scale = 2 * std::exp2(Scale(inputBits))},
              {{{lower.back()}, 0, conjugation}});
  planner.addTransform(Kind::SlotsToCoeffs, slotsToCoefficients(period), lower,
                       scaleOfSlots(period) / messageRatio(precisionBits));
  planner.add({.kind = Kind::ModRaise,
               .limbs = lower.front(),
               .kept = upper.back(),
               .scale = scaleOfSlots(parameters.slots())},
              {{{lower.front()}, 0, 0, KeyShape::Sparse::To}});
  planner.addTransform(Kind::CoeffsToSlots, coefficientsToSlots(ring, period),
                       std::span(upper).subspan(kEvalModLevels),
                       evalMod.scales.front() / kEvalModRange / 2);
  const uint32_t limbs = upper[kEvalModLevels];
  planner.add({.kind = Kind::EvalMod,
               .limbs = limbs,
               .kept = upper.front(),
               .scale = evalMod.resultScale()},
              {{{limbs}, 0, conjugation}, {{limbs}, 0, 0}});
}

void validate(const Parameters &parameters) {
  const auto &[precisionBits, inputBits, lower, upper, firstKey, period] =
      parameters.bootstrap.value();
  require(parameters.scheme == SchemeKind::Ckks, "only CKKS has parameters for bootstrapping");
  require(precisionBits >= kLeastPrecisionBits && precisionBits <= kMostPrecisionBits &&
              inputBits <= kMostInputBits,
          "bootstrapping has 12 to 27 bits of precision, and an input scale of up to 2^400");
  require(std::has_single_bit(period) && period == choosePeriod(parameters.ring, period),
          "the period of bootstrapping does not suit the ring");
  require(lower.size() == slotsToCoefficients(period).size() + 1 &&
              upper.size() ==
                  coefficientsToSlots(parameters.ring, period).size() + kEvalModLevels + 1,
          "the levels of bootstrapping do not suit the ring");
  const auto evalModLevels = std::span(upper).first(kEvalModLevels + 1);
  require(std::ranges::is_sorted(lower) && std::ranges::is_sorted(upper) && lower.front() > 0 &&
              lower.back() <= upper.front() && upper.back() == parameters.chain.size() &&
              std::ranges::adjacent_find(evalModLevels) == evalModLevels.end(),
          "the levels of bootstrapping must rise from the first limb to the last");
  const Plan plan(parameters);
  require(firstKey <= parameters.keys.size() &&
              parameters.keys.size() - firstKey == plan.keys.size(),
          "bootstrapping does not have the number of keys that it needs");
  for (const Stage &stage : plan.stages)
    for (uint32_t index = stage.firstKey; index < stage.firstKey + stage.keys; ++index) {
      const KeyShape &key = parameters.keys[index];
      const KeyShape &needed = plan.keys[index - firstKey];
      const KeyShape &first = parameters.keys[stage.firstKey];
      require(key.galois == needed.galois && key.sparse == needed.sparse &&
                  key.basis.chain == needed.basis.chain && key.basis == first.basis &&
                  key.digitLimbs == first.digitLimbs &&
                  (key.sparse == KeyShape::Sparse::No || key.digitLimbs == key.basis.chain),
              "a key of bootstrapping does not suit its stage");
    }
}

} // namespace ringsmith::bootstrap
