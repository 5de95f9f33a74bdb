#include "runtime/schemes/ckks/Bootstrapper.h"

#include <numbers>

namespace ringsmith::ckks {
namespace {

using bootstrap::Factor;
using bootstrap::Stage;

/// The entries of one factor of the FFT. It leaves out the bit reversal, which the inverse undoes.
class FactorEntries {
public:
  explicit FactorEntries(const Factor &factor) : factor(factor), powers{1} {
    while (powers.size() < factor.period)
      powers.push_back(5 * powers.back());
  }

  [[nodiscard]] std::complex<double> at(uint32_t diagonal, uint32_t slot, uint32_t slots) const {
    if (factor.isTrace())
      return 1 / static_cast<double>(factor.traceScale());
    const uint32_t row = (slot + factor.shiftOut) % factor.period;
    const uint32_t column =
        (row + factor.shiftIn - factor.shiftOut + diagonal * factor.step) % slots;
    if (column >= factor.period)
      return 0;
    return factor.isInverse ? std::conj(forward(column, row)) : forward(row, column);
  }

private:
  /// A butterfly of span h multiplies its second operand by the root of order 8h to the power
  /// 5^row.
  [[nodiscard]] std::complex<double> forward(uint32_t row, uint32_t column) const {
    uint32_t power = 0;
    for (uint32_t span = factor.stride; span < factor.period; span *= 2)
      power += (column & span) != 0 ? powers[row] * (factor.period / 2 / span) : 0;
    const uint32_t order = 4 * factor.period;
    return std::polar(std::sqrt(static_cast<double>(factor.stride) / factor.period),
                      2 * std::numbers::pi * (power % order) / order);
  }

