#include "runtime/common/params/Security.h"
#include "test/runtime/support/Devices.h"

#include <gmpxx.h>

namespace ringsmith::testing {
namespace {

TEST(Primes, AreExactlyThoseThatGmpFinds) {
  for (const unsigned logSize : {14U, 18U}) {
    std::vector<Prime> expected;
    for (Prime candidate = 1; candidate < 1U << 30; candidate += 1U << logSize)
      if (mpz_probab_prime_p(mpz_class(candidate).get_mpz_t(), 25) != 0)
        expected.push_back(candidate);
    EXPECT_TRUE(nttPrimes(logSize) == expected);
  }
}

TEST(Primes, ForWideWordsArePrimeAndCoverEverySize) {
  for (const unsigned logSize : {12U, 19U}) {
    const std::vector<Prime> primes = nttPrimes(logSize, 64);
    EXPECT_TRUE(std::ranges::includes(primes, nttPrimes(logSize)));
    for (size_t i = nttPrimes(logSize).size(); i < primes.size(); ++i) {
      ASSERT_NE(mpz_probab_prime_p(mpz_class(primes[i]).get_mpz_t(), 25), 0) << primes[i];
      ASSERT_EQ(primes[i] % (1U << logSize), 1);
      ASSERT_GT(primes[i], primes[i - 1]);
      ASSERT_LT(primes[i], primes[i - 1] + primes[i - 1] / 16);
    }
    EXPECT_LT(primes.back(), uint64_t{1} << 60);
    EXPECT_GT(std::log2(primes[primes.size() - Parameters::kMaxLimbs]), 59.999);
  }
  // Strong pseudoprimes to the bases up to 7, 17 and 31.
  for (const uint64_t composite : {3215031751ULL, 341550071728321ULL, 3825123056546413051ULL})
    EXPECT_FALSE(isPrime(composite)) << composite;
}

TEST(Ring, KnowsItsSlotsAndRefusesOtherIndices) {
  for (const auto &[m, slots] : std::map<uint32_t, uint32_t>{{257, 16},
                                                             {21845, 1024},
                                                             {65535, 2048},
                                                             {8191, 630},
                                                             {43691, 1285},
                                                             {65537, 2048},
                                                             {131071, 7710}})
    EXPECT_EQ(Ring(m).slots(), slots);
  for (const uint32_t m : {0, 1, 2, 6, 303, 101, 524287})
    EXPECT_THROW(Ring{m}, Error) << m;
}

TEST(Security, ScalesTheLowerColumnOfTheTable) {
  EXPECT_EQ(maxModulusBits(65536, 128), 1747);
  EXPECT_EQ(maxModulusBits(43690, 128), 868 * 43690 / 32768);
  EXPECT_EQ(securityBits(65536, 1199), 192);
  EXPECT_EQ(securityBits(65536, 1747.5), 0);
  EXPECT_EQ(securityBits(256, 20), 0);
}

TEST(Parameters, RefusesRepeatedPrimesAndKeysThatDoNotFit) {
  Parameters parameters = makeParameters(257, 2, 1);
  parameters.keys = {{{2, 1}, 2}};
  EXPECT_NO_THROW(parameters.validate());
  parameters.keys = {{{3, 1}, 2}};
  EXPECT_THROW(parameters.validate(), Error);
  parameters.keys = {};
  parameters.special = {parameters.chain[0]};
  EXPECT_THROW(parameters.validate(), Error);
}

} // namespace
} // namespace ringsmith::testing
