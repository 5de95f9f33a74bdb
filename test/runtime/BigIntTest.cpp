// Big integers against GMP.
#include "runtime/device/cpu/CpuDevice.h"
#include "runtime/schemes/gentry_halevi/bigint/BilinearForms.h"
#include "runtime/schemes/gentry_halevi/bigint/Fractions.h"
#include "test/runtime/support/BigIntDevices.h"

#include <random>

namespace ringsmith::testing {
namespace {

using namespace bigint;
using Integers = std::vector<mpz_class>;

/// Runs each grid from its end. A kernel whose points
/// depend on each other, as they must not on a GPU, cannot be right in both orders.
class Backwards final : public cpu::CpuDevice<Processor> {
public:
  void runKernel(const char *, const Kernel &kernel, Grid grid) override {
    ASSERT_LE(grid.height, Grid::kMostHeight);
    for (uint32_t x = grid.width; x-- > 0;)
      for (uint32_t y = grid.height; y-- > 0;)
        std::visit([&](const auto &body) { body(x, y); }, kernel);
  }
};

mpz_class wordPower(uint32_t words) { return mpz_class(1) << size_t{words} * kWordBits; }

class BigInt : public OnBigIntDevices {
protected:
  void SetUp() override {
    OnBigIntDevices::SetUp();
    if (GetParam() == "backwards")
      processor = std::make_unique<Backwards>();
  }

  mpz_class uniform(uint32_t words) {
    std::vector<Word> drawn(words);
    std::ranges::generate(drawn, std::ref(random));
    return fromWords(drawn);
  }

  /// Long runs of ones and of zeros, which carries cross.
  mpz_class runs(uint32_t words) {
    mpz_class value;
    for (int run = 0; run < 6; ++run)
      value ^= (mpz_class(1) << random() % (words * kWordBits + 1)) - 1;
    return value;
  }

  Owning<Numbers> upload(const Integers &values, uint32_t words) {
    Owning<Numbers> numbers = processor->allocateNumbers(words, values.size());
    for (uint32_t item = 0; item < values.size(); ++item)
      processor->upload(toWords(values[item], words), numbers.from(item).data);
    return numbers;
  }

  ::testing::AssertionResult holds(Numbers numbers, const Integers &expected) {
    for (uint32_t item = 0; item < expected.size(); ++item)
      if (const mpz_class wrong =
              fromWords(processor->download(numbers.from(item))) ^ expected[item];
          wrong != 0)
        return ::testing::AssertionFailure()
               << "bit " << mpz_scan1(wrong.get_mpz_t(), 0) << " of item " << item << " is wrong";
    return ::testing::AssertionSuccess();
  }

  void checkProducts(const Integers &lhs, uint32_t lhsWords, const Integers &rhs,
                     uint32_t rhsWords) {
    Multiplier multiplier(*processor, lhsWords + rhsWords, lhs.size());
    const Owning<Numbers> to = processor->allocateNumbers(lhsWords + rhsWords, lhs.size());
    multiplier.collect(multiplier.product(upload(lhs, lhsWords), upload(rhs, rhsWords), lhs.size()),
                       to, lhs.size());
    Integers expected(lhs.size());
    for (size_t item = 0; item < lhs.size(); ++item)
      expected[item] = lhs[item] * rhs[item];
    EXPECT_TRUE(holds(to, expected)) << lhsWords << " by " << rhsWords << " words";
  }

