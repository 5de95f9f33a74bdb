#include "runtime/ring/cuda/PeriodBackend.h"

#include "runtime/common/params/Primes.h"
#include "runtime/device/cpu/ThreadPool.h"
#include "runtime/ring/cuda/ConvertingBackend.h"
#include "runtime/ring/cuda/PeriodKernels.h"
#include "runtime/ring/periods/Hankel.h"
#include "runtime/ring/periods/SixBlocks.h"

namespace ringsmith::gpu {
namespace {

/// Writes `hankelWords` for each matrix.
void writeBytePlanes(std::span<const periods::Hankel> matrices, Word prime, Word *to) {
  // The kernels reduce by Barrett's method, so the entries lose their factor of 2^32.
  const Word downward = inverseMod(1U << 16, prime);
  for (size_t index = 0; const periods::Hankel &part : periods::splitInHalves(matrices, prime)) {
    const Word scale = powerModulo(downward, index++ % 3 == 0 ? 3 : 2, prime);
    for (size_t i = 0; i < part.size(); ++i) {
      Word entry = mulModSlow(part[i], scale, prime);
      for (uint32_t k = 0; k < 4; ++k, entry = mulModSlow(entry, 256, prime))
        for (uint32_t byte = 0; byte < 4; ++byte)
          to[byte * part.size() + i] |= (entry >> 8 * byte & 0xff) << 8 * k;
    }
    to += 4 * part.size();
  }
}

DevicePeriods uploadPeriods(Card &card, const DeviceRing &shared, const Parameters &parameters) {
  const Ring &ring = parameters.ring;
  const std::vector<Prime> primes = parameters.primes(parameters.fullBasis());
  const uint32_t rows = ring.axes()[1].periods;
  const uint32_t rowSteps = halfSteps(ring.rowLength() / periods::kBlocks);
  const size_t rowWords = periods::kBlockProducts * hankelWords(rowSteps);
  const size_t columnWords = hankelWords(halfSteps(rows));
  std::vector<std::vector<Word>> alongRows(2, std::vector<Word>(primes.size() * rowWords));
  std::vector<std::vector<Word>> alongColumns(2, std::vector<Word>(primes.size() * columnWords));
  ThreadPool(std::min<unsigned>(usableProcessors(), primes.size()))
      .forEach(primes.size(), [&](size_t limb, unsigned) {
        const std::array<periods::Transform, 2> transforms =
            periods::makeTransforms(ring, primes[limb]);
        for (size_t direction = 0; direction < 2; ++direction) {
          const periods::Transform &transform = transforms[direction];
          writeBytePlanes(periods::splitLongAxis(transform, 16 * rowSteps), transform.prime,
                          &alongRows[direction][limb * rowWords]);
          writeBytePlanes(std::array{periods::padCyclic(transform.shortAxis, 16 * halfSteps(rows))},
                          transform.prime, &alongColumns[direction][limb * columnWords]);
        }
      });
  std::vector<PlanePrime> planePrimes;
  planePrimes.reserve(primes.size());
  for (const Prime q : primes)
    planePrimes.push_back({static_cast<Word>(q), static_cast<Word>((uint64_t{1} << 48) / q)});
  return {shared.primes,
          card.keep<PlanePrime>(planePrimes),
          shared.allChain,
          shared.unitWords,
          ring.rowLength(),
          ring.alignedRowWords(),
          rows,
          {card.keep<Word>(alongRows[0]), card.keep<Word>(alongRows[1])},
          {card.keep<Word>(alongColumns[0]), card.keep<Word>(alongColumns[1])}};
}

/// The scratch space of some key switches. Each has two sets of polynomials, with one for each
/// digit and at least two. A pass along the rows goes from one set to the other.
struct SwitchScratch {
  Word *words;
  size_t polyWords;
  size_t polys;

