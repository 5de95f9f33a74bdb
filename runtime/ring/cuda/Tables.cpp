#include "runtime/ring/cuda/Tables.h"

#include "runtime/ring/CompactTwiddles.h"
#include "runtime/ring/Twiddles.h"
#include "runtime/ring/cuda/Fragments.h"

#include <algorithm>
#include <future>
#include <utility>

namespace ringsmith::gpu {
namespace {

uint32_t twiddleEntries(const Ring &ring, bool isCompact) {
  return isCompact ? compactTwiddleEntries(ring.unitWords()) : ring.unitWords();
}

std::vector<ShoupFactor> allTwiddles(const Parameters &parameters, Direction direction,
                                     bool isCompact) {
  std::vector<ShoupFactor> all;
  all.reserve(parameters.fullBasis().limbs() * twiddleEntries(parameters.ring, isCompact));
  for (const Word prime : parameters.primes(parameters.fullBasis())) {
    std::vector<ShoupFactor> table = makeTwiddles(parameters.ring.logRootOrder(), prime, direction);
    if (isCompact)
      table = compactTwiddles(table, prime);
    all.insert(all.end(), table.begin(), table.end());
  }
  return all;
}

template <typename Map, typename Make>
const typename Map::mapped_type &cached(Map &map, const typename Map::key_type &key, Make make) {
  const auto found = map.find(key);
  return found != map.end() ? found->second : map.emplace(key, make()).first->second;
}

} // namespace

Tables::Tables(Card &device, Parameters chosen, bool compactTwiddles)
    : device(device), parameters(std::move(chosen)) {
  std::vector<Modulus> primes;
  std::vector<LazyModulus> lazyPrimes;
  for (const Word prime : parameters.primes(parameters.fullBasis())) {
    primes.push_back(makeModulus(prime));
    lazyPrimes.push_back({primes.back(), 0 - prime, 2 * prime});
  }
  const Ring &ring = parameters.ring;
  deviceRing.primes = device.keep<Modulus>(primes);
  deviceRing.allChain = parameters.fullBasis().chain;
  deviceRing.dimension = ring.dimension();
  deviceRing.unitWords = ring.unitWords();
  deviceRing.rowLength = ring.rowLength();
  if (ring.isDecomposition())
    return;
  auto inverse =
      std::async(std::launch::async, allTwiddles, parameters, Direction::Inverse, compactTwiddles);
  deviceRing.lazyPrimes = device.keep<LazyModulus>(lazyPrimes);
  deviceRing.forwardTwiddles =
      device.keep<ShoupFactor>(allTwiddles(parameters, Direction::Forward, compactTwiddles));
  deviceRing.inverseTwiddles = device.keep<ShoupFactor>(inverse.get());
  deviceRing.logSize = ring.logNttSize();
  deviceRing.logUnit = ring.logRootOrder() - 1;
  deviceRing.twiddleEntries = twiddleEntries(ring, compactTwiddles);
  deviceRing.hasCompactTwiddles = compactTwiddles;
}

DeviceConversion Tables::upload(std::span<const Conversion> parts) {
  const Conversion &conversion = parts.front();
  std::vector<ConversionSource> sources;
  std::vector<ConversionTarget> targets;
  std::vector<Word> fragments;
  for (const Conversion &part : parts) {
    std::ranges::copy(part.sources, std::back_inserter(sources));
    std::ranges::copy(part.targets, std::back_inserter(targets));
    std::ranges::copy(makeFragments(part, conversionSteps(conversion.sources.size())),
                      std::back_inserter(fragments));
  }
  auto readsOwn = [](const ConversionTarget &target) { return target.own != 0; };
  const auto firstOwn = std::ranges::find_if(conversion.targets, readsOwn);
  return {device.keep<ConversionSource>(sources),
          device.keep<ConversionTarget>(targets),
          device.keep<Word>(fragments),
          conversion.sources.empty() ? 0 : conversion.sources.front().limb,
          static_cast<uint32_t>(conversion.sources.size()),
          static_cast<uint32_t>(conversion.targets.size()),
          static_cast<uint32_t>(firstOwn - conversion.targets.begin()),
          static_cast<uint32_t>(std::ranges::count_if(conversion.targets, readsOwn)),
          conversion.firstOwn,
          static_cast<uint32_t>(parts.size()),
          static_cast<uint32_t>(sources.size()),
          static_cast<uint32_t>(fragments.size() / parts.size())};
}

const DeviceConversion &Tables::modSwitch(uint32_t limbs, uint32_t kept) {
  return cached(modSwitches, {limbs, kept},
                [&] { return upload(makeModSwitch(parameters, limbs, kept)); });
}

const DeviceConversion &Tables::productScaling(Basis basis) {
  return cached(productScalings, basis,
                [&] { return upload(makeProductScaling(parameters, basis)); });
}

const DeviceKeySwitchPlan &Tables::keySwitch(const KeySwitchShape &shape) {
  return cached(keySwitches, shape, [&] {
    KeySwitchPlan plan = makeKeySwitchPlan(parameters, shape);
    const std::vector<Prime> primes = parameters.primes(shape.basis);
    std::vector<ShoupFactor> lift;
    lift.reserve(primes.size());
    for (size_t limb = 0; limb < primes.size(); ++limb)
      lift.push_back(makeShoupFactor(montgomeryReduce(plan.lift[limb], makeModulus(primes[limb])),
                                     primes[limb]));
    std::vector<ShoupFactor> ownScale(plan.ownScale.size());
    std::ranges::transform(plan.ownScale, primes, ownScale.begin(), makeShoupFactor);
    std::vector<ShoupFactor> keptScale;
    for (ConversionTarget &target : plan.modDown.targets)
      if (shape.toNtt)
        keptScale.push_back(makeShoupFactor(std::exchange(target.own, 0), target.prime.value));
    return DeviceKeySwitchPlan{upload(plan.modUp), device.keep<ShoupFactor>(lift),
                               device.keep<ShoupFactor>(ownScale), upload(plan.modDown),
                               shape.toNtt ? device.keep<ShoupFactor>(keptScale) : nullptr};
  });
}

} // namespace ringsmith::gpu
