#include "runtime/common/params/bootstrap/Resources.h"

#include <algorithm>
#include <set>

namespace ringsmith::bootstrap {
namespace {

using Kind = Stage::Kind;

constexpr uint32_t kKeySwitchKernels = 5;

void addKeySwitch(Work &work, const KeyShape &key, uint32_t limbs) {
  const uint32_t wide = limbs + key.basis.special;
  work.transforms += (key.digits(limbs) + 2) * wide;
  work.moves += 3 * key.digits(limbs) * wide + 4 * wide;
  work.kernels += kKeySwitchKernels;
}

Work countTransform(const Parameters &parameters, const Stage &stage) {
  const KeyShape &key = parameters.keys[stage.firstKey];
  const Factor &factor = stage.factor;
  const uint32_t wide = key.basis.limbs();
  const uint32_t digits = key.digits(stage.limbs);
  const uint32_t giants = factor.giantSteps();
  const uint32_t diagonals = factor.diagonals / (parameters.slots() / factor.period);
  return {stage.limbs + (digits * giants + giants + 1) * wide,
          (2 * digits * (factor.babySteps() + 2 * giants - 2) + diagonals + 8 * giants) * wide,
          5 * giants + 1};
}

} // namespace

std::vector<uint32_t> assignPlaces(const EvalMod &evalMod) {
  std::vector<size_t> lastUse(evalMod.scales.size());
  for (size_t step = 0; step < evalMod.steps.size(); ++step) {
    for (const auto [lhs, rhs] : evalMod.steps[step].products)
      lastUse[lhs] = lastUse[rhs] = step;
    for (const EvalMod::Term &term : evalMod.steps[step].terms)
      lastUse[term.value] = step;
  }
  std::vector<uint32_t> places{0};
  for (size_t step = 0; step < evalMod.steps.size(); ++step) {
    std::set<uint32_t> taken;
    for (size_t value = 0; value <= step; ++value)
      if (lastUse[value] > step)
        taken.insert(places[value]);
    uint32_t place = 0;
    while (taken.contains(place))
      ++place;
    places.push_back(place);
  }
  return places;
}

Scratch scratchOf(const Parameters &parameters, const Plan &plan, const Stage &stage) {
  const KeyShape &key = parameters.keys[stage.firstKey + stage.keys - 1];
  const uint32_t limbs = key.basis.chain;
  if (stage.isTransform())
    return {hoistingScratchUnits(key, limbs, stage.factor.giantSteps()), 0};
  const uint32_t switching = sharedSwitchScratchUnits(key, key.basis, 1);
  if (stage.kind != Kind::EvalMod)
    return {4 * limbs, switching};
  return {(2 * (std::ranges::max(assignPlaces(plan.evalMod)) + 1) + 5) * limbs, switching};
}

Work countWork(const Parameters &parameters, const Plan &plan, const Stage &stage, uint32_t parts) {
  if (stage.isTransform())
    return countTransform(parameters, stage);
  const KeyShape &key = parameters.keys[stage.firstKey + stage.keys - 1];
  Work work{0, 8 * key.basis.chain, 4};
  addKeySwitch(work, key, key.basis.chain);
  if (stage.kind == Kind::ModRaise)
    work.moves += 2 * stage.kept;
  if (stage.kind != Kind::EvalMod)
    return work;
  Work each{2 * stage.limbs, 0, 1};
  for (const EvalMod::Step &step : plan.evalMod.steps) {
    const uint32_t limbs = parameters.bootstrap->upper[kEvalModLevels + 1 - step.level];
    if (!step.products.empty())
      addKeySwitch(each, key, limbs);
    each.transforms += (step.products.empty() ? 4 : 3) * limbs;
    each.moves += (4 * step.products.size() + 2 * step.terms.size() + 3) * limbs;
    each.kernels += 2;
  }
  return {work.transforms + parts * each.transforms, work.moves + parts * each.moves,
          work.kernels + each.kernels};
}

uint64_t deviceBytes(const Parameters &parameters) {
  if (!parameters.bootstrap)
    return 0;
  const uint64_t unit = parameters.ring.unitWords();
  // The tables of base conversion of one stage, and what encoding a diagonal needs for a while.
  constexpr uint64_t kTableWords = 128 << 10;
  uint64_t words = (2 * parameters.fullBasis().limbs() + 8) * unit;
  for (const Stage &stage : Plan(parameters).stages) {
    const Factor &factor = stage.factor;
    words += kTableWords;
    if (stage.isTransform())
      words += uint64_t{factor.giantSteps()} * factor.babySteps() * 2 * factor.period *
                   parameters.keys[stage.firstKey].basis.limbs() +
               (stage.keys + 1) * unit;
  }
  return words * parameters.wordBytes();
}

} // namespace ringsmith::bootstrap
