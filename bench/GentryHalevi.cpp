// Big products beside GMP's on one core, and the operations of Gentry-Halevi at dimension 2,048.
// Every result is checked.
#include "bench/GentryHaleviGates.h"
#include "bench/Run.h"
#include "runtime/common/support/Stopwatch.h"
#include "runtime/schemes/gentry_halevi/bigint/Residues.h"

#include <cmath>
#include <random>

namespace ringsmith {
namespace {

using namespace bigint;

constexpr uint32_t kDimension = 2048;
bool anyWrong = false;

void check(benchmark::State &state, bool isRight) {
  if (isRight)
    return;
  anyWrong = true;
  state.SkipWithError("a result is wrong");
}

/// One batch, from numbers on the device to numbers on the device.
void timeProducts(benchmark::State &state, bool onGpu, uint32_t bits, uint32_t count,
                  bool isModular) {
  const std::unique_ptr<Processor> processor = onGpu ? openGpu() : openCpu();
  const uint32_t words = bits / kWordBits;
  gmp_randclass random(gmp_randinit_default);
  const mpz_class bound = random.get_z_bits(bits) | mpz_class(1) << (bits - 1);
  const Owning<Numbers> factors = processor->allocateNumbers(words, 2 * count);
  const Owning<Numbers> to = processor->allocateNumbers(isModular ? words : 2 * words, count);
  std::vector<mpz_class> values(2 * count);
  for (uint32_t item = 0; item < values.size(); ++item) {
    values[item] = random.get_z_range(bound);
    processor->upload(toWords(values[item], words), factors.from(item).data);
  }

  std::optional<Residues> residues;
  std::optional<Multiplier> multiplier;
  if (isModular)
    residues.emplace(*processor, bound, count);
  else
    multiplier.emplace(*processor, 2 * words, count);
  const auto multiply = [&] {
    if (isModular)
      residues->multiply(factors, factors.from(count), to, count);
    else
      multiplier->collect(multiplier->product(factors, factors.from(count), count), to, count);
    processor->synchronize();
  };
  multiply(); // Loads the kernels.
  const Stopwatch ours;
  for ([[maybe_unused]] const auto iteration : state)
    multiply();
  const double seconds = ours.seconds() / static_cast<double>(state.iterations()) / count;

  const Stopwatch theirs;
  for (uint32_t item = 0; item < count; ++item) {
    values[item] *= values[count + item];
    if (isModular)
      values[item] %= bound;
  }
  const double gmpSeconds = theirs.seconds() / count;
  state.counters["product_seconds"] = seconds;
  state.counters["gmp_seconds"] = gmpSeconds;
  state.counters["times_gmp"] = gmpSeconds / seconds;
  for (uint32_t item = 0; item < count; ++item)
    check(state, fromWords(processor->download(to.from(item))) == values[item]);
}

/// Keys take seconds, so the cases of one device share them.
const GentryHaleviGates &gatesOn(bool onGpu, std::optional<GentryHaleviGates> &kept) {
  if (!kept) {
    kept.emplace(kDimension, onGpu, 1);
    (void)kept->decrypt(kept->apply(RS_GATE_RECRYPT, kept->encrypt(true))); // Loads the kernels.
  }
  return *kept;
}

// These include the copies from and to the host.

void timeEncryption(benchmark::State &state, const GentryHaleviGates &gates) {
  GentryHaleviGates::Ciphertext c;
  for ([[maybe_unused]] const auto iteration : state)
    c = gates.encrypt(true);
  check(state, gates.decrypt(c) == true);
}

void timeDecryption(benchmark::State &state, const GentryHaleviGates &gates) {
  const GentryHaleviGates::Ciphertext c = gates.encrypt(true);
  for ([[maybe_unused]] const auto iteration : state)
    check(state, gates.decrypt(c) == true);
}

void timeRecrypt(benchmark::State &state, const GentryHaleviGates &gates) {
  GentryHaleviGates::Ciphertext c = gates.encrypt(true);
  for ([[maybe_unused]] const auto iteration : state)
    c = gates.apply(RS_GATE_RECRYPT, c);
  for (const auto &[kind, seconds] :
       gates.server->device().profile([&] { c = gates.apply(RS_GATE_RECRYPT, c); }))
    state.counters[kind + "_seconds"] = seconds;
  check(state, gates.decrypt(c) == true);
}

/// An iteration is an AND, an XOR and a recrypt, with a decryption before and after the last.
void runChain(benchmark::State &state, const GentryHaleviGates &gates) {
  GateChain chain(gates);
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): it must repeat.
  double ones = 0, greatest = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    const bool bit = random() % 2 != 0;
    const GentryHaleviGates::Ciphertext noisy = chain.next(bit);
    const GentryHaleviGates::Ciphertext recrypted = gates.apply(RS_GATE_RECRYPT, noisy);
    check(state, gates.decrypt(noisy) == bit && gates.decrypt(recrypted) == bit);
    ones += bit ? 1 : 0;
    greatest = std::max(greatest, std::abs(gates.client->measureNoise(recrypted, 1).front()));
    chain.push(recrypted, bit);
  }
  state.counters["ones"] = ones;
  state.counters["log2_recrypt_noise"] = std::log2(greatest);
}

void addCases(const std::string &device, std::optional<GentryHaleviGates> &kept) {
  const bool onGpu = device == "cuda";
  const auto add = [&](const std::string &name, int64_t iterations, auto body) {
    benchmark::RegisterBenchmark((device + "/" + name).c_str(), body)
        ->Iterations(iterations)
        ->UseRealTime()
        ->Unit(benchmark::kMillisecond);
  };
  const int64_t repeats = onGpu ? 50 : 3;
  add("modular_products/bits:1000000/count:64", repeats,
      [=](benchmark::State &state) { timeProducts(state, onGpu, 1'000'000, 64, true); });
  for (uint32_t bits = 1 << 20; bits <= 1 << 24; bits *= 2)
    add("product/bits:" + std::to_string(bits), repeats,
        [=](benchmark::State &state) { timeProducts(state, onGpu, bits, 1, false); });
  const auto addOperation = [&](const char *name, int64_t iterations, auto time) {
    add(name, iterations,
        [=, &kept](benchmark::State &state) { time(state, gatesOn(onGpu, kept)); });
  };
  addOperation("encrypt", 10 * repeats, timeEncryption);
  addOperation("decrypt", 10 * repeats, timeDecryption);
  addOperation("recrypt", repeats, timeRecrypt);
  addOperation("chain", 100, runChain);
}

} // namespace
} // namespace ringsmith

int main(int argc, char **argv) {
  using namespace ringsmith;
  std::optional<GentryHaleviGates> onGpu, onCpu;
  return runBenchmarks(argc, argv, anyWrong, [&] {
    addCases("cuda", onGpu);
    addCases("cpu", onCpu);
  });
}
