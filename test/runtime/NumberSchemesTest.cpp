#include "runtime/common/manifest/Manifest.h"
#include "runtime/common/manifest/PlainModulus.h"
#include "runtime/common/params/Security.h"
#include "runtime/rlwe/Embedding.h"
#include "runtime/rlwe/MixedRadix.h"
#include "runtime/rlwe/Sampler.h"
#include "runtime/schemes/bfv/Product.h"
#include "test/runtime/support/Devices.h"
#include "test/runtime/support/NumberClient.h"

#include <complex>
#include <numbers>

namespace ringsmith::testing {
namespace {

using Integers = std::vector<mpz_class>;
using enum SchemeKind;

constexpr uint32_t kLimbs = 7;
constexpr uint32_t kSpecial = 3;
constexpr uint32_t kSteps = 3;

mpz_class floorDivide(const mpz_class &x, const mpz_class &divisor) {
  mpz_class quotient;
  mpz_fdiv_q(quotient.get_mpz_t(), x.get_mpz_t(), divisor.get_mpz_t());
  return quotient;
}

Number powerOfTwo(int exponent) { return std::ldexp(1.0, exponent); }

/// Every scheme on every kind of plaintext modulus, and the steps of an evaluation on the host.
class NumberSchemes : public OnEveryDevice {
protected:
  /// Keys: to relinearize, to rotate by `kSteps`, and to swap the halves.
  [[nodiscard]] Parameters parametersFor(SchemeKind scheme, const std::vector<uint64_t> &plain,
                                         uint32_t limbs = kLimbs) const {
    const uint32_t auxiliary = scheme == Bfv ? limbs + 5 : 0;
    Parameters parameters = makeParameters(m, limbs + auxiliary, 0);
    parameters.special.assign(primes.end() - 100, primes.end() - 100 + kSpecial);
    parameters.scheme = scheme;
    parameters.plain = plain;
    parameters.auxiliary = auxiliary;
    for (const uint32_t galois : {0U, rotationElement(ring, kSteps), swapElement(ring)})
      parameters.keys.push_back({{limbs, kSpecial}, kSpecial, galois});
    parameters.validate();
    return parameters;
  }

  template <typename Body>
  void forEachIntegerScheme(const Body &body) {
    const std::vector<std::vector<uint64_t>> moduli = {{primes[20]},
                                                       {primes[20], primes[primes.size() - 60]},
                                                       {1 << 16},
                                                       {1ULL << 32, 1ULL << 32}};
    for (const SchemeKind scheme : {Bgv, Bfv})
      for (const std::vector<uint64_t> &plain : moduli) {
        const Parameters parameters = parametersFor(scheme, plain);
        t = plainModulusOf(parameters);
        SCOPED_TRACE(std::string(schemeName(scheme)) + " modulo " + t.get_str());
        NumberClient client(open(parameters), parameters);
        body(client);
      }
  }

  /// Centred modulo `t`, both ends among them.
  Numbers randomIntegers(const NumberClient &client) {
    Numbers slots(client.parameters.slots());
    for (Number &slot : slots)
      slot = centred(
          random() % 8 == 0 ? mpz_class(t / 2 + random() % 2) : mpz_class(big.get_z_range(t)), t);
    return slots;
  }

  Numbers randomReals() {
    Numbers slots(n / 2);
    std::ranges::generate(slots, [&] { return std::uniform_real_distribution(-4.0, 4.0)(random); });
    return slots;
  }

  /// Slot j is the value at the root to this power.
  [[nodiscard]] uint32_t exponentOf(uint32_t slot) const {
    return slot < n / 2 ? powMod(5, slot, m) : m - powMod(5, slot - n / 2, m);
  }

  static bool decryptsTo(NumberClient &client, const HostCiphertext &ciphertext,
                         const Numbers &expected) {
    const std::optional<DecodedSlots> decoded = client.decrypt(ciphertext);
    return decoded && decoded->values == expected;
  }

  /// The greatest error of a real or an imaginary part.
  static double errorOf(NumberClient &client, const HostCiphertext &ciphertext,
                        const Numbers &expected) {
    const DecodedSlots decoded = client.decrypt(ciphertext).value();
    double error = decoded.imaginary;
    for (size_t slot = 0; slot < expected.size(); ++slot)
      error = std::max(error, std::abs(Number(decoded.values[slot] - expected[slot]).get_d()));
    return error;
  }

