#include "runtime/cpu/CpuBackend.h"

#include "runtime/cpu/Memory.h"
#include "runtime/ring/Twiddles.h"
#include "runtime/support/Error.h"
#include "runtime/support/HostMemory.h"
#include "runtime/support/Stopwatch.h"

#include <sodium.h>

namespace ringsmith {
namespace {

using namespace cpu;

/// Columns of one task: enough to dwarf the cost of handing it out.
constexpr size_t kTaskColumns = 4096;
/// A key switch takes enough ciphertexts at once to give each thread this many words of limbs, and
/// no more, so that what one step writes is still in the cache for the next.
constexpr size_t kKeySwitchWordsPerThread = size_t{1} << 19;

constexpr size_t divideUp(size_t count, size_t step) { return (count + step - 1) / step; }

TwiddleTable makeTwiddleTable(unsigned logSize, Word prime, Direction direction) {
  const std::vector<ShoupFactor> twiddles = makeTwiddles(logSize, prime, direction);
  TwiddleTable table{std::vector<Word>(twiddles.size()), std::vector<Word>(twiddles.size())};
  std::ranges::transform(twiddles, table.values.begin(), &ShoupFactor::value);
  std::ranges::transform(twiddles, table.scaled.begin(), &ShoupFactor::scaled);
  return table;
}

void writeKeystream(const Keystream &stream, ColumnRange blocks) {
  auto *bytes = reinterpret_cast<uint8_t *>(stream.to + blocks.begin * kChaChaBlockWords);
  const size_t size = (blocks.end - blocks.begin) * kChaChaBlockWords * sizeof(Word);
  std::memset(bytes, 0, size);
  crypto_stream_chacha20_xor_ic(bytes, bytes, size,
                                reinterpret_cast<const uint8_t *>(&stream.nonce), blocks.begin,
                                reinterpret_cast<const uint8_t *>(&stream.key));
}

class CpuBackend final : public Backend {
public:
  CpuBackend(const Parameters &parameters, const Kernels &kernels, unsigned threads)
      : parameters(parameters), kernels(kernels), unit(parameters.ring.unitWords()),
        nttSize(parameters.ring.nttSize()), pool(threads),
        workspaces(memory.allocate(threads * kWorkLimbs * workStride())) {
    const unsigned logSize = parameters.ring.logNttSize();
    for (const Word prime : parameters.primes(parameters.fullBasis()))
      tables.push_back({makeModulus(prime), nttSize,
                        makeTwiddleTable(logSize, prime, Direction::Forward),
                        makeTwiddleTable(logSize, prime, Direction::Inverse)});
    memory.count(tables.size() * nttSize * sizeof(ShoupFactor));
  }
  CpuBackend(const CpuBackend &) = delete;
  CpuBackend &operator=(const CpuBackend &) = delete;
  ~CpuBackend() override {
    // The first limb of each workspace has held products with the secret key.
    for (unsigned thread = 0; thread < pool.threads(); ++thread)
      sodium_memzero(work(thread, 0), nttSize * sizeof(Word));
  }

  [[nodiscard]] std::string description() const override {
    return "CPU (" + std::string(kernels.name) + ", " + std::to_string(pool.threads()) +
           (pool.threads() == 1 ? " thread)" : " threads)");
  }
  [[nodiscard]] size_t availableBytes() const override { return availableHostBytes(); }
  [[nodiscard]] size_t peakBytes() const override { return memory.peakBytes(); }

  Buffer allocate(size_t words) override { return memory.allocate(words); }
  Buffer allocateHost(size_t words) override { return Memory::allocateUncounted(words); }
  void copy(const Word *from, Word *to, size_t words) override {
    forEachRange("copy", 1, words, unit, [&](size_t, ColumnRange range) {
      std::copy(from + range.begin, from + range.end, to + range.begin);
    });
  }
  void zero(Word *to, size_t words) override { std::fill_n(to, words, 0); }
  void synchronize() override {}

  void run(const ElementOp &op) override {
    const auto [rows, columns] =
        std::visit([](const auto &grid) { return std::pair(grid.rows, grid.columns); }, op);
    const auto *keystream = std::get_if<OverGrid<Keystream>>(&op);
    forEachRange("element-wise", rows, columns, kTaskColumns, [&](size_t row, ColumnRange range) {
      if (keystream != nullptr)
        writeKeystream(keystream->body, range);
      else
        kernels.runRow(op, row, range);
    });
  }

