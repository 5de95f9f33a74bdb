#include "runtime/schemes/ckks/LinearTransform.h"

#include "runtime/common/params/bootstrap/Precision.h"
#include "runtime/rlwe/slots/SlotTransform.h"
#include "runtime/schemes/ckks/Kernels.h"
#include "runtime/schemes/ckks/RotationKernels.h"

namespace ringsmith::ckks {

LinearTransform::LinearTransform(Backend &backend, const Parameters &parameters,
                                 const PrimeTable &primes, const NttOrder &order,
                                 const Diagonals &matrix, std::span<const KeyShape> keys,
                                 uint32_t kept)
    : backend(backend), basis(keys.front().basis), primes(primes.of(basis)),
      dimension(parameters.ring.dimension()), changesSecret(keys.front().galois == 0),
      digitLimbs(keys.front().digitLimbs), digits(keys.front().digits(basis.chain)),
      babySteps(matrix.babySteps), giantSteps((matrix.count + babySteps - 1) / babySteps),
      classes(2 * matrix.period),
      rescale(backend.prepare(makeKeySwitchPlan(parameters, {keys.front(), basis, kept}).modDown)) {
  if (babySteps > bootstrap::kMostBabySteps || giantSteps > bootstrap::kMostGiantSteps)
    throw std::logic_error("a linear transform has too many diagonals");
  KeySwitchPlan plan = makeKeySwitchPlan(parameters, {keys.front(), basis, basis.chain, true});
  modUp = backend.prepareParts(plan.modUp, size_t{basis.limbs()} * dimension);
  modDown = backend.prepare(plan.modDown);
  std::vector<Word> units;
  for (const Prime q : parameters.primes(basis)) {
    plan.lift[units.size()] = montgomeryReduce(plan.lift[units.size()], makeModulus(q));
    units.push_back(toMontgomery(1, q));
  }
  lifts = upload(backend, plan.lift);
  ones = upload(backend, units);

  std::vector<Word> all;
  for (const KeyShape &key : keys.subspan(changesSecret ? 1 : 0))
    std::ranges::copy(order.sourcesOf(key.galois), std::back_inserter(all));
  sources = upload(backend, all);
  const NttOrder::Classes found = order.classesOf(matrix.period);
  classOf = upload(backend, found.classOf);
  encode(parameters, found, matrix);
}

void LinearTransform::encode(const Parameters &parameters, const NttOrder::Classes &found,
                             const Diagonals &matrix) {
  const uint32_t slots = parameters.slots();
  const size_t polyWords = size_t{basis.limbs()} * dimension;
  const size_t limbWords = size_t{babySteps} * giantSteps * classes;
  const double rounded = bootstrap::roundedScale(matrix.scale);
  const int shift = std::ilogb(matrix.scale / rounded);
  std::vector<Word> factors;
  for (const Prime q : parameters.primes(basis))
    factors.push_back(powMod(2, AddRoundedReals::kLog2FactorScale + kWordBits + shift, q));
  const Buffer montgomery = upload(backend, factors);
  const Buffer twiddles = upload(backend, makeComplexTwiddles(parameters.ring));
  const Buffer examples = upload(backend, found.examples);
  const Buffer polys = backend.allocate(2 * polyWords);
  const std::vector<uint32_t> positions = slotPositions(parameters.ring, slots);
  diagonals = backend.allocate(basis.limbs() * limbWords);
  backend.zero(diagonals.get(), basis.limbs() * limbWords);

  std::vector<ComplexDouble> values(slots);
  for (uint32_t diagonal = 0; diagonal < matrix.count; ++diagonal) {
    const uint32_t baby = diagonal % babySteps;
    const uint32_t later =
        (diagonal - baby) * matrix.step; // What the giant steps will rotate it by.
    for (uint32_t slot = 0; slot < matrix.period; ++slot) {
      // The inverse transform does not divide by the number of slots.
      const std::complex<double> entry =
          matrix.entry(diagonal, (slot - later) % matrix.period) * (rounded / slots);
      for (uint32_t copy = slot; copy < slots; copy += matrix.period)
        values[positions[copy]] = {entry.real(), entry.imag()};
    }
    const Buffer reals = upload(backend, values);
    auto *folded = reinterpret_cast<ComplexDouble *>(reals.get());
    transform(backend, ComplexNumbers{reinterpret_cast<const ComplexDouble *>(twiddles.get())},
              Direction::Inverse, 1, std::countr_zero(slots), folded);
    backend.zero(polys.get(), polyWords);
    backend.run(
        overGrid(basis.limbs(), dimension,
                 AddRoundedReals{primes, dimension, &folded->real, montgomery.get(), polys.get()}));
    backend.forward(std::array{PolyMove{polys.get(), polys.get() + polyWords}}, basis);
    backend.run(overGrid(
        basis.limbs(), classes,
        GatherWords{examples.get(), dimension, static_cast<uint32_t>(limbWords),
                    polys.get() + polyWords,
                    diagonals.get() + size_t{baby * giantSteps + diagonal / babySteps} * classes}));
    backend.synchronize();
  }
}

void LinearTransform::decompose(const std::function<const Word *(size_t)> &c1,
                                const Items &items) const {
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

void LinearTransform::apply(std::span<const Ciphertext> from, std::span<const Ciphertext> to,
                            std::span<const Word *const> keys, const Items &items) const {
  const uint32_t wide = basis.limbs();
  const auto each = [&](uint32_t fromAt, uint32_t toAt) {
    return makeMoves(items.count, [&](size_t item) {
      return PolyMove{items.at(item, fromAt), items.at(item, toAt)};
    });
  };
  const auto rotate = [&](const auto &kernel) {
    backend.run(overGrid(size_t{wide} * items.count, dimension / kTileWords, kernel));
  };
  const HoistedDigits hoisted{primes, items, digitsAt(), digits};

  backend.forward(
      makeMoves(items.count,
                [&](size_t item) { return PolyMove{from[item].polys[0], items.at(item, 0)}; }),
      {basis.chain, 0});
  decompose([&](size_t item) { return from[item].polys[1]; }, items);
  BabySteps babies{hoisted, 0,           sumAt(0),      digitLimbs,    babySteps,       giantSteps,
                   classes, lifts.get(), sources.get(), classOf.get(), diagonals.get(), {}};
  const uint32_t unswitched = changesSecret ? 0 : 1;
  std::copy_n(keys.begin(), babySteps - unswitched, &babies.keys[unswitched]);
  rotate(babies);

  for (uint32_t giant = giantSteps - 1; giant > 0; --giant) {
    backend.inverseUnscaled(each(sumAt(giant) + wide, roomAt()), basis);
    modDown(each(roomAt(), 0));
    decompose([&](size_t item) { return items.at(item, 0); }, items);
    rotate(GiantStep{hoisted, sumAt(giant), sumAt(giant - 1), ones.get(),
                     sources.get() + size_t{babySteps - 1} * dimension, keys.back()});
  }
  // The digits are no longer needed, so both forms of them make room for two polynomials.
  const size_t polys = size_t{2} * items.count;
  const auto whole = [&](size_t i) { return items.at(i / 2, roomAt() + i % 2 * wide); };
  backend.inverseUnscaled(makeMoves(polys,
                                    [&](size_t i) {
                                      return PolyMove{items.at(i / 2, sumAt(0) + i % 2 * wide),
                                                      whole(i)};
                                    }),
                          basis);
  rescale(makeMoves(polys, [&](size_t i) { return PolyMove{whole(i), to[i / 2].polys[i % 2]}; }));
}

} // namespace ringsmith::ckks