  Factor factor;
  std::vector<uint32_t> powers; ///< The powers of 5, modulo 2^32.
};

/// Ciphertext number `index` in the scratch space of each item.
std::vector<Ciphertext> inScratch(const Items &items, uint32_t index, uint32_t limbs) {
  std::vector<Ciphertext> all;
  all.reserve(items.count);
  for (size_t item = 0; item < items.count; ++item)
    all.push_back(
        {{items.at(item, 2 * index * limbs), items.at(item, (2 * index + 1) * limbs)}, limbs});
  return all;
}

} // namespace

Bootstrapper::Bootstrapper(Backend &backend, const Parameters &parameters)
    : plan(parameters), backend(backend), parameters(parameters), primes(backend, parameters),
      modRaise(backend.prepare(
          makeModRaise(parameters, parameters.bootstrap->lower.front(), parameters.chain.size()))),
      evalMod(backend, parameters, primes, plan.evalMod,
              std::span(parameters.bootstrap->upper).first(bootstrap::kEvalModLevels + 1),
              parameters.keys.back()) {
  const NttOrder order(backend, parameters);
  for (uint32_t index = 0; index < plan.stages.size(); ++index) {
    const Stage &stage = plan.stages[index];
    if (!stage.isTransform())
      continue;
    const Factor &factor = stage.factor;
    const FactorEntries entries(factor);
    const Diagonals matrix{factor.diagonals,
                           factor.step,
                           factor.period,
                           factor.babySteps(),
                           static_cast<double>(stage.diagonalScale),
                           [&](uint32_t diagonal, uint32_t slot) {
                             return entries.at(diagonal, slot, parameters.bootstrap->period);
                           }};
    transforms.try_emplace(index, backend, parameters, primes, order, matrix,
                           std::span(parameters.keys).subspan(stage.firstKey, stage.keys),
                           stage.kept);
  }
}

void Bootstrapper::addTurned(const Ciphertext &lhs, const Ciphertext &rhs,
                             std::array<uint32_t, 2> turns, const Ciphertext &to) const {
  const uint32_t n = parameters.ring.dimension();
  for (size_t k = 0; k < 2; ++k)
    backend.run(overGrid(to.limbs, n,
                         AddTurned{primes.of({}).all, n, turns[0], turns[1], lhs.polys[k],
                                   rhs.polys[k], to.polys[k]}));
}

void Bootstrapper::switchKeys(const BootstrapLaunch &launch, uint32_t key,
                              std::span<const Ciphertext> from, std::span<const Ciphertext> to,
                              const Items &items) const {
  const KeyShape &shape = parameters.keys[plan.stages[launch.stage].firstKey + key];
  std::vector<SharedSwitchItem> switches;
  switches.reserve(from.size());
  for (size_t item = 0; item < from.size(); ++item)
    switches.push_back({from[item].polys[1],
                        {from[item].polys[0], nullptr},
                        {to[item].polys[0], to[item].polys[1]}});
  backend.switchCoefficients(
      switches, {{shape.basis, shape.digitLimbs}, shape.basis, shape.basis.chain, true},
      std::array{SwitchKey{launch.keys[key], shape.galois}}, items.shared());
}

/// (a + i b) + conj(a - i b) has twice the real parts of both, so neither gets the other's
/// imaginary noise.
void Bootstrapper::pair(const BootstrapLaunch &launch, const Items &items) const {
  const uint32_t limbs = plan.stages[launch.stage].limbs;
  const std::vector<Ciphertext> room = inScratch(items, 0, limbs);
  const std::vector<Ciphertext> conjugates = inScratch(items, 1, limbs);
  const auto join = [&](uint32_t turns) {
    for (size_t item = 0; launch.parts == 2 && item < items.count; ++item)
      addTurned(launch.from[2 * item], launch.from[2 * item + 1], {0, turns}, room[item]);
    return launch.parts == 2 ? room : launch.from;
  };
  switchKeys(launch, 0, join(3), conjugates, items);
  const std::vector<Ciphertext> joined = join(1);
  for (size_t item = 0; item < items.count; ++item)
    addTurned(joined[item], conjugates[item], {0, 0}, launch.to[item]);
}

void Bootstrapper::raise(const BootstrapLaunch &launch, const Items &items) const {
  const std::vector<Ciphertext> sparse = inScratch(items, 0, plan.stages[launch.stage].limbs);
  switchKeys(launch, 0, launch.from, sparse, items);
  modRaise(makeMoves(size_t{2} * items.count, [&](size_t i) {
    return PolyMove{sparse[i / 2].polys[i % 2], launch.to[i / 2].polys[i % 2]};
  }));
}

/// z + conj(z) is twice the real part, and i conj(z) - i z twice the imaginary one.
void Bootstrapper::reduce(const BootstrapLaunch &launch, const Items &items) const {
  std::vector<Ciphertext> conjugates;
  conjugates.reserve(launch.from.size());
  for (size_t index = 0; index < launch.from.size(); ++index)
    conjugates.push_back(evalMod.spare(items, index * launch.parts));
  switchKeys(launch, 0, launch.from, conjugates, items);
  for (size_t item = 0; item < items.count; ++item) {
    const uint32_t part = item % launch.parts;
    addTurned(launch.from[item / launch.parts], conjugates[item / launch.parts], {3 * part, part},
              evalMod.operand(items, item));
  }
  evalMod.evaluate(items, launch.keys[1], launch.to);
}

void Bootstrapper::run(const BootstrapLaunch &launch) const {
  const Stage &stage = plan.stages.at(launch.stage);
  const uint32_t n = parameters.ring.dimension();
  const Items items{launch.scratch, size_t{bootstrap::scratchOf(parameters, plan, stage).own} * n,
                    static_cast<uint32_t>(launch.to.size()), n};
  switch (stage.kind) {
  case Stage::Kind::Pair:
    return pair(launch, items);
  case Stage::Kind::ModRaise:
    return raise(launch, items);
  case Stage::Kind::EvalMod:
    return reduce(launch, items);
  default:
    return transforms.at(launch.stage).apply(launch.from, launch.to, launch.keys, items);
  }
}

} // namespace ringsmith::ckks
