#include "runtime/ring/cpu/CpuBackend.h"

#include "runtime/common/support/Error.h"
#include "runtime/ring/Automorphism.h"
#include "runtime/ring/cpu/LimbTransform.h"
#include "runtime/ring/cpu/PoolBackend.h"

#include <sodium.h>

namespace ringsmith {
namespace {

using namespace cpu;

/// A key switch takes enough ciphertexts at once to give each thread this many words of limbs, and
/// no more, so that what one step writes is still in the cache for the next.
constexpr size_t kKeySwitchWordsPerThread = size_t{1} << 19;

class CpuBackend final : public PoolBackend {
public:
  CpuBackend(const Parameters &parameters, const Kernels &kernels, unsigned threads)
      : PoolBackend(parameters.ring, threads, kernels.name, kernels.instructions),
        parameters(parameters), kernels(kernels), nttSize(parameters.ring.nttSize()),
        barrett(parameters.ring.isPadded() ? makeBarrett(parameters.ring) : Barrett()),
        workspaces(memory.allocate(threads * kWorkLimbs * workStride())) {
    for (const Word prime : parameters.primes(parameters.fullBasis()))
      moduli.push_back(makeModulus(prime));
    transforms.resize(moduli.size());
    pool.forEach(moduli.size(), [&](size_t limb, unsigned) {
      transforms[limb] = makeLimbTransform(kernels, parameters.ring, moduli[limb].value, barrett);
    });
    memory.count(transforms.size() * transforms[0]->tableBytes());
  }
  CpuBackend(const CpuBackend &) = delete;
  CpuBackend &operator=(const CpuBackend &) = delete;
  ~CpuBackend() override {
    // The first limb of each workspace has held products with the secret key.
    for (unsigned thread = 0; thread < pool.threads(); ++thread)
      sodium_memzero(work(thread, 0), nttSize * sizeof(Word));
  }

  void forward(std::span<const PolyMove> polys, Basis basis) override {
    forEachLimb("forward NTT", polys.size(), basis, [&](size_t poly, uint32_t limb, unsigned) {
      transformOf(basis, limb)
          .forward(polys[poly].from + limb * unit, polys[poly].to + limb * nttSize);
    });
  }

  void inverse(std::span<const PolyMove> polys, Basis basis, Word * /*scratch*/) override {
    invert(polys, basis, /*isScaled=*/true);
  }

  void inverseUnscaled(std::span<const PolyMove> polys, Basis basis) override {
    invert(polys, basis, /*isScaled=*/false);
  }

  void reduce(Word *from, Word *to, Basis basis) override {
    forEachLimb("reduction", 1, basis, [&](size_t, uint32_t limb, unsigned) {
      kernels.reduce(barrett, primeOf(basis, limb), from + limb * nttSize, to + limb * unit);
    });
  }

  void modSwitch(std::span<const PolyMove> polys, uint32_t limbs, uint32_t kept) override {
    convert("modulus switch", makeModSwitch(parameters, limbs, kept), polys);
  }

  Converter prepare(const Conversion &conversion) override {
    return [this, conversion](std::span<const PolyMove> polys) {
      convert("base conversion", conversion, polys);
    };
  }

  void switchKey(std::span<const KeySwitchItem> items, const KeySwitchShape &shape, const Word *key,
                 Word *scratch) override {
    const KeySwitch job{shape, planFor(shape), scratch, shape.basis.limbs() * unit, 2, 1};
    inGroups(items, shape, [&](auto group) { switchKeys(group, job, key); });
  }

  void switchCoefficients(std::span<const SharedSwitchItem> items, const KeySwitchShape &shape,
                          std::span<const SwitchKey> keys, Word *scratch) override {
    const KeySwitch job{shape, planFor(shape), scratch, shape.basis.limbs() * unit, 2 * keys.size(),
                        2};
    inGroups(items, shape, [&](auto group) { switchShared(group, job, keys); });
  }

