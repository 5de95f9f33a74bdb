#include "runtime/ring/cuda/CudaBackend.h"

#include "runtime/common/manifest/BarrettSize.h"
#include "runtime/ring/cuda/ConvertingBackend.h"
#include "runtime/ring/cuda/PeriodBackend.h"

namespace ringsmith {
namespace {

using namespace gpu;

class NttBackend final : public ConvertingBackend {
public:
  NttBackend(const Parameters &parameters, bool compactTwiddles)
      : ConvertingBackend(parameters, compactTwiddles) {
    if (shapeOfRing.isComposite()) // Evaluation allocates nothing.
      prepareReductions();
  }

  void forward(std::span<const PolyMove> polys, Basis basis) override {
    inParts(polys, kMaxPolys, [&](std::span<const PolyMove> part) {
      forwardNtt(queue("forward_ntt"), tables.ring(), part, basis);
    });
  }

  void inverse(std::span<const PolyMove> polys, Basis basis, Word *scratch) override {
    const DeviceConversion &scaling = tables.productScaling(basis);
    auto unfolded = [&](size_t i) { return scratch + i * basis.limbs() * shapeOfRing.nttSize(); };
    inParts(polys, kMaxPolys, [&](std::span<const PolyMove> part) {
      inverseNtt(
          queue("inverse_ntt"), tables.ring(),
          makeMoves(part.size(), [&](size_t i) { return PolyMove{part[i].from, unfolded(i)}; }),
          basis);
      reduceIfComposite(part.size(), unfolded, basis);
      convert(queue("fold"), tables.ring(),
              makeMoves(part.size(), [&](size_t i) { return PolyMove{unfolded(i), part[i].to}; }),
              scaling, ConversionInput::Unfolded);
    });
  }

  void inverseUnscaled(std::span<const PolyMove> polys, Basis basis) override {
    inParts(polys, kMaxPolys, [&](std::span<const PolyMove> part) {
      inverseNtt(queue("inverse_ntt"), tables.ring(), part, basis);
    });
  }

  void reduce(Word *from, Word *to, Basis basis) override {
    if (!spares)
      prepareReductions();
    gpu::reduce(queue("reduce"), tables.ring(), barrett, std::array{Reduced{from, to}}, basis,
                spares.get());
  }

  void switchKey(std::span<const KeySwitchItem> items, const KeySwitchShape &shape, const Word *key,
                 Word *scratch) override {
    inParts(items, kMaxKeyProducts,
            [&](std::span<const KeySwitchItem> part) { switchPart(part, shape, key, scratch); });
  }

  void switchCoefficients(std::span<const SharedSwitchItem> items, const KeySwitchShape &shape,
                          std::span<const SwitchKey> keys, Word *scratch) override {
    inParts(items, kMaxKeyProducts, [&](std::span<const SharedSwitchItem> part) {
      switchSharedPart(part, shape, keys, scratch);
    });
  }

private:
  void prepareReductions() {
    barrett = makeBarrett(shapeOfRing);
    spares = card.allocate(kBarrettBlocks * unitWords);
  }

  /// A conversion folds what it loads, but that reduces only on a prime ring.
  template <typename Unfolded>
  void reduceIfComposite(size_t count, const Unfolded &unfolded, Basis basis) {
    if (!shapeOfRing.isComposite())
      return;
    std::vector<Reduced> polys(count);
    for (size_t i = 0; i < count; ++i)
      polys[i] = {unfolded(i), nullptr};
    gpu::reduce(queue("reduce"), tables.ring(), barrett, polys, basis, spares.get());
  }

  void switchPart(std::span<const KeySwitchItem> items, const KeySwitchShape &shape,
                  const Word *key, Word *scratch) {
    const DeviceKeySwitchPlan &plan = tables.keySwitch(shape);
    const DeviceRing &ring = tables.ring();
    const auto digits = plan.modUp.parts;
    const size_t polyWords = shape.basis.limbs() * unitWords;
    const size_t itemWords = keySwitchScratchUnits(shapeOfRing, shape.key, shape.basis) * unitWords;
    auto modUpDigit = [&](size_t item, size_t j) {
      return scratch + item * itemWords + j * polyWords;
    };
    auto sum = [&](size_t item, size_t k) {
      return modUpDigit(item, digits + shapeOfRing.nttUnits() * k);
    };

    inverseNtt(
        queue("inverse_ntt"), ring,
        makeMoves(items.size(), [&](size_t i) { return PolyMove{items[i].from[2], sum(i, 0)}; }),
        {shape.basis.chain, 0});
    reduceIfComposite(items.size(), [&](size_t i) { return sum(i, 0); }, {shape.basis.chain, 0});
    convert(
        queue("mod_up"), ring,
        makeMoves(items.size(), [&](size_t i) { return PolyMove{sum(i, 0), modUpDigit(i, 0)}; }),
        plan.modUp, ConversionInput::Unfolded);
    std::vector<KeyProductItem> products(items.size());
    for (size_t i = 0; i < items.size(); ++i)
      products[i] = {
          key, modUpDigit(i, 0), items[i].from[2], {items[i].from[0], items[i].from[1]}, sum(i, 0)};
    multiplyByKey(queue("key_product"), ring, products,
                  {shape.basis, shape.key.basis, digits, shape.key.digitLimbs, false, plan.lift,
                   plan.ownScale});
    reduceIfComposite(2 * items.size(), [&](size_t i) { return sum(i / 2, i % 2); }, shape.basis);
    convert(
        queue("mod_down"), ring,
        makeMoves(2 * items.size(),
                  [&](size_t i) { return PolyMove{sum(i / 2, i % 2), items[i / 2].to[i % 2]}; }),
        plan.modDown, ConversionInput::Unfolded);
  }

