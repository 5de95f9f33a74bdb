#include "runtime/schemes/tfhe/SlotExtractor.h"

#include "runtime/common/params/SlotSwitching.h"
#include "runtime/ring/Transfer.h"
#include "runtime/rlwe/slots/SlotTables.h"

#include <algorithm>

namespace ringsmith::tfhe {
namespace {

constexpr size_t kMostItems = slot_switching::kMostAtOnce;
/// A launch takes at most so many slots, and so reads each wire and each selector several times
/// from the cache.
constexpr uint32_t kMostSlots = 32;
constexpr Basis kOneLimb{1, 0};

std::vector<PolyMove> inRows(const Word *from, size_t fromWords, Word *to, size_t toWords,
                             size_t count) {
  return makeMoves(count,
                   [&](size_t i) { return PolyMove{from + i * fromWords, to + i * toWords}; });
}

/// For each limb, what a residue of 1 adds to x / 2 modulo Q, as a 64-bit fraction of Q. That half
/// moves the bit of a phase from its lowest place to half a turn.
std::vector<uint64_t> halvedFractions(std::span<const Prime> primes) {
  std::vector<uint64_t> fractions;
  for (const Prime own : primes) {
    uint64_t divisor = 2;
    for (const Prime other : primes)
      divisor = other == own ? divisor : productModulo(divisor, other, own);
    const unsigned __int128 inverse = powerModulo(divisor, own - 2, own);
    fractions.push_back(static_cast<uint64_t>((inverse << 64) / own));
  }
  return fractions;
}

} // namespace

SlotExtractor::SlotExtractor(Backend &backend, const Parameters &working, uint32_t wires)
    : backend(backend), ring(working.ring), prime(working.chain.front()), wires(wires),
      wireValues(backend.allocate(2 * ring.nttSize() * wires)),
      selectorValues(backend.allocate(kMostSlots * ring.nttSize())),
      products(backend.allocate(2 * kMostItems * ring.nttSize())),
      scratch(backend.allocate(2 * kMostItems * ring.nttSize())),
      coefficients(backend.allocate(2 * kMostItems * ring.unitWords())),
      samples(backend.allocate(kMostItems * PlacedCiphertexts::wordsOf(ring.index()))) {
  const bits::SlotTables tables = bits::makeSlotTables(ring);
  selectors = {tables.cosetOf.data(), tables.traces.data(), tables.traceOfOne.front(),
               tables.encodingShift, ring.dimension()};
  std::vector<Word> firstOnes(ring.slots());
  for (uint32_t slot = 0; slot < ring.slots(); ++slot)
    while (selectors.at(slot, firstOnes[slot]) == 0)
      ++firstOnes[slot];
  positions = upload(backend, firstOnes);
  cosetOf = upload(backend, tables.cosetOf);
  traces = upload(backend, tables.traces);
  selectors.cosetOf = cosetOf.get();
  selectors.traces = traces.get();
}

void SlotExtractor::load(uint32_t wire, std::span<const Word> ciphertext,
                         std::span<const Prime> primes) {
  const size_t unit = ring.unitWords();
  const std::vector<uint64_t> fractions = halvedFractions(primes);
  std::vector<Word> rescaled(2 * unit);
  for (size_t poly = 0; poly < 2; ++poly)
    for (size_t i = 0; i < ring.dimension(); ++i) {
      uint64_t turn = 0;
      for (size_t limb = 0; limb < primes.size(); ++limb)
        turn += fractions[limb] * ciphertext[(poly * primes.size() + limb) * unit + i];
      const auto nearest = static_cast<Word>(((turn >> 31) * prime + (uint64_t{1} << 32)) >> 33);
      rescaled[poly * unit + i] = nearest == prime ? 0 : nearest;
    }
  backend.copy(rescaled.data(), coefficients.get(), rescaled.size());
  backend.forward(
      inRows(coefficients.get(), unit, &wireValues[2 * ring.nttSize() * wire], ring.nttSize(), 2),
      kOneLimb);
  backend.synchronize();
}

void SlotExtractor::prepareSelectors(uint32_t firstSlot, uint32_t slots) {
  const auto unit = static_cast<uint32_t>(ring.unitWords());
  backend.run(
      overGrid(slots, unit, WriteSelectors{selectors, firstSlot, unit, coefficients.get()}));
  backend.forward(inRows(coefficients.get(), unit, selectorValues.get(), ring.nttSize(), slots),
                  kOneLimb);
}

void SlotExtractor::extract(uint32_t firstSlot, uint32_t slots, uint32_t firstRow,
                            const Consumer &consume) {
  const auto unit = static_cast<uint32_t>(ring.unitWords());
  const auto nttSize = static_cast<uint32_t>(ring.nttSize());
  for (uint32_t done = 0; done < slots; done += kMostSlots) {
    const uint32_t run = std::min(kMostSlots, slots - done);
    const uint32_t wiresAtOnce = kMostItems / run;
    prepareSelectors(firstSlot + done, run);
    for (uint32_t wire = 0; wire < wires; wire += wiresAtOnce) {
      const uint32_t items = run * std::min(wiresAtOnce, wires - wire);
      backend.run(overGrid(items, nttSize,
                           SelectSlots{makeModulus(prime), nttSize, run, selectorValues.get(),
                                       &wireValues[size_t{2} * nttSize * wire], products.get()}));
      backend.inverse(inRows(products.get(), nttSize, coefficients.get(), unit, size_t{2} * items),
                      kOneLimb, scratch.get());
      backend.run(overGrid(items, ring.index(),
                           SampleSlots{TorusScale(prime), ring.index(), unit, run,
                                       &positions[firstSlot + done], coefficients.get(), wire,
                                       firstRow + done, samples.get()}));
      backend.synchronize();
      consume(samples.get(), items);
    }
  }
}

} // namespace ringsmith::tfhe