  void launchKernel(uint32_t kernel, Word *arena, uint32_t firstEntry, uint32_t instances,
                    uint32_t limbs) override {
    const RsCpuKernel code =
        module.program->cpu_kernels[kernel * RS_CPU_VARIANTS +
                                    (kernels.instructions == InstructionSet::Portable ? 0 : 1)];
    runGenerated(
        code, [&](size_t limb) { return moduli[limb]; }, module.kernels[kernel], arena, firstEntry,
        instances, limbs);
  }

  void multiplyMatrix(Word *arena, const MatrixLaunch &launch) override {
    forEachRange(
        "matrix", size_t{launch.instances} * launch.limbs, unit, kTaskColumns,
        [&](size_t task, ColumnRange range) {
          const uint32_t limb = task % launch.limbs;
          const uint32_t *row =
              module.program->table + launch.table + task / launch.limbs * launch.rowLength();
          std::vector<Word> weights(size_t{launch.inputs} * launch.outputs);
          for (uint32_t i = 0; i < weights.size(); ++i)
            weights[i] = launch.weight(row, i / launch.inputs, i % launch.inputs, limb);
          // In place, the inputs are a power of two apart, and would share a set of the cache.
          std::vector<Word> tiles(launch.inputs * kConversionTile);
          for (size_t column = range.begin; column < range.end; column += kConversionTile) {
            auto at = [&](size_t entry) {
              return arena + (row[entry] + size_t{limb}) * unit + column;
            };
            for (size_t i = 0; i < launch.inputs; ++i)
              std::copy_n(at(i), kConversionTile, &tiles[i * kConversionTile]);
            for (size_t k = 0; k < launch.outputs; ++k)
              kernels.sumTiles(moduli[limb],
                               std::span(weights).subspan(k * launch.inputs, launch.inputs),
                               tiles.data(), at(launch.inputs + k));
          }
        });
  }

private:
  /// Each thread has room for the two sums of a key switch, and the digits of one `KeyProduct`.
  static constexpr size_t kWorkLimbs = 2 + KeyProduct::kMaxDigits;

  /// A key switch, with its scratch laid out as [item][sums, digits, any digits in NTT form].
  struct KeySwitch {
    const KeySwitchShape &shape;
    const KeySwitchPlan &plan;
    Word *scratch;
    size_t polyWords;
    size_t sums;
    size_t digitForms;

    [[nodiscard]] size_t digits() const { return plan.modUp.size(); }
    [[nodiscard]] Word *sum(size_t item, size_t k) const {
      return scratch + (item * (sums + digitForms * digits()) + k) * polyWords;
    }
    [[nodiscard]] Word *digit(size_t item, size_t j) const { return sum(item, sums + j); }
  };

  /// The gap holds the extra word of `Kernels::inverse`, and keeps limbs out of each other's sets.
  [[nodiscard]] size_t workStride() const { return nttSize + 80; }
  [[nodiscard]] Word *work(unsigned thread, size_t limb) const {
    return workspaces.get() + (thread * kWorkLimbs + limb) * workStride();
  }
  [[nodiscard]] const LimbTransform &transformOf(Basis basis, uint32_t limb) const {
    return *transforms[basis.position(limb, parameters.chain.size())];
  }
  [[nodiscard]] Word primeOf(Basis basis, uint32_t limb) const {
    return moduli[basis.position(limb, parameters.chain.size())].value;
  }

  /// Takes all polynomials through one prime before the next, while its twiddles are in the cache.
  template <typename Body>
  void forEachLimb(std::string_view kind, size_t polys, Basis basis, const Body &body) {
    forEach(kind, polys * basis.limbs(),
            [&](size_t task, unsigned thread) { body(task % polys, task / polys, thread); });
  }

  void invert(std::span<const PolyMove> polys, Basis basis, bool isScaled) {
    forEachLimb("inverse NTT", polys.size(), basis,
                [&](size_t poly, uint32_t limb, unsigned thread) {
                  transformOf(basis, limb)
                      .inverse(polys[poly].from + limb * nttSize, work(thread, 0),
                               polys[poly].to + limb * unit, isScaled);
                });
  }

  void convert(std::string_view kind, const Conversion &conversion,
               std::span<const PolyMove> polys) {
    forEachRange(kind, polys.size(), unit, kTaskColumns, [&](size_t poly, ColumnRange range) {
      kernels.convert(conversion, polys[poly].from, polys[poly].to, unit, range);
    });
  }

