#include "runtime/schemes/ckks/LinearTransform.h"

#include "runtime/rlwe/slots/SlotTransform.h"
#include "runtime/schemes/ckks/Kernels.h"

namespace ringsmith::ckks {

LinearTransform::LinearTransform(Backend &backend, const Parameters &parameters,
                                 const PrimeTable &primes, const NttOrder &order,
                                 const Diagonals &matrix, std::span<const KeyShape> keys,
                                 uint32_t kept)
    : backend(backend), basis(keys.front().basis), primes(primes.of(basis)),
      dimension(parameters.ring.dimension()), babySteps(matrix.babySteps),
      giantSteps((matrix.count + babySteps - 1) / babySteps), classes(2 * matrix.period),
      modDown(backend.prepare(makeModDown(parameters, basis, basis.chain))),
      rescale(backend.prepare(makeModDown(parameters, basis, kept))) {
  if (babySteps > BabySteps::kMost || giantSteps > bootstrap::kMostGiantSteps)
    throw std::logic_error("a linear transform has too many diagonals");
  KeySwitchPlan plan = makeKeySwitchPlan(parameters, {keys.front(), basis, basis.chain, true});
  for (const Conversion &digit : plan.modUp)
    modUp.push_back(backend.prepare(digit));
  for (uint32_t limb = 0; limb < basis.chain; ++limb)
    plan.lift[limb] = montgomeryReduce(plan.lift[limb], makeModulus(parameters.chain[limb]));
  lifts = upload(backend, plan.lift);

  std::vector<Word> all;
  for (const KeyShape &key : keys)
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
  std::vector<Word> factors;
  for (const Prime q : parameters.primes(basis))
    factors.push_back(powMod(2, AddRoundedReals::kLog2FactorScale + kWordBits, q));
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
          matrix.entry(diagonal, (slot - later) % matrix.period) * (matrix.scale / slots);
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
  for (uint32_t digit = 0; digit < digits(); ++digit)
    modUp[digit](makeMoves(items.count, [&](size_t item) {
      return PolyMove{c1(item), items.at(item, roomAt() + digit * basis.limbs())};
    }));
  backend.forward(makeMoves(size_t{items.count} * digits(),
                            [&](size_t i) {
                              const size_t place = i % digits() * basis.limbs();
                              return PolyMove{items.at(i / digits(), roomAt() + place),
                                              items.at(i / digits(), digitsAt() + place)};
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
  const auto inverse = [&](uint32_t fromAt, uint32_t toAt) {
    backend.inverse(each(fromAt, toAt), basis, items.shared());
  };

  backend.forward(makeMoves(size_t{2} * items.count,
                            [&](size_t i) {
                              return PolyMove{from[i / 2].polys[i % 2],
                                              items.at(i / 2, i % 2 * basis.chain)};
                            }),
                  {basis.chain, 0});
  decompose([&](size_t item) { return from[item].polys[1]; }, items);
  BabySteps babies{primes,          items,      0,       digitsAt(),  sumAt(0),      digits(),
                   babySteps,       giantSteps, classes, lifts.get(), sources.get(), classOf.get(),
                   diagonals.get(), {}};
  std::copy_n(keys.begin(), babySteps - 1, &babies.keys[1]);
  backend.run(overGrid(size_t{wide} * items.count, dimension, babies));

  for (uint32_t giant = giantSteps - 1; giant > 0; --giant) {
    inverse(sumAt(giant) + wide, roomAt());
    modDown(each(roomAt(), 0));
    decompose([&](size_t item) { return items.at(item, 0); }, items);
    backend.run(
        overGrid(size_t{wide} * items.count, dimension,
                 GiantStep{primes, items, digitsAt(), sumAt(giant), sumAt(giant - 1), digits(),
                           sources.get() + size_t{babySteps - 1} * dimension, keys.back()}));
  }
  for (uint32_t k = 0; k < 2; ++k) {
    inverse(sumAt(0) + k * wide, roomAt());
    rescale(makeMoves(items.count, [&](size_t item) {
      return PolyMove{items.at(item, roomAt()), to[item].polys[k]};
    }));
  }
}

} // namespace ringsmith::ckks
