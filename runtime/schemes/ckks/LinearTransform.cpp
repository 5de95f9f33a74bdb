#include "runtime/schemes/ckks/LinearTransform.h"

#include "runtime/common/params/bootstrap/Precision.h"
#include "runtime/rlwe/slots/SlotTransform.h"
#include "runtime/schemes/ckks/Kernels.h"

namespace ringsmith::ckks {

LinearTransform::LinearTransform(Backend &backend, const Parameters &parameters,
                                 const PrimeTable &primes, const NttOrder &order,
                                 const Diagonals &matrix, std::span<const KeyShape> keys,
                                 uint32_t kept)
    : backend(backend),
      hoisting(backend, parameters, primes, keys.front(), keys.front().basis.chain, kept),
      changesSecret(keys.front().galois == 0), babySteps(matrix.babySteps),
      giantSteps((matrix.count + babySteps - 1) / babySteps), classes(2 * matrix.period),
      lifts(uploadLifts(backend, parameters, hoisting.basis.special)) {
  if (babySteps > bootstrap::kMostBabySteps || giantSteps > bootstrap::kMostGiantSteps ||
      !std::has_single_bit(giantSteps))
    throw std::logic_error("no kernel takes so many diagonals");
  std::vector<Word> units;
  for (const Prime q : parameters.primes(hoisting.basis))
    units.push_back(toMontgomery(1, q));
  ones = upload(backend, units);
  for (const KeyShape &key : keys.subspan(changesSecret ? 1 : 0))
    sources.push_back(upload(backend, order.sourcesOf(key.galois)));
  const NttOrder::Classes found = order.classesOf(matrix.period);
  classOf = upload(backend, found.classOf);
  encode(parameters, found, matrix);
}

void LinearTransform::encode(const Parameters &parameters, const NttOrder::Classes &found,
                             const Diagonals &matrix) {
  const Basis basis = hoisting.basis;
  const uint32_t dimension = parameters.ring.dimension();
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
    backend.run(overGrid(
        basis.limbs(), dimension,
        AddRoundedReals{hoisting.primes, dimension, &folded->real, montgomery.get(), polys.get()}));
    backend.forward(std::array{PolyMove{polys.get(), polys.get() + polyWords}}, basis);
    backend.run(overGrid(
        basis.limbs(), classes,
        GatherWords{examples.get(), dimension, static_cast<uint32_t>(limbWords), giantSteps,
                    polys.get() + polyWords,
                    diagonals.get() + size_t{baby} * classes * giantSteps + diagonal / babySteps}));
    backend.synchronize();
  }
}

void LinearTransform::apply(std::span<const Ciphertext> from, std::span<const Ciphertext> to,
                            std::span<const Word *const> keys, const Items &items) const {
  HoistedRotations babies = hoisting.begin(from, lifts.get(), items);
  if (changesSecret) {
    babies.keys[0] = keys.front();
    keys = keys.subspan(1);
  }
  for (; babies.count < babySteps; ++babies.count) {
    babies.permutations[babies.count] = sources[babies.count - 1].get();
    babies.keys[babies.count] = keys[babies.count - 1];
  }
  if (giantSteps == 1)
    hoisting.launch(BabySteps<1>{babies, classes, classOf.get(), diagonals.get()});
  else if (giantSteps == 2)
    hoisting.launch(BabySteps<2>{babies, classes, classOf.get(), diagonals.get()});
  else
    hoisting.launch(BabySteps<4>{babies, classes, classOf.get(), diagonals.get()});
  for (uint32_t giant = giantSteps - 1; giant > 0; --giant) {
    hoisting.decomposeAgain(hoisting.sumAt(giant) + hoisting.basis.limbs(), items);
    hoisting.launch(GiantStep{static_cast<const HoistedDigits &>(babies), hoisting.sumAt(giant),
                              hoisting.sumAt(giant - 1), ones.get(), sources.back().get(),
                              keys.back()});
  }
  hoisting.finish(to, items);
}

} // namespace ringsmith::ckks
