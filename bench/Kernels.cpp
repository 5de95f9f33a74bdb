// Times the transforms and the key switch of each back end that opens, and checks their results.
#include "bench/Run.h"
#include "runtime/common/params/Primes.h"
#include "runtime/common/support/Error.h"
#include "runtime/ring/ElementKernels.h"
#include "runtime/ring/Transfer.h"
#include "runtime/ring/cpu/CpuBackend.h"
#include "runtime/ring/cuda/CudaBackend.h"

#include <benchmark/benchmark.h>
#include <iostream>
#include <random>

namespace ringsmith {
namespace {

using Open = std::unique_ptr<Backend> (*)(const Parameters &);
using Poly = std::vector<Word>;

bool anyWrong = false;

Parameters makeParameters(uint32_t m, Basis basis) {
  const Ring ring(m);
  const std::vector<Prime> primes = nttPrimes(ring.logNttSize());
  const auto special = primes.end() - basis.special;
  return {ring, {special - basis.chain, special}, {special, primes.end()}, {}};
}

/// `count` random polynomials on a back end, in all three forms: each product is one times X.
struct Operands {
  Operands(Backend &backend, const Parameters &parameters, Basis basis, size_t count)
      : backend(backend), ring(parameters.ring), basis(basis), count(count),
        moduli(parameters.primes(basis)), primes(backend, parameters),
        words(basis.limbs() * ring.unitWords()), host(count * words),
        values(backend.allocate(2 * count * words)), products(backend.allocate(2 * count * words)),
        results(backend.allocate(count * words)), scratch(backend.allocate(2 * count * words)) {
    std::minstd_rand random(ring.index());
    for (size_t limb = 0; limb < count * basis.limbs(); ++limb)
      for (size_t i = 0; i < ring.dimension(); ++i)
        host[limb * ring.unitWords() + i] = random() % moduli[limb % basis.limbs()];
    coefficients = upload(backend, host);
  }

  [[nodiscard]] std::vector<PolyMove> moves(const Buffer &from, size_t fromUnits, const Buffer &to,
                                            size_t toUnits) const {
    std::vector<PolyMove> list;
    list.reserve(count);
    for (size_t poly = 0; poly < count; ++poly)
      list.push_back({&from[poly * fromUnits * words], &to[poly * toUnits * words]});
    return list;
  }

  void forward() const { backend.forward(moves(coefficients, 1, values, 2), basis); }
  void inverse() const { backend.inverse(moves(products, 2, results, 1), basis, scratch.get()); }

  void multiplyByX() const {
    Poly x(words);
    for (size_t limb = 0; limb < basis.limbs(); ++limb)
      x[limb * ring.unitWords() + 1] = 1;
    const Buffer onDevice = upload(backend, x);
    backend.forward(std::array{PolyMove{onDevice.get(), scratch.get()}}, basis);
    const auto size = static_cast<uint32_t>(ring.nttSize());
    for (const PolyMove &move : moves(values, 2, products, 2))
      backend.run(
          overGrid(basis.limbs(), size,
                   Multiply{primes.of(basis), size, false, move.from, scratch.get(), move.to}));
    backend.synchronize();
  }

  /// Times X, each coefficient moves up by one, and the top one is subtracted from all.
  [[nodiscard]] bool resultsAreRight() const {
    Poly expected(host.size());
    for (size_t limb = 0; limb < count * basis.limbs(); ++limb) {
      const size_t at = limb * ring.unitWords();
      for (size_t i = 0; i < ring.dimension(); ++i)
        expected[at + i] = subMod(i == 0 ? 0 : host[at + i - 1], host[at + ring.dimension() - 1],
                                  moduli[limb % basis.limbs()]);
    }
    return download(backend, results.get(), host.size()) == expected;
  }