  /// The back end's key switch of `switched`, added to the others, and then moved if `key` says so.
  static HostCiphertext switchKey(NumberClient &client, size_t key, const Poly &switched,
                                  const HostCiphertext &added) {
    Backend &backend = *client.backend;
    KeyShape shape = client.parameters.keys[key];
    const uint32_t galois = std::exchange(shape.galois, 0);
    const uint32_t limbs = added.encoding.limbs;
    const Basis basis{limbs, kSpecial};
    const Buffer words = client.makeKey(key);
    const std::array from{upload(backend, switched), upload(backend, added.polys[0]),
                          upload(backend, added.polys[1])};
    const std::array to{backend.allocate(client.words(limbs)),
                        backend.allocate(client.words(limbs))};
    const Buffer scratch =
        backend.allocate(client.words(sharedSwitchScratchUnits(shape, basis, 1)));
    const SharedSwitchItem item{
        from[0].get(), {from[1].get(), from[2].get()}, {to[0].get(), to[1].get()}};
    backend.switchCoefficients({&item, 1}, {shape, basis, limbs, true},
                               std::array{SwitchKey{words.get(), galois}}, scratch.get());
    return {{client.get(to[0].get(), limbs), client.get(to[1].get(), limbs)}, added.encoding};
  }

  static HostCiphertext rotate(NumberClient &client, size_t key, const HostCiphertext &from) {
    return switchKey(client, key, from.polys[1],
                     {{from.polys[0], Poly(from.polys[1].size())}, from.encoding});
  }

  static Poly extend(NumberClient &client, const bfv::ProductEnds &ends, const Poly &poly,
                     uint32_t wide) {
    Backend &backend = *client.backend;
    const Buffer from = upload(backend, poly);
    const Buffer to = backend.allocate(client.words(wide));
    const Buffer scratch = backend.allocate(client.words(bfv::ProductEnds::scratchUnits(wide)));
    ends.extend(std::array{PolyMove{from.get(), to.get()}}, scratch.get());
    return client.get(to.get(), wide);
  }

  /// Two polynomials at once, to see that they keep apart. Product form is NTT form over 2^32.
  Poly scaleDown(NumberClient &client, const bfv::ProductEnds &ends, Poly poly,
                 uint32_t limbs) const {
    Backend &backend = *client.backend;
    const auto wide = static_cast<uint32_t>(poly.size() / n);
    for (size_t i = 0; i < poly.size(); ++i)
      poly[i] = montgomeryReduce(poly[i], makeModulus(client.parameters.chain[i / n]));
    const Buffer from = upload(backend, poly);
    const Buffer zero = upload(backend, Poly(poly.size()));
    const Buffer values = backend.allocate(poly.size());
    const Buffer scratch = backend.allocate(2 * client.words(bfv::ProductEnds::scratchUnits(wide)));
    const Buffer to = backend.allocate(2 * client.words(limbs));
    backend.forward(std::array{PolyMove{from.get(), values.get()}}, {wide, 0});
    ends.scaleDown(std::array{PolyMove{zero.get(), to.get()},
                              PolyMove{values.get(), to.get() + client.words(limbs)}},
                   scratch.get());
    EXPECT_TRUE(sameWords(client.get(to.get(), limbs), Poly(client.words(limbs))));
    return client.get(to.get() + client.words(limbs), limbs);
  }

  /// The tensor product by GMP.
  [[nodiscard]] std::array<Poly, 3> tensor(Primes used, const std::array<Poly, 2> &lhs,
                                           const std::array<Poly, 2> &rhs) const {
    std::array<Poly, 3> sums;
    sums.fill(Poly(lhs[0].size()));
    for (size_t term = 0; term < 4; ++term) {
      const Poly product = multiply(ring, used, lhs[term / 2], rhs[term % 2]);
      Poly &sum = sums[term / 2 + term % 2];
      for (size_t i = 0; i < sum.size(); ++i)
        sum[i] = addMod(sum[i], product[i], used[i / n]);
    }
    return sums;
  }

