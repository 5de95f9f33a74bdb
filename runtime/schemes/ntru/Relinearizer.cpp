#include "runtime/schemes/ntru/Relinearizer.h"

#include "runtime/schemes/ntru/Kernels.h"

namespace ringsmith::ntru {
namespace {

/// A modulus switch, on a chain that goes on with the special primes.
Conversion makeModDown(Parameters parameters, const KeySwitchShape &shape) {
  parameters.chain = parameters.primes(shape.basis);
  return makeModSwitch(parameters, shape.basis.limbs(), shape.kept);
}

} // namespace

Relinearizer::Relinearizer(Backend &backend, const Parameters &parameters, const PrimeTable &primes,
                           const KeySwitchShape &shape)
    : backend(backend), ring(parameters.ring), shape(shape), primes(primes.of(shape.basis)),
      modDown(backend.prepare(makeModDown(parameters, shape))) {
  const KeySwitchPlan plan =
      makeKeySwitchPlan(parameters, {shape.key, shape.basis, shape.kept, true});
  for (const Conversion &conversion : plan.modUp)
    modUp.push_back(backend.prepare(conversion));
}

void Relinearizer::run(std::span<const PolyMove> moves, const Word *key, Word *scratch) const {
  const size_t count = moves.size();
  const size_t words = shape.basis.limbs() * ring.unitWords();
  const auto nttSize = static_cast<uint32_t>(ring.nttSize());
  // Each item has two polynomials in NTT form. The first is its sum, and the second serves each
  // digit in turn. An inverse transform takes all the firsts or all the seconds as its scratch.
  auto sum = [&](size_t i) { return scratch + 2 * i * words; };
  auto values = [&](size_t i) { return sum(count + i); };
  auto digit = [&](size_t j, size_t i) { return values(count) + (j * count + i) * words; };

  backend.inverse(makeMoves(count, [&](size_t i) { return PolyMove{moves[i].from, values(i)}; }),
                  {shape.basis.chain, 0}, sum(0));
  for (size_t j = 0; j < modUp.size(); ++j)
    modUp[j](makeMoves(count, [&](size_t i) { return PolyMove{values(i), digit(j, i)}; }));
  for (size_t j = 0; j < modUp.size(); ++j) {
    backend.forward(makeMoves(count, [&](size_t i) { return PolyMove{digit(j, i), values(i)}; }),
                    shape.basis);
    const Word *keyDigit = key + j * shape.key.basis.limbs() * nttSize;
    for (size_t i = 0; i < count; ++i)
      backend.run(overGrid(shape.basis.limbs(), nttSize,
                           AddKeyProduct{primes, shape.key.basis.chain, nttSize, j == 0, values(i),
                                         keyDigit, sum(i)}));
  }
  backend.inverse(makeMoves(count, [&](size_t i) { return PolyMove{sum(i), digit(0, i)}; }),
                  shape.basis, values(0));
  modDown(makeMoves(count, [&](size_t i) { return PolyMove{digit(0, i), moves[i].to}; }));
}

} // namespace ringsmith::ntru
