// Few digits need many special primes, so the best digit size falls with the level. Each key serves
// a run of levels, and dynamic programming finds the runs.
#include "passes/Model/levelled/KeyPlan.h"

#include "passes/Model/levelled/Noise.h"
#include "runtime/common/params/Primes.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ringsmith {
namespace {

constexpr double kImpossible = std::numeric_limits<double>::infinity();
/// A key must be made, sent and stored, so one more has to save this share of the time.
constexpr double kLeastGain = 0.005;

struct Level {
  uint32_t limbs;
  uint64_t count;
  std::vector<uint32_t> special; ///< The fewest that do, by digit size; 0 if none do.
};

struct Run {
  size_t first;
  size_t last;
  uint32_t digitLimbs;
};

struct Choice {
  double cost = kImpossible;
  std::vector<Run> runs;
};

uint32_t fewestSpecial(const KeyRequest &request, uint32_t limbs, uint32_t digitLimbs) {
  const auto chain = request.chain.first(limbs);
  // Start below the answer: the noise is at least that of the first digit alone.
  const double leastBits = log2Product(chain.first(std::min(limbs, digitLimbs))) +
                           std::log2(request.scale.keySwitchFactor / request.allowedNoise);
  const double mostBits =
      request.special.empty() ? 1 : std::log2(std::ranges::max(request.special));
  for (auto count = static_cast<uint32_t>(std::max(1.0, leastBits / mostBits));
       count <= request.special.size(); ++count)
    if (keySwitchNoise(request.scale, chain, digitLimbs, request.special.first(count)) <=
        request.allowedNoise)
      return count;
  return 0;
}

std::vector<Level> describeLevels(const KeyRequest &request) {
  const uint32_t top = request.relinearizations.rbegin()->first;
  std::vector<Level> levels;
  for (const auto &[limbs, count] : request.relinearizations) {
    Level &level = levels.emplace_back(Level{limbs, count, std::vector<uint32_t>(top + 1)});
    for (uint32_t digit = 1; digit <= top; ++digit)
      level.special[digit] =
          digit > limbs ? level.special[limbs] : fewestSpecial(request, limbs, digit);
  }
  if (!request.fitEachLevel)
    for (Level &level : levels)
      level.special = levels.back().special;
  return levels;
}

/// From the best ways to serve the first i levels, those that may use one more key.
std::vector<Choice> withAnotherKey(const std::vector<Choice> &known,
                                   const std::vector<Level> &levels, const RingModel &scheme) {
  std::vector<Choice> best = known;
  for (uint32_t digit = 1; digit <= levels.back().limbs; ++digit) {
    // The cheapest run of this digit size that ends at the level in hand.
    double cost = kImpossible;
    size_t first = 0;
    for (size_t last = 0; last < levels.size(); ++last) {
      const Level &level = levels[last];
      if (known[last].cost < cost) {
        cost = known[last].cost;
        first = last;
      }
      const uint32_t special = level.special[digit];
      cost += special == 0 ? kImpossible
                           : static_cast<double>(level.count) *
                                 scheme.keySwitchCost({level.limbs, special}, digit);
      if (digit <= level.limbs && cost < best[last + 1].cost) {
        best[last + 1] = {cost, known[first].runs};
        best[last + 1].runs.push_back({first, last, digit});
      }
    }
  }
  return best;
}

} // namespace

std::optional<KeyPlan> planWithKeys(const KeyRequest &request, std::span<const KeyShape> keys) {
  KeyPlan plan{{keys.begin(), keys.end()}, {}};
  for (const auto &[limbs, count] : request.relinearizations) {
    double least = kImpossible;
    for (uint32_t index = 0; index < keys.size(); ++index) {
      const KeyShape &key = keys[index];
      if (key.galois != 0 || key.basis.chain < limbs)
        continue;
      const uint32_t special = fewestSpecial(request, limbs, key.digitLimbs);
      const double cost = request.scheme.keySwitchCost({limbs, special}, key.digitLimbs);
      if (special != 0 && special <= key.basis.special && cost < least) {
        least = cost;
        plan.uses[limbs] = {index, special};
      }
    }
    if (least == kImpossible)
      return std::nullopt;
    plan.cost += static_cast<double>(count) * least;
  }
  return plan;
}

std::optional<KeyPlan> planKeys(const KeyRequest &request) {
  if (request.relinearizations.empty())
    return KeyPlan();
  const std::vector<Level> levels = describeLevels(request);
  std::vector<Choice> choices(levels.size() + 1);
  choices[0].cost = 0;
  for (uint32_t keys = 0; keys < (request.fitEachLevel ? request.scheme.mostKeys() : 1); ++keys) {
    std::vector<Choice> next = withAnotherKey(choices, levels, request.scheme);
    if (next.back().cost >= (1 - kLeastGain) * choices.back().cost)
      break;
    choices = std::move(next);
  }
  if (choices.back().cost == kImpossible)
    return std::nullopt;

  KeyPlan plan;
  plan.cost = choices.back().cost;
  for (const Run &run : choices.back().runs) {
    KeyShape key{{levels[run.last].limbs, 0}, run.digitLimbs};
    for (size_t i = run.first; i <= run.last; ++i) {
      const uint32_t special = levels[i].special[run.digitLimbs];
      key.basis.special = std::max(key.basis.special, special);
      plan.uses[levels[i].limbs] = {static_cast<uint32_t>(plan.keys.size()), special};
    }
    plan.keys.push_back(key);
  }
  return plan;
}

} // namespace ringsmith