  Backend &backend;
  Ring ring;
  Basis basis;
  size_t count;
  std::vector<Prime> moduli;
  PrimeTable primes;
  size_t words;
  Poly host;
  Buffer coefficients;
  Buffer values;
  Buffer products;
  Buffer results;
  Buffer scratch;
};

/// Times `call` as a program runs it, replayed and with no wait between launches.
void timeCalls(benchmark::State &state, Backend &backend, const std::string &counter, size_t items,
               const std::function<void()> &call) {
  constexpr int kCallsBetweenWaits = 4;
  call();
  const std::function<void()> replay = backend.record(call);
  replay();
  backend.synchronize();
  while (state.KeepRunningBatch(kCallsBetweenWaits)) {
    for (int i = 0; i < kCallsBetweenWaits; ++i)
      replay();
    backend.synchronize();
  }
  state.counters[counter] = {static_cast<double>(items),
                             benchmark::Counter::kIsIterationInvariantRate |
                                 benchmark::Counter::kInvert};
  state.SetLabel(backend.description());
}

void check(benchmark::State &state, bool right) {
  anyWrong |= !right;
  if (!right)
    state.SkipWithError("the result is wrong");
}

/// 1,024 limbs, as 32 polynomials of 32 primes. The upper half of a forward input is zero; an
/// inverse input is full, and its time includes reduction modulo Phi_m.
void transform(benchmark::State &state, Open open, uint32_t m, bool timeForward) {
  const Basis basis{32, 0};
  const Parameters parameters = makeParameters(m, basis);
  const std::unique_ptr<Backend> backend = open(parameters);
  const Operands operands(*backend, parameters, basis, 32);
  auto step = [&](bool timed, const std::function<void()> &call) {
    if (timed)
      timeCalls(state, *backend, "seconds_per_limb", operands.count * basis.limbs(), call);
    else
      call();
  };
  step(timeForward, [&] { operands.forward(); });
  operands.multiplyByX();
  step(!timeForward, [&] { operands.inverse(); });
  check(state, operands.resultsAreRight());
}

/// Key switches in two digits, on random words. `run` takes the call, and makes it at least once.
template <typename Run>
Poly switchKeys(Backend &backend, const Parameters &parameters, size_t items, const Run &run) {
  const Basis basis = parameters.fullBasis();
  const KeySwitchShape shape{{basis, basis.special}, basis, basis.chain - 1};
  const Operands key(backend, parameters, basis, 4);
  key.forward();
  const Operands inputs(backend, parameters, {basis.chain, 0}, 3 * items);
  inputs.forward();
  inputs.multiplyByX();
  const size_t unit = parameters.ring.unitWords();
  const Buffer scratch =
      backend.allocate(items * keySwitchScratchUnits(parameters.ring, shape.key, basis) * unit);
  std::vector<KeySwitchItem> batch(items);
  for (size_t i = 0; i < 3 * items; ++i)
    batch[i / 3].from[i % 3] = &inputs.products[2 * i * inputs.words];
  for (size_t i = 0; i < 2 * items; ++i)
    batch[i / 2].to[i % 2] = &inputs.results[i * shape.kept * unit];
  run([&] { backend.switchKey(batch, shape, key.values.get(), scratch.get()); });
  return download(backend, inputs.results.get(), 2 * items * shape.kept * unit);
}

void keySwitch(benchmark::State &state, Open open, uint32_t m, uint32_t limbs) {
  constexpr size_t kItems = 8;
  const Parameters parameters = makeParameters(m, {limbs, limbs / 2});
  const std::unique_ptr<Backend> backend = open(parameters);
  const Poly timed = switchKeys(*backend, parameters, kItems, [&](const auto &call) {
    timeCalls(state, *backend, "seconds_per_switch", kItems, call);
  });
  check(state, timed == switchKeys(*openCpuBackend(parameters, cpu::kPortableKernels), parameters,
                                   kItems, [](const auto &call) { call(); }));
}

void registerDevice(const std::string &device, Open open) {
  auto add = [&](const std::string &name, auto function, auto... arguments) {
    benchmark::RegisterBenchmark((device + "/" + name).c_str(), function, open, arguments...)
        ->UseRealTime()
        ->Unit(benchmark::kMillisecond);
  };
  for (const uint32_t m : {8191, 13367, 32377, 65537, 131071}) {
    const std::string size = "/log_size:" + std::to_string(Ring(m).logNttSize());
    add("forward" + size, transform, m, true);
    add("inverse" + size, transform, m, false);
  }
  for (const uint32_t limbs : {10, 22, 42})
    add("key_switch/log_size:17/limbs:" + std::to_string(limbs), keySwitch, 65537U, limbs);
}

} // namespace
} // namespace ringsmith

int main(int argc, char **argv) {
  using namespace ringsmith;
  return runBenchmarks(argc, argv, anyWrong, [] {
    try {
      openCudaBackend(makeParameters(257, {1, 0}));
      registerDevice("cuda",
                     [](const Parameters &parameters) { return openCudaBackend(parameters); });
    } catch (const Error &reason) {
      std::cerr << "note: skipping the GPU: " << reason.what() << '\n';
    }
    registerDevice("cpu", [](const Parameters &parameters) { return openCpuBackend(parameters); });
  });
}