  void switchSharedPart(std::span<const SharedSwitchItem> items, const KeySwitchShape &shape,
                        std::span<const SwitchKey> keys, Word *scratch) {
    const DeviceKeySwitchPlan &plan = tables.keySwitch(shape);
    const DeviceRing &ring = tables.ring();
    const auto digits = plan.modUp.parts;
    const size_t polyWords = shape.basis.limbs() * unitWords;
    const size_t itemWords =
        sharedSwitchScratchUnits(shape.key, shape.basis, keys.size()) * unitWords;
    auto poly = [&](size_t item, size_t j) { return scratch + item * itemWords + j * polyWords; };

    convert(
        queue("mod_up"), ring,
        makeMoves(items.size(), [&](size_t i) { return PolyMove{items[i].switched, poly(i, 0)}; }),
        plan.modUp, ConversionInput::Coefficients);
    // One key takes the digits through their transform in its own kernel, in the place of its sums.
    const bool isHoisted = keys.size() > 1;
    if (isHoisted)
      forward(makeMoves(items.size() * digits,
                        [&](size_t i) {
                          return PolyMove{poly(i / digits, i % digits),
                                          poly(i / digits, digits + i % digits)};
                        }),
              shape.basis);

    std::vector<KeyProductItem> products;
    std::vector<PolyMove> moves;
    std::vector<Epilogue> epilogues;
    for (size_t i = 0; i < items.size(); ++i)
      for (size_t key = 0; key < keys.size(); ++key) {
        Word *sums = poly(i, isHoisted ? 2 * (digits + key) : digits);
        products.push_back({keys[key].words, poly(i, isHoisted ? digits : 0), nullptr, {}, sums});
        for (size_t k = 0; k < 2; ++k) {
          moves.push_back({sums + k * polyWords, items[i].to[2 * key + k]});
          epilogues.push_back({items[i].added[k], keys[key].galois});
        }
      }
    for (size_t first = 0; first < products.size(); first += kMaxKeyProducts) {
      const size_t count = std::min<size_t>(kMaxKeyProducts, products.size() - first);
      multiplyByKey(queue("key_product"), ring, std::span(products).subspan(first, count),
                    {shape.basis, shape.key.basis, digits, shape.key.digitLimbs, isHoisted,
                     plan.lift, plan.ownScale});
      finishRotations(std::span(moves).subspan(2 * first, 2 * count),
                      std::span(epilogues).subspan(2 * first, 2 * count), plan.modDown);
    }
  }

  void finishRotations(std::span<const PolyMove> moves, std::span<Epilogue> epilogues,
                       const DeviceConversion &modDown) {
    // Fewer words are scattered in less time than another launch takes.
    constexpr size_t kLeastPermutedWords = size_t{1} << 19;
    const DeviceRing &ring = tables.ring();
    if (std::ranges::count(epilogues, 0, &Epilogue::galois) == std::ssize(epilogues) ||
        moves.size() * modDown.targetCount * unitWords < kLeastPermutedWords)
      return convert(queue("mod_down"), ring, moves, modDown, ConversionInput::Unfolded, epilogues);
    std::vector<uint32_t> galois;
    galois.reserve(epilogues.size());
    for (Epilogue &epilogue : epilogues)
      galois.push_back(std::max(std::exchange(epilogue.galois, 0), 1U));
    // The sums are scratch space, so ModDown works in place.
    const auto inPlace = [&](size_t i) {
      return PolyMove{moves[i].from, const_cast<Word *>(moves[i].from)};
    };
    convert(queue("mod_down"), ring, makeMoves(moves.size(), inPlace), modDown,
            ConversionInput::Unfolded, epilogues);
    permute(queue("automorphism"), ring, moves, galois, modDown.targetCount);
  }

  Barrett barrett{};
  Buffer spares;
};

} // namespace

std::unique_ptr<Backend> openCudaBackend(const Parameters &parameters, bool compactTwiddles) {
  if (parameters.ring.isDecomposition())
    return gpu::openPeriodBackend(parameters);
  return std::make_unique<NttBackend>(parameters, compactTwiddles);
}

} // namespace ringsmith
