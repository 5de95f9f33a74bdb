// What only composite rings have. BackendTest and BgvTest run on some of them too.
#include "runtime/ring/Barrett.h"
#include "runtime/rlwe/slots/BinaryField.h"
#include "test/runtime/support/BitClient.h"
#include "test/runtime/support/Devices.h"

#include <numeric>

namespace ringsmith::testing {
namespace {

/// The threads of a GPU's block, as far apart as `sync` allows: each runs alone from one to the
/// next.
template <bool LastFirst>
struct LoneThreads {
  static constexpr size_t kWidth = 1024;
  static inline std::vector<std::pair<size_t, std::function<void(size_t)>>> loops;

  static void forEach(size_t count, const std::function<void(size_t)> &body) {
    loops.emplace_back(count, body);
  }
  static void sync() {
    for (size_t turn = 0; turn < kWidth; ++turn)
      for (const auto &[count, body] : loops)
        for (size_t i = LastFirst ? kWidth - 1 - turn : turn; i < count; i += kWidth)
          body(i);
    loops.clear();
  }
};

/// Phi_m divides p if and only if X^m - 1 divides p times the product of 1 - X^(m / prime).
bool areCongruent(const Ring &ring, Word q, std::span<const Word> lhs, std::span<const Word> rhs) {
  const size_t m = ring.index();
  std::vector<uint64_t> poly(m);
  for (size_t i = 0; i < lhs.size(); ++i)
    poly[i % m] += lhs[i];
  for (size_t i = 0; i < rhs.size(); ++i)
    poly[i % m] += q - rhs[i];
  for (const uint32_t prime : ring.primeFactors()) {
    const std::vector<uint64_t> before = poly;
    for (size_t i = 0; i < m; ++i)
      poly[i] = (before[i] + q - before[(i + m - m / prime) % m] % q) % q;
  }
  return std::ranges::count(poly, 0U) == std::ssize(poly);
}

::testing::AssertionResult isRemainder(const Ring &ring, Word q, std::span<const Word> remainder,
                                       std::span<const Word> poly) {
  if (std::ranges::max(remainder) >= q ||
      std::ranges::any_of(remainder.subspan(ring.dimension()), std::identity()))
    return ::testing::AssertionFailure() << "it is not in coefficient form";
  return ::testing::AssertionResult(areCongruent(ring, q, poly, remainder));
}

TEST(CompositeRing, HasTheDimensionOfItsPolynomial) {
  for (const uint32_t m : {9, 15, 105, 255, 1023, 4095, 21845})
    EXPECT_EQ(Ring(m).dimension() + 1, cyclotomic(m).size()) << m;
  EXPECT_EQ(cyclotomic(15), (std::vector<int64_t>{1, -1, 0, 1, -1, 1, 0, -1, 1}));
  EXPECT_EQ(cyclotomic(105)[7], -2);
}

TEST(CompositeRing, ReducesInPlaceWithThreadsInAnyOrder) {
  for (const uint32_t m : {3, 9, 105, 1785, 15015, 21845, 65535, 65537, 69615}) {
    const Ring ring(m);
    const size_t unit = ring.unitWords();
    const Word q = nttPrimes(ring.logNttSize()).back();
    std::mt19937 random(m);
    Poly poly(2 * unit);
    std::generate_n(poly.begin(), std::min<size_t>(2 * m, poly.size()),
                    [&] { return random() % 8 == 0 ? 2 * q - 1 : random() % (2 * q); });
    for (const auto reduce :
         {reduceByBarrett<LoneThreads<false>>, reduceByBarrett<LoneThreads<true>>}) {
      Poly words = poly;
      Poly spare(unit, ~Word{0});
      reduce(makeBarrett(ring), q, words.data(), spare.data(), words.data());
      EXPECT_TRUE(isRemainder(ring, q, std::span(words).first(unit), poly)) << m;
    }
  }
}

class CompositeRings : public OnEveryDevice {
protected:
  std::mt19937 random{m};
  const Parameters parameters = makeParameters(m, 3, 1);
  const Ring ring = parameters.ring;
};

TEST_P(CompositeRings, ReduceModuloPhi) {
  const Basis basis{2, 1};
  const std::vector<Prime> primes = parameters.primes(basis);
  const size_t unit = ring.unitWords();
  Poly poly(2 * unit * primes.size());
  for (size_t limb = 0; limb < primes.size(); ++limb)
    std::generate_n(&poly[2 * unit * limb], m, [&] { return random() % primes[limb]; });
  const std::unique_ptr<Backend> backend = open(parameters);
  const Buffer to = upload(*backend, Poly(unit * primes.size(), ~Word{0}));
  backend->reduce(upload(*backend, poly).get(), to.get(), basis);
  const Poly actual = download(*backend, to.get(), unit * primes.size());
  for (size_t limb = 0; limb < primes.size(); ++limb)
    EXPECT_TRUE(isRemainder(ring, primes[limb], std::span(actual).subspan(unit * limb, unit),
                            std::span(poly).subspan(2 * unit * limb, m)));
}

TEST_P(CompositeRings, HaveTheSlotsThatTheFileFormatDescribes) {
  BitClient client(open(parameters), parameters);
  std::vector<Word> slots(ring.slots());
  std::ranges::generate(slots, [&] { return random() % 2; });
  const Poly plaintext = client.encode(slots);
  EXPECT_TRUE(sameWords(client.decrypt(plaintext, 1), slots));

  std::vector<uint32_t> exponents;
  for (uint32_t t = 1; t < m; ++t) {
    uint32_t conjugate = 2 * t % m;
    while (conjugate > t)
      conjugate = 2 * conjugate % m;
    if (conjugate == t && std::gcd(t, m) == 1)
      exponents.push_back(t);
  }
  ASSERT_EQ(exponents.size(), slots.size());
  const std::vector<mpz_class> coefficients =
      toIntegers(ring, Primes(parameters.chain).first(1), plaintext);
  const bits::BinaryField field(ring.slotDegree());
  for (size_t slot = 0; slot < slots.size(); slot += 1 + slots.size() / 16) {
    const bits::Bits point = field.power(field.rootOfUnity(ring), exponents[slot]);
    bits::Bits value = 0;
    for (size_t i = coefficients.size(); i-- > 0;)
      value = field.multiply(value, point) ^ mpz_tstbit(coefficients[i].get_mpz_t(), 0);
    EXPECT_EQ(value, slots[slot]) << "slot " << slot;
  }
}

INSTANTIATE_TEST_SUITE_P(Backend, CompositeRings, OnEveryDevice::withRings({63, 15015, 65535}),
                         OnEveryDevice::name);

} // namespace
} // namespace ringsmith::testing