  void forward(std::span<const PolyMove> polys, Basis basis) override {
    forEachLimb("forward NTT", polys.size(), basis, [&](size_t poly, uint32_t limb, unsigned) {
      kernels.forward(table(basis, limb), polys[poly].from + limb * unit,
                      polys[poly].to + limb * nttSize);
    });
  }

  void inverse(std::span<const PolyMove> polys, Basis basis, Word * /*scratch*/) override {
    const Conversion scaling = makeProductScaling(parameters, basis);
    forEachLimb("inverse NTT", polys.size(), basis,
                [&](size_t poly, uint32_t limb, unsigned thread) {
                  const ConversionTarget &target = scaling.targets[limb];
                  inverseLimb(table(basis, limb), montgomeryReduce(target.own, target.prime),
                              polys[poly].from + limb * nttSize, work(thread, 0),
                              polys[poly].to + limb * unit);
                });
  }

  void modSwitch(std::span<const PolyMove> polys, uint32_t limbs, uint32_t kept) override {
    const Conversion conversion = makeModSwitch(parameters, limbs, kept);
    forEachRange("modulus switch", polys.size(), unit, kTaskColumns,
                 [&](size_t poly, ColumnRange range) {
                   kernels.convert(conversion, polys[poly].from, polys[poly].to, unit, range);
                 });
  }

  void switchKey(std::span<const KeySwitchItem> items, const KeySwitchShape &shape, const Word *key,
                 Word *scratch) override {
    auto plan = plans.find(shape);
    if (plan == plans.end())
      plan = plans.emplace(shape, makeKeySwitchPlan(parameters, shape)).first;
    const KeySwitch job{shape, plan->second, key, scratch, shape.basis.limbs() * unit};
    const size_t group =
        divideUp(pool.threads() * kKeySwitchWordsPerThread, shape.basis.limbs() * nttSize);
    for (size_t first = 0; first < items.size(); first += group)
      switchKeys(items.subspan(first, std::min(group, items.size() - first)), job);
  }

  void loadKernels(const KernelModule &loaded) override { module = loaded; }

  void launchKernel(uint32_t kernel, Word *arena, uint32_t firstEntry, uint32_t instances,
                    uint32_t limbs) override {
    const KernelInfo &info = module.kernels[kernel];
    const RsCpuKernel code =
        module.program->cpu_kernels[kernel * RS_CPU_VARIANTS + kernels.generatedVariant];
    const size_t words = info.limbUnits * unit;
    // Instances of one limb follow each other, since they often share operands.
    forEachRange("pointwise", size_t{instances} * limbs, words, 4 * kTaskColumns,
                 [&](size_t row, ColumnRange range) {
                   const Modulus q = tables[row / instances].prime;
                   code(arena + row / instances * words,
                        module.program->table + firstEntry + row % instances * info.arity, unit,
                        q.value, q.inverse, range.begin, range.end);
                 });
  }

  std::function<void()> record(std::function<void()> calls) override { return calls; }

  Profile profile(const std::function<void()> &calls) override {
    seconds.clear();
    calls();
    return {seconds.begin(), seconds.end()};
  }

private:
  /// Each thread has room for the two sums of a key switch, and the digits of one `ProductSum`.
  static constexpr size_t kWorkLimbs = 2 + ProductSum::kMaxTerms;

  /// A key switch, with its scratch laid out in coefficient form as [item][two sums, digits].
  struct KeySwitch {
    const KeySwitchShape &shape;
    const KeySwitchPlan &plan;
    const Word *key;
    Word *scratch;
    size_t polyWords;

    [[nodiscard]] size_t digits() const { return plan.raise.size(); }
    [[nodiscard]] Word *sum(size_t item, size_t k) const {
      return scratch + (item * (2 + digits()) + k) * polyWords;
    }
    [[nodiscard]] Word *digit(size_t item, size_t j) const { return sum(item, 2 + j); }
  };

  /// The gap holds the extra word of `Kernels::inverse`, and keeps limbs out of each other's sets.
  [[nodiscard]] size_t workStride() const { return nttSize + 80; }
  [[nodiscard]] Word *work(unsigned thread, size_t limb) const {
    return workspaces.get() + (thread * kWorkLimbs + limb) * workStride();
  }
  [[nodiscard]] const NttTables &table(Basis basis, uint32_t limb) const {
    return tables[basis.position(limb, parameters.chain.size())];
  }

  void forEach(std::string_view kind, size_t tasks, const ThreadPool::Body &body) {
    const Stopwatch watch;
    pool.forEach(tasks, body);
    seconds[kind] += watch.seconds();
  }