  /// As the second product of a recorded call.
  static std::array<Poly, 3> multiplyUnderBfv(NumberClient &client, const HostCiphertext &lhs,
                                              const HostCiphertext &rhs, bfv::Method method) {
    Backend &backend = *client.backend;
    const uint32_t limbs = lhs.encoding.limbs;
    const bfv::Product product(backend, client.parameters, limbs,
                               client.parameters.fullBasis().chain, method);
    const std::array from{upload(backend, lhs.polys[0]), upload(backend, lhs.polys[1]),
                          upload(backend, rhs.polys[0]), upload(backend, rhs.polys[1])};
    const Buffer results = backend.allocate(6 * client.words(limbs));
    const Buffer scratch = backend.allocate(2 * client.words(product.scratchUnits()));
    auto to = [&](size_t k) { return results.get() + k * client.words(limbs); };
    const std::array<const Word *, 2> left{from[0].get(), from[1].get()};
    const std::array<bfv::ProductItem, 2> items{
        {{left, left, {to(0), to(1), to(2)}},
         {left, {from[2].get(), from[3].get()}, {to(3), to(4), to(5)}}}};
    const std::function<void()> replay =
        backend.record([&] { product.multiply(items, scratch.get()); });
    replay();
    return {client.get(to(3), limbs), client.get(to(4), limbs), client.get(to(5), limbs)};
  }

  HostCiphertext multiplyAndRelinearize(NumberClient &client, const HostCiphertext &lhs,
                                        const HostCiphertext &rhs,
                                        bfv::Method method = bfv::Method::Hps) const {
    const Encoding encoding{lhs.encoding.limbs, lhs.encoding.factor * rhs.encoding.factor};
    std::array<Poly, 3> product;
    if (client.parameters.scheme == Bfv)
      product = multiplyUnderBfv(client, lhs, rhs, method);
    else
      product = tensor(client.primes(encoding.limbs), lhs.polys, rhs.polys);
    return switchKey(client, 0, product[2], {{product[0], product[1]}, encoding});
  }

  /// Drops the last prime, by GMP.
  HostCiphertext switchDown(const NumberClient &client, HostCiphertext ciphertext) const {
    auto &[limbs, factor] = ciphertext.encoding;
    for (Poly &poly : ciphertext.polys)
      poly = divide(client.parameters, client.primes(limbs), poly, limbs - 1);
    mpz_class dropped = client.parameters.chain[--limbs];
    if (client.parameters.scheme == Ckks)
      factor = Number(factor / dropped).get_d();
    if (client.parameters.scheme == Bgv) {
      mpz_invert(dropped.get_mpz_t(), dropped.get_mpz_t(), t.get_mpz_t());
      factor = factor.get_num() * dropped % t;
    }
    return ciphertext;
  }