  [[nodiscard]] Word *coefficients(size_t item, size_t k = 0) const {
    return words + (2 * item * polys + k) * polyWords;
  }
  [[nodiscard]] Word *halfway(size_t item, size_t k = 0) const {
    return coefficients(item, polys + k);
  }
};

class PeriodBackend final : public ConvertingBackend {
public:
  explicit PeriodBackend(const Parameters &parameters)
      : ConvertingBackend(parameters, false), ring(uploadPeriods(card, tables.ring(), parameters)) {
  }

  void forward(std::span<const PolyMove> polys, Basis basis) override {
    inParts(polys, kMaxPolys, [&](std::span<const PolyMove> part) {
      rows(Direction::Forward, part.size(), {basis}, [&](size_t i) { return part[i]; });
      columns(Direction::Forward, part.size(), basis,
              [&](size_t i) { return PolyMove{part[i].to, part[i].to}; });
    });
  }

  void inverse(std::span<const PolyMove> polys, Basis basis, Word *scratch) override {
    const auto halfway = [&](size_t i) { return scratch + i * basis.limbs() * unitWords; };
    inParts(polys, kMaxPolys, [&](std::span<const PolyMove> part) {
      columns(Direction::Inverse, part.size(), basis,
              [&](size_t i) { return PolyMove{part[i].from, halfway(i)}; });
      rows(Direction::Inverse, part.size(), {basis},
           [&](size_t i) { return PolyMove{halfway(i), part[i].to}; });
    });
  }

  void inverseUnscaled(std::span<const PolyMove> /*polys*/, Basis /*basis*/) override {
    throw std::logic_error("a decomposition ring's transform needs scratch space");
  }

  void reduce(Word * /*from*/, Word * /*to*/, Basis /*basis*/) override {
    throw std::logic_error("a decomposition ring has nothing to reduce");
  }

  void switchKey(std::span<const KeySwitchItem> items, const KeySwitchShape &shape, const Word *key,
                 Word *scratch) override {
    inParts(items, kMaxKeyProducts, [&](std::span<const KeySwitchItem> part) {
      relinearize(part, shape, key, layOut(shape, scratch));
    });
  }

  void switchCoefficients(std::span<const SharedSwitchItem> items, const KeySwitchShape &shape,
                          std::span<const SwitchKey> keys, Word *scratch) override {
    inParts(items, kMaxKeyProducts, [&](std::span<const SharedSwitchItem> part) {
      for (size_t key = 0; key < keys.size(); ++key)
        rotate(part, shape, keys[key], 2 * key, layOut(shape, scratch));
    });
  }

private:
  template <typename Move>
  void rows(Direction direction, size_t count, const PassLimbs &limbs, const Move &move) {
    transformRows(queue("row_pass"), ring, direction, makeMoves(count, move), limbs);
  }
  template <typename Move>
  void columns(Direction direction, size_t count, Basis basis, const Move &move,
               bool adds = false) {
    transformColumns(queue("column_pass"), ring, direction, makeMoves(count, move), basis, adds);
  }
  template <typename Move>
  void convertAll(const char *kind, const DeviceConversion &conversion, size_t count,
                  const Move &move, std::span<const Epilogue> epilogues = {}) {
    convert(queue(kind), tables.ring(), makeMoves(count, move), conversion,
            ConversionInput::Coefficients, epilogues);
  }

  [[nodiscard]] SwitchScratch layOut(const KeySwitchShape &shape, Word *scratch) const {
    return {scratch, shape.basis.limbs() * unitWords,
            std::max(shape.key.digits(shape.basis.chain), 2U)};
  }