  /// Takes all polynomials through one prime before the next, while its twiddles are in the cache.
  template <typename Body>
  void forEachLimb(std::string_view kind, size_t polys, Basis basis, const Body &body) {
    forEach(kind, polys * basis.limbs(),
            [&](size_t task, unsigned thread) { body(task % polys, task / polys, thread); });
  }

  template <typename Body>
  void forEachRange(std::string_view kind, size_t rows, size_t columns, size_t step,
                    const Body &body) {
    const size_t parts = divideUp(columns, step);
    forEach(kind, rows * parts, [&](size_t task, unsigned) {
      const size_t begin = task % parts * step;
      body(task / parts, ColumnRange{begin, std::min(begin + step, columns)});
    });
  }

  void inverseLimb(const NttTables &ntt, Word scale, const Word *from, Word *room, Word *to) const {
    kernels.inverse(ntt, parameters.ring.index(), makeShoupFactor(scale, ntt.prime.value), from,
                    room, to);
  }

  void switchKeys(std::span<const KeySwitchItem> items, const KeySwitch &job) {
    const Basis basis = job.shape.basis;
    // Until the sums are made, the first one's place holds c2.
    forEachLimb("inverse NTT", items.size(), {basis.chain, 0},
                [&](size_t item, uint32_t limb, unsigned thread) {
                  inverseLimb(tables[limb], 1, items[item].from[2] + limb * nttSize,
                              work(thread, 0), job.sum(item, 0) + limb * unit);
                });
    forEachRange("base conversion", items.size() * job.digits(), unit, kTaskColumns,
                 [&](size_t row, ColumnRange range) {
                   const size_t item = row / job.digits();
                   const size_t j = row % job.digits();
                   kernels.convert(job.plan.raise[j], job.sum(item, 0), job.digit(item, j), unit,
                                   range);
                 });
    forEachLimb("key product with its NTTs", items.size(), basis,
                [&](size_t item, uint32_t limb, unsigned thread) {
                  multiplyByKey(job, items[item], item, limb, thread);
                });
    forEachRange("base conversion", items.size() * 2, unit, kTaskColumns,
                 [&](size_t row, ColumnRange range) {
                   kernels.convert(job.plan.lower, job.sum(row / 2, row % 2),
                                   items[row / 2].to[row % 2], unit, range);
                 });
  }

  /// One limb, from the digits in coefficient form to the two sums in coefficient form.
  void multiplyByKey(const KeySwitch &job, const KeySwitchItem &operands, size_t item,
                     uint32_t limb, unsigned thread) const {
    const NttTables &ntt = table(job.shape.basis, limb);
    const Basis keyBasis = job.shape.key.basis;
    const Word *keyLimb = job.key + job.shape.basis.position(limb, keyBasis.chain) * nttSize;
    for (size_t first = 0; first < job.digits(); first += ProductSum::kMaxTerms) {
      const size_t count = std::min(ProductSum::kMaxTerms, job.digits() - first);
      for (size_t j = 0; j < count; ++j)
        kernels.forward(ntt, job.digit(item, first + j) + limb * unit, work(thread, 2 + j));
      for (size_t k = 0; k < 2; ++k) {
        std::array<ProductTerm, ProductSum::kMaxTerms> terms{};
        for (size_t j = 0; j < count; ++j)
          terms[j] = {work(thread, 2 + j),
                      keyLimb + (2 * (first + j) + k) * keyBasis.limbs() * nttSize};
        ProductSum sum{std::span(terms).first(count), work(thread, k),
                       first == 0 ? job.plan.lift[limb] : toMontgomery(1, ntt.prime.value)};
        if (first == 0 && limb < job.shape.basis.chain)
          sum.carry = operands.from[k] + limb * nttSize;
        kernels.sumProducts(ntt.prime, sum, work(thread, k), nttSize);
      }
    }
    for (size_t k = 0; k < 2; ++k)
      inverseLimb(ntt, 1, work(thread, k), work(thread, k), job.sum(item, k) + limb * unit);
  }

  Parameters parameters;
  const Kernels &kernels;
  size_t unit;
  size_t nttSize;
  ThreadPool pool;
  Memory memory;
  Buffer workspaces;
  std::vector<NttTables> tables;
  std::map<KeySwitchShape, KeySwitchPlan> plans;
  KernelModule module{};
  std::map<std::string_view, double> seconds;
};

} // namespace

std::unique_ptr<Backend> openCpuBackend(const Parameters &parameters, const Kernels &kernels,
                                        unsigned threads) {
  if (sodium_init() < 0)
    throw Error(Status::Resource, "cannot initialize libsodium");
  return std::make_unique<CpuBackend>(parameters, kernels, threads);
}

} // namespace ringsmith
