#include "runtime/ring/cpu/LimbTransform.h"

#include "runtime/ring/Twiddles.h"
#include "runtime/ring/periods/Hankel.h"
#include "runtime/ring/periods/SixBlocks.h"

namespace ringsmith::cpu {
namespace {

TwiddleTable makeTwiddleTable(unsigned logSize, Word prime, Direction direction) {
  const std::vector<ShoupFactor> twiddles = makeTwiddles(logSize, prime, direction);
  TwiddleTable table{std::vector<Word>(twiddles.size()), std::vector<Word>(twiddles.size())};
  std::ranges::transform(twiddles, table.values.begin(), &ShoupFactor::value);
  std::ranges::transform(twiddles, table.scaled.begin(), &ShoupFactor::scaled);
  return table;
}

class NttLimb final : public LimbTransform {
public:
  NttLimb(const Kernels &kernels, const Ring &ring, Word q, const Barrett &barrett)
      : kernels(kernels), m(ring.index()),
        scale(toMontgomery(inverseMod(static_cast<Word>(ring.nttSize()), q), q)),
        tables{makeModulus(q),
               ring.nttSize(),
               ring.isPowerOfTwo(),
               makeTwiddleTable(ring.logRootOrder(), q, Direction::Forward),
               makeTwiddleTable(ring.logRootOrder(), q, Direction::Inverse),
               ring.isComposite() ? &barrett : nullptr} {}

  void forward(const Word *from, Word *to) const override { kernels.forward(tables, from, to); }
  void inverse(const Word *from, Word *work, Word *to, bool isScaled) const override {
    kernels.inverse(tables, m, makeShoupFactor(isScaled ? scale : 1, tables.prime.value), from,
                    work, to);
  }
  void multiplyByKey(const KeyProduct &product) const override {
    kernels.multiplyByKey(tables, m, product);
  }
  [[nodiscard]] size_t tableBytes() const override {
    return 2 * tables.forward.values.size() * sizeof(ShoupFactor);
  }

private:
  const Kernels &kernels;
  size_t m;
  Word scale;
  NttTables tables;
};

/// `split(size)` gives the axis's matrices, of `rows` rows, padded to that size.
template <typename Split>
AxisTable makeAxisTable(size_t periods, size_t rows, Word prime, const Split &split) {
  unsigned halvings = 0;
  while (AxisTable::kMaxLeaf << halvings < rows)
    ++halvings;
  const size_t leaf = ((rows - 1) >> halvings | 1) + 1; // Even, as two rows share their loads.
  std::vector<periods::Hankel> matrices = split(leaf << halvings);
  for (unsigned step = 0; step < halvings; ++step)
    matrices = periods::splitInHalves(matrices, prime);
  AxisTable table{periods, leaf << halvings, leaf, {}};
  for (const periods::Hankel &matrix : matrices)
    table.leaves.insert(table.leaves.end(), matrix.begin(), matrix.end());
  return table;
}

PeriodTables makePeriodTables(const periods::Transform &transform) {
  const size_t length = transform.longAxis.size();
  const size_t rows = transform.shortAxis.size();
  return {makeModulus(transform.prime),
          makeAxisTable(length, length / periods::kBlocks, transform.prime,
                        [&](size_t size) { return periods::splitLongAxis(transform, size); }),
          makeAxisTable(rows, rows, transform.prime, [&](size_t size) {
            return std::vector(1, periods::padCyclic(transform.shortAxis, size));
          })};
}

class PeriodLimb final : public LimbTransform {
public:
  PeriodLimb(const Kernels &kernels, size_t unit,
             const std::array<periods::Transform, 2> &transforms)
      : kernels(kernels), unit(unit), there(makePeriodTables(transforms[0])),
        back(makePeriodTables(transforms[1])) {}

  void forward(const Word *from, Word *to) const override {
    kernels.transformPeriods(there, from, to);
  }
  /// Its matrices hold all the scaling that there is.
  void inverse(const Word *from, Word * /*work*/, Word *to, bool /*isScaled*/) const override {
    kernels.transformPeriods(back, from, to);
  }
  void multiplyByKey(const KeyProduct &product) const override {
    for (const KeyProduct::Digit &digit : product.digits)
      if (digit.coefficients != nullptr)
        forward(digit.coefficients, digit.values);
    kernels.sumKeyProducts(there.prime, unit, product);
    for (const KeyProduct::Sum &sum : product.sums)
      if (sum.result != nullptr)
        kernels.transformPeriods(back, sum.work, sum.result);
  }
  [[nodiscard]] size_t tableBytes() const override {
    return 2 * (there.longAxis.leaves.size() + there.shortAxis.leaves.size()) * sizeof(Word);
  }

private:
  const Kernels &kernels;
  size_t unit;
  PeriodTables there;
  PeriodTables back;
};

} // namespace

std::unique_ptr<LimbTransform> makeLimbTransform(const Kernels &kernels, const Ring &ring,
                                                 Word prime, const Barrett &barrett) {
  if (ring.isDecomposition())
    return std::make_unique<PeriodLimb>(kernels, ring.unitWords(),
                                        periods::makeTransforms(ring, prime));
  return std::make_unique<NttLimb>(kernels, ring, prime, barrett);
}

} // namespace ringsmith::cpu
