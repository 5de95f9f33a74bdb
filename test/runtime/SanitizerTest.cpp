#include "runtime/rlwe/Sanitizer.h"

#include "test/runtime/support/Devices.h"
#include "test/runtime/support/Reference.h"

namespace ringsmith::testing {
namespace {

constexpr uint32_t kChainLimbs = 8;

/// Sanitizes outputs of zero under the public key (b, a) = (0, 1), so that c0 is an error and the
/// flood, and c1 is another error and the ternary polynomial.
class Sanitizing : public OnEveryDevice {
protected:
  using Result = std::array<std::vector<mpz_class>, 2>;

  std::vector<Result> sanitize(const std::vector<int32_t> &floodBits, bool onBaseline = false) {
    const std::unique_ptr<Backend> backend =
        (onBaseline ? openBaseline(parameters) : open(parameters));
    Sanitization plan{.addsZero = true, .outputs = {}};
    for (const int32_t bits : floodBits)
      plan.outputs.push_back({.limbs = kChainLimbs, .floodBits = bits});
    const auto count = static_cast<uint32_t>(floodBits.size());
    Sanitizer sanitizer(*backend, parameters, plan, std::vector<Sanitizer::Padding>(count),
                        kChainLimbs, count, SecretRandom::fixed({{1, 2, 3}}));
    const size_t words = kChainLimbs * ring.unitWords();
    const Buffer zero = upload(*backend, Poly(words));
    std::vector<mpz_class> unit(ring.dimension());
    unit[0] = 1;
    const Buffer one = upload(*backend, fromIntegers(ring, parameters.chain, unit));
    sanitizer.usePublicKey({{zero.get(), one.get()}, kChainLimbs});

    const Buffer room = backend->allocate(2 * words * count);
    std::vector<Sanitizer::Item> items;
    for (Word *next = room.get(); items.size() < count; next += 2 * words)
      items.push_back(
          {{{zero.get(), zero.get()}, kChainLimbs}, {{next, next + words}, kChainLimbs}});
    sanitizer.run(0, items, [](Word *) {});
    std::vector<Result> results(count);
    for (size_t i = 0; i < count; ++i)
      for (size_t k = 0; k < 2; ++k)
        results[i][k] =
            toIntegers(ring, parameters.chain, download(*backend, items[i].to.polys[k], words));
    return results;
  }

  const Parameters parameters = [&] {
    Parameters made = makeParameters(m, kChainLimbs, 0);
    if (made.ring.isPowerOfTwo())
      made.plain = {17};
    return made;
  }();
  const Ring &ring = parameters.ring;
  const int step = ring.isPowerOfTwo() ? 17 : 2;
};

TEST_P(Sanitizing, FloodsUniformlyOverTheWholeWidth) {
  const std::vector<int32_t> widths{30, 31, 32, 33, 63, 64, 65, 100, 127};
  const std::vector<Result> results = sanitize(widths);
  for (size_t i = 0; i < widths.size(); ++i) {
    SCOPED_TRACE(widths[i]);
    const std::vector<mpz_class> &c0 = results[i][0];
    double sum = 0;
    double squares = 0;
    std::vector<size_t> ones(widths[i]);
    for (const mpz_class &coefficient : c0) {
      ASSERT_EQ(coefficient % step, 0);
      const mpz_class noise = coefficient / step;
      const double share = std::ldexp(noise.get_d(), -widths[i]);
      sum += share;
      squares += share * share;
      for (size_t bit = 0; bit < ones.size(); ++bit)
        ones[bit] += mpz_tstbit(noise.get_mpz_t(), bit);
    }
    const auto count = static_cast<double>(c0.size());
    for (const size_t set : ones)
      EXPECT_NEAR(static_cast<double>(set) / count, 0.5, 0.12);
    // On a prime ring, reduction takes one draw from all coefficients. On a composite one, many.
    const double variance = squares / count - sum * sum / count / count;
    EXPECT_GT(variance, 0.27);
    EXPECT_TRUE(ring.isComposite() || variance < 0.4) << variance;
  }
}

TEST_P(Sanitizing, DrawsEachOutputAnEncryptionOfItsOwn) {
  const std::vector<Result> results = sanitize({SanitizedOutput::kNone, SanitizedOutput::kNone});
  size_t differing = 0;
  for (size_t i = 0; i < ring.dimension(); ++i) {
    ASSERT_LT(abs(results[0][0][i]), 1 << 20);
    differing += (results[0][1][i] - results[1][1][i]) % step != 0 ? 1 : 0;
  }
  EXPECT_GT(differing, ring.dimension() / 3);
  EXPECT_NE(results[0][0], results[1][0]);
}

TEST_P(Sanitizing, GivesTheWordsOfTheBaseline) {
  const std::vector<int32_t> widths{SanitizedOutput::kNone, 0, 70};
  EXPECT_TRUE(sanitize(widths) == sanitize(widths, true));
}

INSTANTIATE_TEST_SUITE_P(Backend, Sanitizing, OnEveryDevice::withRings({4096, 8191, 4369}),
                         OnEveryDevice::name);

} // namespace
} // namespace ringsmith::testing
