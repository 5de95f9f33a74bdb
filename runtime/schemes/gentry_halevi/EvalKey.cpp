#include "runtime/schemes/gentry_halevi/EvalKey.h"

#include "runtime/common/support/Progress.h"
#include "runtime/schemes/gentry_halevi/Roots.h"
#include "runtime/schemes/gentry_halevi/bigint/Gmp.h"

#include <algorithm>
#include <array>

namespace ringsmith::gentry_halevi {
namespace {

using namespace bigint;

/// The polynomial bit + 2 (the sum of X^exponent). An exponent of n or more is a negative term.
struct Selector {
  bool bit;
  std::array<uint32_t, kSelectorTerms> exponents;
};

SecretVector<Selector> drawSelectors(const Set &set, std::span<const Word> chosen,
                                     SecretRandom &random) {
  SecretVector<Selector> selectors;
  for (const Word element : chosen)
    for (uint32_t line = 0; line < set.selectors(); ++line) {
      Selector &selector = selectors.emplace_back();
      selector.bit = line == element / set.columns || line == set.rows + element % set.columns;
      std::ranges::transform(random.draw(kSelectorTerms), selector.exponents.begin(),
                             [&](Word word) { return word % (2 * set.dimension); });
    }
  return selectors;
}

double greatestAdditionNorm(const Set &set, std::span<const Selector> selectors) {
  const Roots roots(set.dimension);
  const auto sumOfSquares = [&](std::span<const Selector> lines, uint32_t root) {
    double sum = 0;
    for (const Selector &selector : lines) {
      std::complex<double> value = selector.bit ? 1 : 0;
      for (const uint32_t exponent : selector.exponents)
        value += 2.0 * roots.power(root, exponent);
      sum += std::norm(value);
    }
    return sum;
  };
  double greatest = 0;
  for (uint32_t root = 0; root < roots.count(); ++root) {
    std::array<double, kBlocks> deviations{};
    for (uint32_t block = 0; block < kBlocks; ++block) {
      const auto lines = selectors.subspan(block * set.selectors(), set.selectors());
      deviations[block] = std::sqrt(sumOfSquares(lines.first(set.rows), root) *
                                    sumOfSquares(lines.last(set.columns), root) / 2);
    }
    greatest = std::max(greatest, additionNorm(deviations));
  }
  return greatest;
}

/// Their values at r, not yet reduced. Each power of r is found once for all of them.
std::vector<mpz_class> evaluate(const Set &set, const PublicKey &key,
                                std::span<const Selector> selectors) {
  const Powers powers(set, key);
  std::vector<mpz_class> values;
  for (const Selector &selector : selectors)
    values.emplace_back(selector.bit ? 1 : 0);
  for (uint32_t i = 0; i < set.dimension; ++i) {
    const mpz_class term = 2 * powers.windows[i / set.window] * powers.within[i % set.window];
    for (size_t k = 0; k < selectors.size(); ++k)
      for (const uint32_t exponent : selectors[k].exponents)
        if (exponent == i)
          values[k] += term;
        else if (exponent == i + set.dimension)
          values[k] -= term;
  }
  return values;
}

/// All are uniform but the last, which completes the sum.
std::vector<mpz_class> drawFirstElements(const Set &set, const KeyPair &keys,
                                         std::span<const Word> chosen, SecretRandom &random) {
  constexpr uint32_t kSurplusWords = 4;
  std::vector<mpz_class> firsts;
  mpz_class rest = keys.halfOfW();
  for (const Word element : chosen.first(kBlocks - 1)) {
    firsts.push_back(residue(fromWords(random.draw(set.words() + kSurplusWords)), keys.d));
    rest -= firsts.back() << element * kWordBits;
  }
  mpz_class scale = mpz_class(1) << chosen.back() * kWordBits;
  mpz_invert(scale.get_mpz_t(), scale.get_mpz_t(), keys.d.get_mpz_t());
  firsts.push_back(residue(rest * scale, keys.d));
  return firsts;
}

} // namespace

void writeEvalKey(const Set &set, const KeyPair &keys, SecretRandom &random,
                  const RecordSink &sink) {
  Progress progress("making the evaluation key", kBlocks);
  SecretVector<Word> chosen = random.draw(kBlocks);
  for (Word &element : chosen)
    element %= set.blockSize();
  SecretVector<Selector> selectors;
  do
    selectors = drawSelectors(set, chosen, random);
  while (greatestAdditionNorm(set, selectors) > set.mostAdditionNorm());
  const std::vector<mpz_class> values = evaluate(set, keys, selectors);
  const std::vector<mpz_class> firsts = drawFirstElements(set, keys, chosen, random);

  sink(toWords(keys.d, set.words()));
  for (uint32_t block = 0; block < kBlocks; ++block, progress.advance()) {
    std::vector<Word> record = toWords(firsts[block], set.words());
    for (const mpz_class &value :
         std::span(values).subspan(block * set.selectors(), set.selectors()))
      std::ranges::copy(toWords(residue(value, keys.d), set.words()), std::back_inserter(record));
    sink(record);
  }
}

} // namespace ringsmith::gentry_halevi