  const Ring ring{m};
  const uint32_t n = ring.dimension();
  const std::vector<Prime> primes = nttPrimes(ring.logRootOrder(), kWordBits);
  std::mt19937 random{m};
  gmp_randclass big{gmp_randinit_default};
  mpz_class t; ///< The plaintext modulus in use.
};

TEST_P(NumberSchemes, AnIntegerPlaintextIsCentredAndTakesItsSlotsAtTheRoots) {
  forEachIntegerScheme([&](NumberClient &client) {
    const Numbers slots = randomIntegers(client);
    const Integers plaintext = toIntegers(ring, client.primes(4), client.encode(slots, {4, 7}));
    for (const mpz_class &coefficient : plaintext)
      ASSERT_LE(abs(coefficient), t / 2 + (t >> 24));
    if (slots.size() == 1) {
      Integers constant(n);
      constant[0] = centred(7 * slots[0].get_num(), t);
      EXPECT_TRUE(plaintext == constant);
      return;
    }
    for (const uint64_t prime : client.parameters.plain)
      for (const uint32_t slot : {0U, 1U, 77U, n / 2 - 1, n / 2, n / 2 + 5, n - 1}) {
        const Word root = powMod(rootOfUnity(ring.logRootOrder(), prime), exponentOf(slot), prime);
        mpz_class value;
        for (size_t i = n; i-- > 0;)
          value = (value * root + plaintext[i]) % prime;
        EXPECT_EQ((value - 7 * slots[slot].get_num()) % prime, 0) << "slot " << slot;
      }
  });
}

TEST_P(NumberSchemes, AFreshPhaseIsTheMessagePlusAnErrorOfTheModelsDeviation) {
  forEachIntegerScheme([&](NumberClient &client) {
    const Numbers slots = randomIntegers(client);
    const mpz_class q = product(client.primes(5));
    const Integers message = toIntegers(ring, client.primes(5), client.encode(slots, {5}));
    const Integers phase = client.phase(client.encrypt(slots, {5}));
    double variance = 0;
    for (size_t i = 0; i < n; ++i) {
      const bool isBfv = client.parameters.scheme == Bfv;
      const mpz_class rounded = floorDivide(2 * q * message[i] + t, 2 * t);
      const mpz_class noise = centred(phase[i] - (isBfv ? rounded : message[i]), q);
      ASSERT_TRUE(isBfv || noise % t == 0);
      variance += std::pow(isBfv ? noise.get_d() : noise.get_d() / t.get_d(), 2) / n;
    }
    EXPECT_NEAR(std::sqrt(variance) / 3.2, 1, 5 / std::sqrt(2.0 * n));
  });
}

TEST_P(NumberSchemes, IntegersComeBackFromEitherKeyWithAnyLimbsAndFactor) {
  forEachIntegerScheme([&](NumberClient &client) {
    const Number factor = client.parameters.scheme == Bgv ? Number(t - 3) : Number(1);
    for (int key = 0; key < 2; ++key, client.usePublicKey())
      for (const uint32_t limbs : {4U, kLimbs}) {
        const Numbers slots = randomIntegers(client);
        EXPECT_TRUE(decryptsTo(client, client.encrypt(slots, {limbs, factor}), slots));
      }
  });
}

TEST_P(NumberSchemes, IntegersMultiplyAndSurviveAModulusSwitch) {
  forEachIntegerScheme([&](NumberClient &client) {
    client.usePublicKey();
    const Numbers lhs = randomIntegers(client);
    const Numbers rhs = randomIntegers(client);
    Numbers expected(lhs.size());
    for (size_t slot = 0; slot < lhs.size(); ++slot)
      expected[slot] = centred(lhs[slot].get_num() * rhs[slot].get_num(), t);
    for (const bfv::Method method : {bfv::Method::Hps, bfv::Method::Behz}) {
      const HostCiphertext result = multiplyAndRelinearize(client, client.encrypt(lhs, {kLimbs}),
                                                           client.encrypt(rhs, {kLimbs}), method);
      EXPECT_TRUE(decryptsTo(client, result, expected));
      EXPECT_TRUE(decryptsTo(client, switchDown(client, result), expected));
      if (client.parameters.scheme != Bfv)
        break;
    }
  });
}

TEST_P(NumberSchemes, KeysRotateEachHalfOfTheIntegersAndSwapTheHalves) {
  forEachIntegerScheme([&](NumberClient &client) {
    const Numbers slots = randomIntegers(client);
    const HostCiphertext ciphertext = client.encrypt(slots, {5});
    Numbers rotated = slots;
    Numbers swapped = slots;
    for (size_t slot = 0; slots.size() > 1 && slot < n; ++slot) {
      rotated[slot] = slots[slot / (n / 2) * (n / 2) + (slot + kSteps) % (n / 2)];
      swapped[slot] = slots[(slot + n / 2) % n];
    }
    EXPECT_TRUE(decryptsTo(client, rotate(client, 1, ciphertext), rotated));
    EXPECT_TRUE(decryptsTo(client, rotate(client, 2, ciphertext), swapped));
  });
}

TEST_P(NumberSchemes, IntegersAreRefusedFromTheSpareBitsOn) {
  forEachIntegerScheme([&](NumberClient &client) {
    const bool isBfv = client.parameters.scheme == Bfv;
    for (const uint32_t limbs : {4U, kLimbs})
      for (const int sign : {-1, 1})
        for (const size_t at : {size_t{1}, size_t{n} - 1}) {
          // In units of T for BGV, so that the message stays 0.
          const mpz_class limit = (product(client.primes(limbs)) / 2 >> kSpareBits) / t;
          Integers phase(n);
          phase[at] = sign * limit * (isBfv ? 1 : t);
          EXPECT_TRUE(decryptsTo(client, client.withPhase(phase, {limbs}),
                                 Numbers(client.parameters.slots())));
          phase[at] += phase[at] / 1000;
          EXPECT_FALSE(client.decrypt(client.withPhase(phase, {limbs})).has_value());
        }
  });
}

TEST_P(NumberSchemes, MeasuresTheNoiseOfIntegers) {
  forEachIntegerScheme([&](NumberClient &client) {
    Integers monomial(n);
    monomial[1] = -(mpz_class(1) << 50);
    EXPECT_NEAR(client.measureNoise(client.withPhase(monomial, {kLimbs}), 50), 50, 1e-6);
    // The greatest of n / 2 complex Gaussians is about sqrt(ln n) deviations.
    const double fresh = std::log2(3.2 * std::sqrt(n * std::log(n)) *
                                   (client.parameters.scheme == Bgv ? t.get_d() : 1));
    EXPECT_NEAR(client.measureNoise(client.encrypt(randomIntegers(client), {kLimbs}), fresh), fresh,
                0.6);
  });
}

TEST_P(NumberSchemes, BothMethodsExtendAndScaleDownAsGmpDoes) {
  const Parameters parameters = parametersFor(Bfv, {1 << 16});
  NumberClient client(open(parameters), parameters);
  for (const auto &[limbs, wide] :
       {std::pair(1U, 2U), {2U, 3U}, {3U, 8U}, {kLimbs, 2 * kLimbs + 5}})
    for (const bfv::Method method : {bfv::Method::Hps, bfv::Method::Behz}) {
      SCOPED_TRACE(std::to_string(limbs) + " of " + std::to_string(wide) + " limbs, method " +
                   std::to_string(static_cast<int>(method)));
      const bfv::ProductEnds ends(*client.backend, parameters, limbs, wide, method);
      const mpz_class q = product(client.primes(limbs));
      const Poly poly = randomPoly(ring, client.primes(limbs), random);
      const Integers narrow = toIntegers(ring, client.primes(limbs), poly);
      const Integers extended =
          toIntegers(ring, client.primes(wide), extend(client, ends, poly, wide));
      for (size_t i = 0; i < n; ++i) {
        ASSERT_EQ((extended[i] - narrow[i]) % q, 0);
        ASSERT_LE(abs(extended[i]), q / 2 + (q >> 20));
      }

      const mpz_class bound = product(client.primes(wide)) / 4;
      Integers values = {bound, -bound, 0, -1};
      while (values.size() < n)
        values.emplace_back(big.get_z_range(2 * bound) - bound);
      const Integers scaled = toIntegers(
          ring, client.primes(limbs),
          scaleDown(client, ends, fromIntegers(ring, client.primes(wide), values), limbs));
      for (size_t i = 0; i < n; ++i) {
        const mpz_class whole = floorDivide(values[i], q);
        const double lost = Number(Number(values[i] - whole * q) / q).get_d() -
                            centred(scaled[i] - whole, q).get_d();
        ASSERT_GE(lost, method == bfv::Method::Hps ? -0.50001 : 0) << i;
        ASSERT_LE(lost, method == bfv::Method::Hps ? 0.50001 : limbs) << i;
      }
    }
}

TEST_P(NumberSchemes, ARealPlaintextTakesItsScaledSlotsAtTheRoots) {
  const Parameters parameters = parametersFor(Ckks, {});
  NumberClient client(open(parameters), parameters);
  const Numbers slots = randomReals();
  for (const double factor : {1e9, 1.2345 * 0x1p150}) {
    const Integers plaintext =
        toIntegers(ring, parameters.chain, client.encode(slots, {kLimbs, factor}));
    for (const uint32_t slot : {0U, 1U, 77U, n / 2 - 1}) {
      std::complex<long double> value;
      for (uint64_t i = 0; i < n; ++i)
        value +=
            std::polar(1.0L, std::numbers::pi_v<long double> * (i * exponentOf(slot) % m) / n) *
            static_cast<long double>(plaintext[i].get_d());
      const long double error = std::abs(value / static_cast<long double>(factor) -
                                         static_cast<long double>(slots[slot].get_d()));
      EXPECT_LT(error, 2 * std::sqrt(n) / factor + 0x1p-48) << "slot " << slot;
    }
  }
}

TEST_P(NumberSchemes, RealsComeBackAtEveryScale) {
  constexpr uint32_t kLongChain = 44;
  const Parameters parameters = parametersFor(Ckks, {}, kLongChain);
  NumberClient client(open(parameters), parameters);
  struct Case {
    uint32_t limbs;
    int log2Factor;
    int log2Size;
  };
  for (int key = 0; key < 2; ++key, client.usePublicKey())
    for (const auto [limbs, log2Factor, log2Size] : {Case{1, 25, 0},
                                                     {2, 40, 0},
                                                     {4, 80, 5},
                                                     {3, -200, 250},
                                                     {kLongChain, 900, 150},
                                                     {kLongChain, 40, 0}}) {
      Numbers slots = randomReals();
      for (Number &slot : slots)
        slot *= powerOfTwo(log2Size);
      const double noise = key == 0 ? 16 * std::sqrt(n) : 40.0 * n;
      const Encoding encoding{limbs, powerOfTwo(log2Factor) * Number(9, 8)};
      EXPECT_LT(errorOf(client, client.encrypt(slots, encoding), slots),
                std::ldexp(noise, -log2Factor) + std::ldexp(4, log2Size - 48))
          << limbs << " limbs at 2^" << log2Factor;
    }
  HostCiphertext garbage = client.encrypt(randomReals(), {kLongChain, powerOfTwo(40)});
  garbage.polys[1][0] /= 2;
  const std::optional<DecodedSlots> decoded = client.decrypt(garbage);
  EXPECT_TRUE(!decoded || decoded->imaginary > 1e100);
}

TEST_P(NumberSchemes, ThePublicKeyLeavesRealsOnlyTheErrorOfRounding) {
  const Parameters parameters = parametersFor(Ckks, {});
  NumberClient client(open(parameters), parameters);
  client.usePublicKey();
  for (const uint32_t limbs : {1U, kLimbs}) {
    double variance = 0;
    for (const mpz_class &noise : client.phase(client.encrypt(Numbers(n / 2), {limbs})))
      variance += std::pow(noise.get_d(), 2) / n;
    EXPECT_NEAR(variance / ((1 + 2.0 * n / 3) / 12), 1, 0.25) << limbs << " limbs";
  }
}

TEST_P(NumberSchemes, RealsMultiplyRescaleAndRotate) {
  const Parameters parameters = parametersFor(Ckks, {});
  NumberClient client(open(parameters), parameters);
  client.usePublicKey();
  const Numbers lhs = randomReals();
  const Numbers rhs = randomReals();
  Numbers expected(lhs.size());
  for (size_t slot = 0; slot < lhs.size(); ++slot)
    expected[slot] = lhs[slot] * rhs[slot];
  const Encoding fresh{5, powerOfTwo(30 + static_cast<int>(parameters.primeBits()) / 2)};
  const HostCiphertext result =
      switchDown(client, multiplyAndRelinearize(client, client.encrypt(lhs, fresh),
                                                client.encrypt(rhs, fresh)));
  EXPECT_LT(errorOf(client, result, expected), 1e-6);
  std::ranges::rotate(expected, expected.begin() + kSteps);
  EXPECT_LT(errorOf(client, rotate(client, 1, result), expected), 1e-6);
}

TEST_P(NumberSchemes, MeasuresTheImaginaryNoiseOfReals) {
  const Parameters parameters = parametersFor(Ckks, {});
  NumberClient client(open(parameters), parameters);
  const HostCiphertext ciphertext = client.encrypt(randomReals(), {3, powerOfTwo(40)});
  const double measured = client.measureNoise(ciphertext, 12);
  EXPECT_NEAR(measured, std::log2(3.2 * std::sqrt(n * std::log(n))), 0.7);
  EXPECT_NEAR(measured, std::log2(client.decrypt(ciphertext).value().imaginary) + 40, 1e-3);
}

TEST_P(NumberSchemes, ASecretIsTheNextDrawWithinTheNorm) {
  const std::unique_ptr<Backend> backend = open(parametersFor(Ckks, {}));
  Sampler sampler(*backend, ring, SecretRandom::fixed({}));
  Sampler twin(*backend, ring, SecretRandom::fixed({}));
  const Buffer drawn = backend->allocate(n);
  const std::unique_ptr<Embedding> embedding = makeEmbedding(ring);
  for (int refused = 0; refused < 5;) {
    twin.ternary(drawn.get());
    const Poly words = download(*backend, drawn.get(), n);
    const std::vector<int32_t> small(words.begin(), words.end());
    if (embedding->norm(std::vector<double>(small.begin(), small.end())) > secretNormBound(ring))
      ++refused;
    else
      ASSERT_TRUE(sameWords(sampler.secretKey().coefficients, words));
  }
}

TEST_P(NumberSchemes, GarnerReconstructsLikeGmp) {
  const Parameters parameters = parametersFor(Ckks, {});
  const std::unique_ptr<Backend> backend = open(parameters);
  const MixedRadix garner(*backend, parameters, [](Word) { return 1; });
  const PrimeTable table(*backend, parameters);
  for (const uint32_t limbs : {1U, 2U, kLimbs}) {
    const Primes used = Primes(parameters.chain).first(limbs);
    const Poly poly = randomPoly(ring, used, random);
    const Buffer digits = upload(*backend, poly);
    const Buffer binary = backend->allocate(poly.size());
    garner.toDigits(table.of({limbs, 0}), digits.get());
    garner.toWords(table.of({limbs, 0}), digits.get(), binary.get());
    const Poly words = download(*backend, binary.get(), poly.size());
    const Integers expected = toIntegers(ring, used, poly);
    for (size_t i = 0; i < n; ++i) {
      mpz_class value = static_cast<SignedWord>(words[(limbs - 1) * n + i]);
      for (size_t k = limbs - 1; k-- > 0;)
        value = (value << kWordBits) + words[k * n + i];
      ASSERT_EQ(value, expected[i]) << limbs << " limbs";
    }
  }
}

TEST_P(NumberSchemes, TakesNoMoreMemoryThanTheCompilerCounts) {
  auto check = [&](NumberClient &client) {
    // A processor's workspaces depend on its threads, so the compiler cannot know them.
    const size_t workspaces = device == "cuda" ? 0 : 3 * 6 * (n + 80) * sizeof(Word);
    const HostCiphertext ciphertext = client.encrypt(Numbers(client.parameters.slots()), {kLimbs});
    client.usePublicKey();
    EXPECT_TRUE(client.decrypt(ciphertext).has_value());
    const Buffer key = client.makeKey(1);
    const size_t keyBytes = client.words(client.parameters.keys[1].units(ring)) * sizeof(Word);
    EXPECT_LE(client.backend->peakBytes(),
              overheadBytes(client.parameters) + keyBytes + workspaces);
  };
  forEachIntegerScheme(check);
  const Parameters parameters = parametersFor(Ckks, {});
  NumberClient client(open(parameters), parameters);
  check(client);
}

class ExtremeRings : public NumberSchemes {};

TEST_P(ExtremeRings, HoldNumbersInFewLimbs) {
  for (const SchemeKind scheme : {Bgv, Bfv}) {
    Parameters parameters = makeParameters(m, 2, 0);
    parameters.scheme = scheme;
    parameters.plain = {primes.front()};
    t = primes.front();
    NumberClient client(open(parameters), parameters);
    const Numbers slots = randomIntegers(client);
    for (const uint32_t limbs : {1, 2})
      EXPECT_TRUE(decryptsTo(client, client.encrypt(slots, {limbs}), slots)) << schemeName(scheme);
  }
  const Parameters parameters = parametersFor(Ckks, {}, 4);
  NumberClient client(open(parameters), parameters);
  const Numbers slots = randomReals();
  EXPECT_LT(errorOf(client, client.encrypt(slots, {4, powerOfTwo(80)}), slots), 4 * 0x1p-49);
}

INSTANTIATE_TEST_SUITE_P(Backend, ExtremeRings, OnEveryDevice::withRings({1 << 12, 1 << 18}),
                         OnEveryDevice::name);
// Between them, these rings leave the last pass of a slot transform with 1, 2 and 3 layers.
INSTANTIATE_TEST_SUITE_P(Backend, NumberSchemes, OnEveryDevice::withRings({1 << 12, 1 << 13}),
                         OnEveryDevice::name);

} // namespace
} // namespace ringsmith::testing