  std::mt19937 random{7}; // NOLINT(bugprone-random-generator-seed): it must repeat.
};

TEST_P(BigInt, MultipliesWithEverySizeOfTransform) {
  for (const uint32_t words :
       {1, 2, 3, 7, 8, 9, 128, 129, 512, 1000, 2048, 2049, 8192, 10000, 31250, 65536})
    for (const uint32_t other : {words, words / 3 + 1})
      checkProducts({uniform(words), wordPower(words) - 1, runs(words), 0}, words,
                    {uniform(other), wordPower(other) - 1, runs(other), 5}, other);
}

TEST_P(BigInt, MultipliesSixteenMillionBits) {
  if (GetParam() == "backwards")
    GTEST_SKIP() << "smaller numbers take the same passes";
  for (const uint32_t words : {1U << 17, 1U << 19})
    checkProducts({uniform(words), wordPower(words) - 1}, words,
                  {uniform(words), wordPower(words) - 1}, words);
}

TEST_P(BigInt, CarriesThroughRunsOfAnyLength) {
  for (const uint32_t words : {1, 7, 8, 9, 255, 256, 257, 1000, 20000}) {
    Integers lhs{wordPower(words) - 1, wordPower(words) - 1}, rhs{1, wordPower(words) - 1};
    for (int item = 0; item < 20; ++item) {
      lhs.push_back(runs(words));
      rhs.push_back(item % 2 == 0 ? runs(words) : residue(-lhs.back(), wordPower(words)));
    }
    Multiplier multiplier(*processor, words + 1, lhs.size());
    const Owning<Numbers> to = processor->allocateNumbers(words + 1, lhs.size());
    multiplier.collect({.first = upload(lhs, words), .second = upload(rhs, words)}, to, lhs.size());
    for (size_t item = 0; item < lhs.size(); ++item)
      lhs[item] += rhs[item];
    EXPECT_TRUE(holds(to, lhs)) << words << " words";
  }
}

TEST_P(BigInt, AddsMultipliesAndReducesModuloAnyNumber) {
  for (const uint32_t words : {1, 2, 8, 126, 127, 700})
    for (const mpz_class &d : Integers{uniform(words), wordPower(words) - 1, wordPower(words - 1),
                                       wordPower(words - 1) + 1, runs(words) | 1}) {
      Integers lhs{d - 1, d - 1, 0}, rhs{d - 1, 1 % d, d - 1},
          wide{wordPower(2 * wordsOf(d) + 1) - 1};
      while (lhs.size() < 12) {
        lhs.emplace_back(uniform(words + 1) % d);
        rhs.emplace_back(runs(words) % d);
      }
      while (wide.size() < lhs.size()) // Multiples of d and their neighbours test the estimate.
        wide.push_back(residue((wide[0] - runs(words)) / d * d - wide.size() % 2, wide[0] + 1));
      const uint32_t count = lhs.size();
      Integers sums(count), products(count), remainders(count);
      for (uint32_t item = 0; item < count; ++item) {
        sums[item] = (lhs[item] + rhs[item]) % d;
        products[item] = lhs[item] * rhs[item] % d;
        remainders[item] = wide[item] % d;
      }

      Residues residues(*processor, d, count);
      const Owning<Numbers> left = upload(lhs, words + 2), right = upload(rhs, words + 2);
      const Owning<Numbers> to = upload(Integers(count, wordPower(words + 2) - 1), words + 2);
      residues.add(left, right, to, count);
      EXPECT_TRUE(holds(to, sums)) << words << " words";
      residues.multiply(left, right, left, count);
      EXPECT_TRUE(holds(left, products)) << words << " words";
      residues.reduce({.first = upload(wide, 2 * wordsOf(d) + 1)}, to, count);
      EXPECT_TRUE(holds(to, remainders)) << words << " words";
    }
}

TEST_P(BigInt, MultipliesModuloAMillionBits) {
  constexpr uint32_t kWords = 31250;
  const mpz_class d = uniform(kWords), a = uniform(kWords) % d, b = runs(kWords) % d;
  Residues residues(*processor, d, 2);
  const Owning<Numbers> left = upload({a, d - 1}, kWords);
  residues.multiply(left, upload({b, d - 1}, kWords), left, 2);
  EXPECT_TRUE(holds(left, {a * b % d, 1}));
}

TEST_P(BigInt, WeighsProductsWithSigns) {
  constexpr uint32_t kWords = 200, kGroups = 2, kBias = 2;
  constexpr FormShape kShape{3, 32, 2};
  const mpz_class d = uniform(kWords);
  Residues residues(*processor, d, kGroups * kShape.forms);
  BilinearForms forms(residues, kShape, kGroups, kBias);
  std::vector<Word> weights;
  Integers expected;
  for (uint32_t group = 0; group < kGroups; ++group) {
    Integers factors(kShape.factors());
    for (mpz_class &factor : factors)
      factor = group == 0 ? mpz_class(d - 1) : uniform(kWords) % d;
    forms.setGroup(group, upload(factors, kWords));
    for (uint32_t form = 0; form < kShape.forms; ++form) {
      mpz_class sum;
      for (uint32_t term = 0; term < kShape.terms(); ++term) {
        const int weight = group + form == 0 ? 3 : static_cast<int>(random() % 6) - 2;
        weights.push_back(weight + kBias);
        sum +=
            weight * factors[term / kShape.columns] * factors[kShape.rows + term % kShape.columns];
      }
      expected.push_back(residue(sum, d));
    }
  }
  const Owning<Numbers> to = processor->allocateNumbers(kWords, expected.size());
  forms.evaluate(weights, to);
  EXPECT_TRUE(holds(to, expected));
}

TEST_P(BigInt, SumsListedProducts) {
  constexpr uint32_t kWords = 100;
  const Integers x{uniform(kWords), runs(kWords), wordPower(kWords) - 1};
  Multiplier multiplier(*processor, 2 * kWords + 1, 2);
  const Owning<Spectra> pool = multiplier.allocateSpectra(x.size());
  multiplier.transform(upload(x, kWords), pool, x.size());
  const std::vector<Word> listed{4, 6, 12, 14, 0, 0, 0, 1, 2, 2, 2, 0, 1, 1};
  const Memory table = processor->allocateZeros(listed.size());
  processor->upload(listed, table.get());
  processor->runKernel(
      "listed_products",
      SumListedProducts{multiplier.fields(), pool, table.get(), 1, multiplier.scratch()},
      multiplier.quadGrid(2));
  const Owning<Numbers> to = processor->allocateNumbers(2 * kWords + 1, 2);
  multiplier.collect({multiplier.scratch()}, to, 2);
  EXPECT_TRUE(holds(to, {x[0] * x[1] + x[2] * x[2] + x[2] * x[0], x[1] * x[1]}));
}

TEST_P(BigInt, FindsFractionsWithinTwoInTheLastPlace) {
  constexpr uint32_t kWords = 110, kPrecision = 35;
  const mpz_class d = uniform(kWords);
  const Integers numerators{uniform(kWords) % d, d - 1, 1};
  Multiplier multiplier(*processor, Fractions::productWords(d, kPrecision), numerators.size());
  Fractions fractions(multiplier, d, numerators.size(), kPrecision);
  for (uint32_t item = 0; item < numerators.size(); ++item)
    fractions.setNumerator(item, numerators[item]);
  for (const mpz_class &c : Integers{0, 1, d - 1, uniform(kWords) % d}) {
    const std::vector<Word> found = fractions.of(upload({c}, kWords + 1));
    for (uint32_t item = 0; item < numerators.size(); ++item) {
      const mpz_class exact = c * numerators[item] * wordPower(kPrecision) / d;
      const mpz_class given = fromWords(std::span(found).subspan(item * kPrecision, kPrecision));
      EXPECT_LE(residue(exact - given, wordPower(kPrecision)), 1);
    }
  }
}

TEST_P(BigInt, RefusesWhatDoesNotFit) {
  EXPECT_THAT([&] { Multiplier(*processor, (1U << 23) + 1, 1); }, refuses("at most 8388608 words"));
  EXPECT_THAT([&] { Residues(*processor, 0, 1); }, refuses("must be positive"));
  Residues residues(*processor, 101, 1);
  const Owning<Numbers> numbers = processor->allocateNumbers(200, 2);
  EXPECT_THAT([&] { residues.add(numbers, numbers, numbers, 2); }, refuses("1 numbers, not 2"));
  EXPECT_THAT([&] { (void)residues.multiplier().product(numbers, numbers, 1); },
              refuses("256 words, not 400"));
  EXPECT_THAT([&] { BilinearForms(residues, {1, 16, 1}, 1, 1U << 27); }, refuses("cannot hold"));
  EXPECT_THAT([&] { Fractions(residues.multiplier(), 101, 1, 254); }, refuses("too short"));
}

INSTANTIATE_TEST_SUITE_P(Devices, BigInt, ::testing::Values("cpu", "backwards", "cuda"),
                         BigInt::name);

} // namespace
} // namespace ringsmith::testing