  /// From the digits to the two sums, both in the scratch's coefficients. With `toNtt`, the limbs
  /// that are kept go to the items' own places instead.
  void multiplyDigits(std::span<const PeriodKeyItem> items, const KeySwitchShape &shape,
                      const Word *key, const SwitchScratch &scratch) {
    const DeviceKeySwitchPlan &plan = tables.keySwitch(shape);
    const uint32_t digits = plan.modUp.parts;
    const uint32_t keptLimbs = shape.toNtt ? shape.kept : 0;
    rows(Direction::Forward, items.size(),
         {shape.basis, 0, digits, shape.fromCoefficients ? 0 : shape.key.digitLimbs},
         [&](size_t i) { return PolyMove{scratch.coefficients(i), scratch.halfway(i)}; });
    multiplyByKey(queue("key_product"), ring, items, key,
                  {shape.basis, shape.key.basis, digits, shape.key.digitLimbs, false, plan.lift,
                   plan.ownScale},
                  keptLimbs, plan.keptScale);
    rows(Direction::Inverse, 2 * items.size(), {shape.basis, keptLimbs}, [&](size_t i) {
      return PolyMove{scratch.halfway(i / 2, i % 2), scratch.coefficients(i / 2, i % 2)};
    });
  }

  void relinearize(std::span<const KeySwitchItem> items, const KeySwitchShape &shape,
                   const Word *key, const SwitchScratch &scratch) {
    const DeviceKeySwitchPlan &plan = tables.keySwitch(shape);
    const size_t count = items.size();
    const Basis chain{shape.basis.chain, 0};
    columns(Direction::Inverse, count, chain,
            [&](size_t i) { return PolyMove{items[i].from[2], scratch.halfway(i, 0)}; });
    rows(Direction::Inverse, count, {chain},
         [&](size_t i) { return PolyMove{scratch.halfway(i, 0), scratch.halfway(i, 1)}; });
    convertAll("mod_up", plan.modUp, count,
               [&](size_t i) { return PolyMove{scratch.halfway(i, 1), scratch.coefficients(i)}; });

    std::vector<PeriodKeyItem> products;
    for (const auto &[from, to] : items)
      products.push_back(
          {scratch.halfway(products.size()), {from[0], from[1], from[2]}, {to[0], to[1]}});
    multiplyDigits(products, shape, key, scratch);

    const auto sum = [&](size_t i) { return scratch.coefficients(i / 2, i % 2); };
    const auto spare = [&](size_t i) { return scratch.halfway(i / 2, i % 2); };
    const auto result = [&](size_t i) { return items[i / 2].to[i % 2]; };
    convertAll("mod_down", plan.modDown, 2 * count,
               [&](size_t i) { return PolyMove{sum(i), shape.toNtt ? spare(i) : result(i)}; });
    if (!shape.toNtt)
      return;
    // Only what ModDown subtracts is transformed. The kept limbs never left NTT form.
    const Basis kept{shape.kept, 0};
    rows(Direction::Forward, 2 * count, {kept},
         [&](size_t i) { return PolyMove{spare(i), sum(i)}; });
    columns(
        Direction::Forward, 2 * count, kept, [&](size_t i) { return PolyMove{sum(i), result(i)}; },
        true);
  }

  /// Writes each item's results from `firstResult` on.
  void rotate(std::span<const SharedSwitchItem> items, const KeySwitchShape &shape, SwitchKey key,
              size_t firstResult, const SwitchScratch &scratch) {
    const DeviceKeySwitchPlan &plan = tables.keySwitch(shape);
    convertAll("mod_up", plan.modUp, items.size(),
               [&](size_t i) { return PolyMove{items[i].switched, scratch.coefficients(i)}; });
    std::vector<PeriodKeyItem> products;
    std::vector<Epilogue> epilogues;
    for (const SharedSwitchItem &item : items) {
      products.push_back({scratch.halfway(products.size()), {}, {}});
      for (const Word *added : item.added)
        epilogues.push_back({added, key.galois});
    }
    multiplyDigits(products, shape, key.words, scratch);
    convertAll(
        "mod_down", plan.modDown, 2 * items.size(),
        [&](size_t i) {
          return PolyMove{scratch.coefficients(i / 2, i % 2), items[i / 2].to[firstResult + i % 2]};
        },
        epilogues);
  }

  DevicePeriods ring;
};

} // namespace

std::unique_ptr<Backend> openPeriodBackend(const Parameters &parameters) {
  return std::make_unique<PeriodBackend>(parameters);
}

} // namespace ringsmith::gpu
