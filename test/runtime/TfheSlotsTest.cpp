// Taking bits out of BGV's slots, with as much noise as `switch` admits.
#include "runtime/common/params/SlotSwitching.h"
#include "runtime/ring/Transfer.h"
#include "runtime/rlwe/Scheme.h"
#include "runtime/rlwe/slots/SlotCodec.h"
#include "runtime/schemes/tfhe/Client.h"
#include "runtime/schemes/tfhe/SlotExtractor.h"
#include "test/runtime/support/Devices.h"

#include <complex>
#include <numbers>
#include <random>

namespace ringsmith::testing {
namespace {

class TfheSlots : public OnEveryDevice {
protected:
  using Poly = std::vector<int64_t>; ///< Modulo X^m - 1.

  Poly encode(Backend &backend, const std::vector<bool> &slots) const {
    std::vector<Word> packed(packedSlotWords(ring));
    for (size_t slot = 0; slot < slots.size(); ++slot)
      packed[slot / 32] |= static_cast<Word>(slots[slot]) << slot % 32;
    const Buffer small = upload(backend, std::vector<Word>(smallWords(ring)));
    bits::openPrimeCodec(backend, ring)->addEncoding(packed.data(), small.get());
    const std::vector<Word> words = download(backend, small.get(), m);
    return {words.begin(), words.end()};
  }

  [[nodiscard]] double canonicalNorm(const Poly &poly) const {
    double greatest = 0;
    for (uint32_t root = 1; root < m; ++root) {
      std::complex<double> value;
      for (uint32_t i = 0; i < m; ++i)
        value += std::polar(1.0, 2 * std::numbers::pi * (root * i % m) / m) *
                 static_cast<double>(poly[i]);
      greatest = std::max(greatest, std::abs(value));
    }
    return greatest;
  }

  /// c0 and c1 with that phase, by the schoolbook.
  std::vector<Word> encrypt(const Poly &phase, std::span<const Word> secret) {
    const size_t unit = ring.unitWords();
    std::vector<Word> words(2 * primes.size() * unit);
    for (size_t limb = 0; limb < primes.size(); ++limb) {
      const auto q = static_cast<int64_t>(primes[limb]);
      Poly c0 = phase;
      for (uint32_t i = 0; i + 1 < m; ++i) {
        const Word c1 = words[(primes.size() + limb) * unit + i] = random() % q;
        for (uint32_t k = 0; k < m; ++k)
          c0[(i + k) % m] -= int64_t{c1} * static_cast<int32_t>(secret[k]);
      }
      for (uint32_t i = 0; i + 1 < m; ++i)
        words[limb * unit + i] = ((c0[i] - c0.back()) % q + q) % q;
    }
    return words;
  }

  const Ring ring{m};
  /// The largest prime and the smallest.
  const std::vector<Prime> primes{ringPrimes(ring).back(), ringPrimes(ring).front()};
  std::mt19937 random{m};
};

TEST_P(TfheSlots, KeepTheirBitsUnderTheWorstNoise) {
  const Parameters working = slot_switching::workingParameters(ring);
  const std::unique_ptr<Backend> backend = open(working);
  std::vector<Word> secret(m);
  for (Word &coefficient : secret)
    coefficient = random() % 3 - 1;

  // Each wire's noise runs along a shift of the selector of slot 0, so one meets its sample.
  constexpr uint32_t kWires = 12;
  const Poly selector = encode(*backend, {true});
  const double log2Bound = log2Product(primes) - slot_switching::neededModulusBits(ring, 0);
  tfhe::SlotExtractor extractor(*backend, working, kWires);
  std::vector<std::vector<bool>> slots(kWires);
  for (uint32_t wire = 0; wire < kWires; ++wire) {
    for (uint32_t slot = 0; slot < ring.slots(); ++slot)
      slots[wire].push_back(random() % 2 != 0);
    Poly noise(m);
    for (uint32_t i = 0; i < m; ++i)
      noise[(wire + m - i) % m] = 2 * selector[i];
    const auto size = static_cast<int64_t>((std::exp2(log2Bound) - m) / canonicalNorm(noise));
    Poly phase = encode(*backend, slots[wire]);
    for (uint32_t i = 0; i < m; ++i)
      phase[i] += size * noise[i];
    extractor.load(wire, encrypt(phase, secret), primes);
  }

  constexpr uint32_t kFirstRow = 3;
  const size_t words = tfhe::PlacedCiphertexts::wordsOf(m);
  double worst = 0;
  size_t samples = 0;
  extractor.extract(0, ring.slots(), kFirstRow, [&](const uint32_t *placed, uint32_t count) {
    const std::vector<Word> all = download(*backend, placed, count * words);
    for (const Word *sample = all.data(); sample != all.data() + all.size(); sample += words) {
      const bool bit = slots.at(sample[m + 1]).at(sample[m + 2] - kFirstRow);
      const auto error = static_cast<int32_t>(tfhe::phaseOf(sample, secret) - (bit ? 1U << 31 : 0));
      worst = std::max(worst, std::abs(std::ldexp(error, -32)));
      ++samples;
    }
  });
  EXPECT_EQ(samples, kWires * ring.slots());
  EXPECT_LT(worst, 1.0 / 64);
  EXPECT_GT(worst, 1.0 / 64 / 8) << "the bound, or this noise, is far from the worst case";
}

// The order of 2 is odd modulo the first and the last, and the last has more slots than a launch.
INSTANTIATE_TEST_SUITE_P(Backend, TfheSlots, OnEveryDevice::withRings({127, 257, 1801}),
                         OnEveryDevice::name);

TEST(TfheSlotGadgets, ExistForEverySetAndRing) {
  for (const TfheParameters &set : tfheParameterSets())
    for (const Ring &ring : Ring::primeRings()) {
      const Gadget gadget = slot_switching::chooseGadget(set, ring);
      const double base = std::exp2(gadget.baseBits);
      // The key's errors times uniform digits, and what the digits drop times a secret of ones.
      const double variance =
          ring.index() * (gadget.levels * base * base / 12 * set.lweNoise.variance() +
                          std::pow(base, -2.0 * gadget.levels) / 12);
      EXPECT_LT(14 * std::sqrt(variance), 1.0 / 4 - 1.0 / 64) << set.name << ' ' << ring.name();
    }
}

} // namespace
} // namespace ringsmith::testing