  const KeySwitchPlan &planFor(const KeySwitchShape &shape) {
    const auto plan = plans.find(shape);
    return plan != plans.end() ? plan->second : plans[shape] = makeKeySwitchPlan(parameters, shape);
  }

  template <typename Item, typename Body>
  void inGroups(std::span<const Item> items, const KeySwitchShape &shape, const Body &body) {
    const size_t group =
        divideUp(pool.threads() * kKeySwitchWordsPerThread, shape.basis.limbs() * nttSize);
    for (size_t first = 0; first < items.size(); first += group)
      body(items.subspan(first, std::min(group, items.size() - first)));
  }

  template <typename Source>
  void modUpDigits(size_t items, const KeySwitch &job, const Source &sourceOf) {
    forEachRange("base conversion", items * job.digits(), unit, kTaskColumns,
                 [&](size_t row, ColumnRange range) {
                   const size_t item = row / job.digits();
                   const size_t j = row % job.digits();
                   kernels.convert(job.plan.modUp[j], sourceOf(item), job.digit(item, j), unit,
                                   range);
                 });
  }

  void switchKeys(std::span<const KeySwitchItem> items, const KeySwitch &job, const Word *key) {
    const Basis basis = job.shape.basis;
    // Until the sums are made, the first one's place holds c2.
    forEachLimb("inverse NTT", items.size(), {basis.chain, 0},
                [&](size_t item, uint32_t limb, unsigned thread) {
                  transforms[limb]->inverse(items[item].from[2] + limb * nttSize, work(thread, 0),
                                            job.sum(item, 0) + limb * unit, false);
                });
    modUpDigits(items.size(), job, [&](size_t item) { return job.sum(item, 0); });
    forEachLimb(
        "key product with its NTTs", items.size(), basis,
        [&](size_t item, uint32_t limb, unsigned thread) {
          auto digitOf = [&](size_t j) {
            Word *values = work(thread, 2 + j % KeyProduct::kMaxDigits);
            const bool isOwn = parameters.ring.isDecomposition() && limb < basis.chain &&
                               j == limb / job.shape.key.digitLimbs;
            if (isOwn)
              scaleLimb(limb, job.plan.ownScale[limb], items[item].from[2] + limb * unit, values);
            return KeyProduct::Digit{
                isOwn ? nullptr : job.digit(item, j) + limb * unit, values, {}};
          };
          multiplyByKey(job, key, digitOf, items[item].from.data(), job.sum(item, 0), limb, thread);
        });
    forEachRange("base conversion", items.size() * 2, unit, kTaskColumns,
                 [&](size_t row, ColumnRange range) {
                   Word *sum = job.sum(row / 2, row % 2);
                   kernels.convert(job.plan.modDown, sum,
                                   job.shape.toNtt ? sum : items[row / 2].to[row % 2], unit, range);
                 });
    if (job.shape.toNtt)
      forward(makeMoves(2 * items.size(),
                        [&](size_t i) {
                          return PolyMove{job.sum(i / 2, i % 2), items[i / 2].to[i % 2]};
                        }),
              {job.shape.kept, 0});
  }

  void scaleLimb(uint32_t limb, Word scale, const Word *from, Word *to) const {
    for (size_t first = 0; first < unit; first += kConversionTile)
      kernels.sumTiles(moduli[limb], std::array{toMontgomery(scale, moduli[limb].value)},
                       from + first, to + first);
  }

