#include "runtime/schemes/ckks/Hoisting.h"

namespace ringsmith::ckks {

Buffer uploadLifts(Backend &backend, const Parameters &parameters, uint32_t special) {
  std::vector<Word> lifts;
  for (const Prime q : parameters.chain) {
    Word &lift = lifts.emplace_back(1);
    for (const Prime p : std::span(parameters.special).first(special))
      lift = mulModSlow(lift, p, q);
  }
  return upload(backend, lifts);
}

Hoisting::Hoisting(Backend &backend, const Parameters &parameters, const PrimeTable &primes,
                   const KeyShape &key, uint32_t limbs, uint32_t kept)
    : basis{limbs, key.basis.special}, primes(primes.of(basis)), backend(backend), key(key),
      digits(key.digits(limbs)) {
  const KeySwitchPlan plan = makeKeySwitchPlan(parameters, {key, basis, limbs, true});
  modUp = backend.prepareParts(plan.modUp, size_t{basis.limbs()} * parameters.ring.dimension());
  modDown = backend.prepare(plan.modDown);
  rescale = kept == limbs
                ? modDown
                : backend.prepare(makeKeySwitchPlan(parameters, {key, basis, kept}).modDown);
}

void Hoisting::decompose(const std::function<const Word *(size_t)> &c1, const Items &items) const {
  modUp(makeMoves(items.count,
                  [&](size_t item) { return PolyMove{c1(item), items.at(item, roomAt())}; }));
  backend.forward(makeMoves(size_t{items.count} * digits,
                            [&](size_t i) {
                              const size_t place = i % digits * basis.limbs();
                              return PolyMove{items.at(i / digits, roomAt() + place),
                                              items.at(i / digits, digitsAt() + place)};
                            }),
                  basis);
}

HoistedRotations Hoisting::begin(std::span<const Ciphertext> from, const Word *lifts,
                                 const Items &items) const {
  backend.forward(
      makeMoves(items.count,
                [&](size_t item) { return PolyMove{from[item].polys[0], items.at(item, 0)}; }),
      {basis.chain, 0});
  decompose([&](size_t item) { return from[item].polys[1]; }, items);
  return {{primes, key.basis.chain, items, digitsAt(), digits},
          0,
          sumAt(0),
          key.digitLimbs,
          1,
          lifts,
          {},
          {}};
}

void Hoisting::decomposeAgain(uint32_t fromAt, const Items &items) const {
  const auto each = [&](uint32_t source, uint32_t target) {
    return makeMoves(items.count, [&](size_t item) {
      return PolyMove{items.at(item, source), items.at(item, target)};
    });
  };
  backend.inverseUnscaled(each(fromAt, roomAt()), basis);
  modDown(each(roomAt(), 0));
  decompose([&](size_t item) { return items.at(item, 0); }, items);
}

void Hoisting::finish(std::span<const Ciphertext> to, const Items &items) const {
  // The digits are no longer needed, so both forms of them make room for two polynomials.
  const size_t polys = size_t{2} * items.count;
  const auto at = [&](uint32_t first, size_t i) {
    return items.at(i / 2, first + i % 2 * basis.limbs());
  };
  backend.inverseUnscaled(
      makeMoves(polys, [&](size_t i) { return PolyMove{at(sumAt(0), i), at(roomAt(), i)}; }),
      basis);
  rescale(makeMoves(polys,
                    [&](size_t i) { return PolyMove{at(roomAt(), i), to[i / 2].polys[i % 2]}; }));
}

} // namespace ringsmith::ckks
