// NTRU's multiplication and relinearization on the rings and moduli of Table I in Dai, Doroz and
// Sunar, "Accelerating NTRU based Homomorphic Encryption using GPUs". Each product is decrypted and
// checked.
#include "bench/Run.h"
#include "runtime/ring/ElementKernels.h"
#include "runtime/ring/cpu/CpuBackend.h"
#include "runtime/ring/cuda/CudaBackend.h"
#include "runtime/rlwe/Scheme.h"
#include "runtime/schemes/Entry.h"
#include "runtime/schemes/ntru/Relinearizer.h"

#include <cmath>
#include <random>

namespace ringsmith {
namespace {

using Open = std::unique_ptr<Backend> (*)(const Parameters &);
enum class Step { Multiply, Relinearize };

struct Setting {
  uint32_t m;
  unsigned modulusBits;
  double paperMultiplySeconds;
  double paperRelinearizeSeconds;
};
constexpr std::array<Setting, 2> kSettings{{{21845, 575, 0.0325, 0.89}, {65535, 1271, 0.234, 8.6}}};

bool anyWrong = false;

/// The fewest primes of equal size that reach the bits, and a key of two digits.
Parameters makeParameters(const Setting &setting) {
  const Ring ring(setting.m);
  const std::vector<Prime> primes = nttPrimes(ring.logNttSize());
  const uint32_t limbs = setting.modulusBits / primeBitsFor(32) + 1;
  const uint32_t digitLimbs = (limbs + 1) / 2;
  const auto first = std::ranges::lower_bound(
      primes, static_cast<Prime>(std::exp2(static_cast<double>(setting.modulusBits) / limbs)));
  return {ring,
          {first, first + limbs},
          {primes.end() - digitLimbs, primes.end()},
          {{{limbs, digitLimbs}, digitLimbs}},
          SchemeKind::Ntru};
}

/// Keys, and the product of two encryptions of random bits.
class Product {
public:
  Product(Backend &backend, const Parameters &parameters)
      : backend(backend), ring(parameters.ring), shape(parameters.keys.front()),
        basis{shape.basis.chain, 0}, words(basis.chain * ring.unitWords()),
        scheme(rs_scheme_ntru.open(backend, parameters, SecretRandom())),
        primes(backend, parameters),
        relinearizer(backend, parameters, primes, {shape, shape.basis, basis.chain}),
        key(backend.allocate(parameters.keyUnits(shape) * ring.unitWords())),
        scratch(
            backend.allocate(keySwitchScratchUnits(ring, shape, shape.basis) * ring.unitWords())),
        operands(backend.allocate(2 * words)), values(backend.allocate(4 * words)),
        result(backend.allocate(words)) {
    scheme->useSecretKey(scheme->drawSecretKey());
    for (uint32_t digit = 0; digit < shape.digits(basis.chain); ++digit) {
      scheme->makeKeyDigit(shape, digit, {}, scratch.get());
      scheme->expandKeyDigit(shape, {}, scratch.get(),
                             &key[digit * shape.basis.limbs() * ring.nttSize()]);
    }
    std::mt19937 random(ring.index());
    for (size_t k = 0; k < 2; ++k) {
      messages[k].resize(scheme->messageWords());
      std::ranges::generate(messages[k], std::ref(random));
      scheme->encrypt(messages[k].data(), {{&operands[k * words], nullptr}, basis.chain});
    }
  }

  /// From coefficients to coefficients. It leaves the product form for `relinearize`.
  void multiply() const {
    Word *second = &values[2 * words];
    const auto size = static_cast<uint32_t>(ring.nttSize());
    backend.forward(
        std::array<PolyMove, 2>{{{operands.get(), values.get()}, {&operands[words], second}}},
        basis);
    backend.run(
        overGrid(basis.chain, size,
                 Multiply{primes.of(basis), size, false, values.get(), second, values.get()}));
    backend.inverse(std::array{PolyMove{values.get(), result.get()}}, basis, second);
  }

  /// It starts from product form, so it repeats the last step of `multiply`.
  void relinearize() const {
    relinearizer.run(std::array{PolyMove{values.get(), result.get()}}, key.get(), scratch.get());
  }

  [[nodiscard]] bool resultIsRight() const {
    std::vector<Word> slots(scheme->resultWords());
    scheme->decrypt({{result.get(), nullptr}, basis.chain}, slots.data());
    backend.synchronize();
    for (size_t slot = 0; slot < ring.slots(); ++slot)
      if (slots[slot] != ((messages[0][slot / 32] & messages[1][slot / 32]) >> slot % 32 & 1))
        return false;
    return scheme->isTrusted(slots.data());
  }

private:
  Backend &backend;
  Ring ring;
  KeyShape shape;
  Basis basis;
  size_t words;
  std::unique_ptr<Scheme> scheme;
  PrimeTable primes;
  ntru::Relinearizer relinearizer;
  Buffer key;
  Buffer scratch;
  Buffer operands;
  Buffer values;
  Buffer result;
  std::array<std::vector<Word>, 2> messages;
};

void measure(benchmark::State &state, Open open, const Setting &setting, Step step) {
  const Parameters parameters = makeParameters(setting);
  const std::unique_ptr<Backend> backend = open(parameters);
  const Product product(*backend, parameters);
  product.multiply();
  const std::function<void()> replay =
      backend->record([&] { step == Step::Multiply ? product.multiply() : product.relinearize(); });
  replay();
  backend->synchronize();
  while (state.KeepRunning()) {
    replay();
    backend->synchronize();
  }
  if (step == Step::Multiply)
    product.relinearize();
  state.counters["log_q"] = log2Product(parameters.chain);
  state.counters["paper_seconds"] =
      step == Step::Multiply ? setting.paperMultiplySeconds : setting.paperRelinearizeSeconds;
  state.SetLabel(backend->description());
  if (!product.resultIsRight()) {
    anyWrong = true;
    state.SkipWithError("the result is wrong");
  }
}

void registerDevice(const std::string &device, Open open) {
  for (const Setting &setting : kSettings)
    for (const Step step : {Step::Multiply, Step::Relinearize}) {
      const std::string name = device + (step == Step::Multiply ? "/multiply" : "/relinearize") +
                               "/bits:" + std::to_string(setting.modulusBits);
      benchmark::RegisterBenchmark(name.c_str(), measure, open, setting, step)
          ->UseRealTime()
          ->Unit(benchmark::kMillisecond);
    }
}

} // namespace
} // namespace ringsmith

int main(int argc, char **argv) {
  using namespace ringsmith;
  return runBenchmarks(argc, argv, anyWrong, [] {
    try {
      openCudaBackend(makeParameters(kSettings.front()));
      registerDevice("cuda",
                     [](const Parameters &parameters) { return openCudaBackend(parameters); });
    } catch (const Error &reason) {
      std::cerr << "note: skipping the GPU: " << reason.what() << '\n';
    }
    registerDevice("cpu", [](const Parameters &parameters) { return openCpuBackend(parameters); });
  });
}