  void switchShared(std::span<const SharedSwitchItem> items, const KeySwitch &job,
                    std::span<const SwitchKey> keys) {
    const Basis basis = job.shape.basis;
    modUpDigits(items.size(), job, [&](size_t item) { return items[item].switched; });
    forEachLimb("key product with its NTTs", items.size(), basis,
                [&](size_t item, uint32_t limb, unsigned thread) {
                  for (size_t key = 0; key < keys.size(); ++key) {
                    // The first key leaves the digits in NTT form for the others.
                    auto digitOf = [&](size_t j) {
                      return KeyProduct::Digit{key == 0 ? job.digit(item, j) + limb * unit
                                                        : nullptr,
                                               job.digit(item, job.digits() + j) + limb * unit,
                                               {}};
                    };
                    multiplyByKey(job, keys[key].words, digitOf, nullptr, job.sum(item, 2 * key),
                                  limb, thread);
                  }
                });
    forEachRange("base conversion", items.size() * job.sums, unit, kTaskColumns,
                 [&](size_t row, ColumnRange range) {
                   Word *sum = job.sum(row / job.sums, row % job.sums);
                   kernels.convert(job.plan.modDown, sum, sum, unit, range);
                 });
    forEachLimb("automorphism", items.size() * job.sums, {basis.chain, 0},
                [&](size_t row, uint32_t limb, unsigned) {
                  const SharedSwitchItem &item = items[row / job.sums];
                  const size_t k = row % job.sums;
                  const size_t at = limb * unit;
                  const Word *sum = job.sum(row / job.sums, k) + at;
                  const Word *added = item.added[k % 2];
                  const Ring &ring = parameters.ring;
                  const uint32_t galois = keys[k / 2].galois;
                  const Automorphism map{ring.isPowerOfTwo() ? std::max(galois, 1U) : galois,
                                         ring.dimension(), moduli[limb].value, ring.rowLength()};
                  for (uint32_t i = 0; i < map.dimension; ++i)
                    map.store(item.to[k] + at, i,
                              added != nullptr ? addMod(sum[i], added[at + i], map.prime) : sum[i]);
                });
  }

  /// One limb, to the two sums in coefficient form. `digitOf` gives the places of each digit.
  /// `linear` is c0 and c1 in product form, or null.
  template <typename Digit>
  void multiplyByKey(const KeySwitch &job, const Word *key, const Digit &digitOf,
                     const Word *const *linear, Word *sums, uint32_t limb, unsigned thread) const {
    const Basis keyBasis = job.shape.key.basis;
    const Word *keyLimb = key + job.shape.basis.position(limb, keyBasis.chain) * nttSize;
    const bool lifts = linear != nullptr && limb < job.shape.basis.chain;
    for (size_t first = 0; first < job.digits(); first += KeyProduct::kMaxDigits) {
      const size_t count = std::min(KeyProduct::kMaxDigits, job.digits() - first);
      std::array<KeyProduct::Digit, KeyProduct::kMaxDigits> digits{};
      for (size_t j = 0; j < count; ++j) {
        digits[j] = digitOf(first + j);
        for (size_t k = 0; k < 2; ++k)
          digits[j].key[k] = keyLimb + (2 * (first + j) + k) * keyBasis.limbs() * nttSize;
      }
      KeyProduct product{std::span(digits).first(count), {}};
      for (size_t k = 0; k < 2; ++k) {
        KeyProduct::Sum &sum = product.sums[k];
        sum.carry = sum.work = work(thread, k);
        if (first != 0) {
          sum.carryFactor = toMontgomery(1, primeOf(job.shape.basis, limb));
        } else if (lifts) {
          sum.carry = linear[k] + limb * nttSize;
          sum.carryFactor = job.plan.lift[limb];
        }
        if (first + count == job.digits())
          sum.result = sums + k * job.polyWords + limb * unit;
      }
      transformOf(job.shape.basis, limb).multiplyByKey(product);
    }
  }

  Parameters parameters;
  const Kernels &kernels;
  size_t nttSize;
  Barrett barrett;
  Buffer workspaces;
  std::vector<Modulus> moduli;
  std::vector<std::unique_ptr<LimbTransform>> transforms;
  std::map<KeySwitchShape, KeySwitchPlan> plans;
};

} // namespace

std::unique_ptr<Backend> openCpuBackend(const Parameters &parameters, const Kernels &kernels,
                                        unsigned threads) {
  if (sodium_init() < 0)
    throw Error(Status::Resource, "cannot initialize libsodium");
  return std::make_unique<CpuBackend>(parameters, kernels, threads);
}

std::unique_ptr<Backend> openCpuBackend(const Parameters &parameters) {
  return openCpuBackend(parameters, *supportedKernels().back());
}

} // namespace ringsmith
