// Times the GPU's forward NTT on a full input, which is what other libraries report, and checks it.
#include "bench/Run.h"
#include "runtime/common/params/Primes.h"
#include "runtime/device/cuda/Check.h"
#include "runtime/ring/cuda/Tables.h"

#include <algorithm>
#include <benchmark/benchmark.h>
#include <random>

namespace ringsmith {
namespace {

constexpr size_t kPolys = 32;
constexpr Basis kBasis{32, 0};
constexpr size_t kLimbs = kPolys * kBasis.chain;

bool anyWrong = false;

/// Whether the limb's values include the polynomial's at a random root of X^N + 1, by Horner's
/// rule.
bool hasValues(std::span<const Word> coefficients, std::span<const Word> values, unsigned logSize,
               Word q, std::minstd_rand &random) {
  const Word point = powMod(rootOfUnity(logSize + 1, q), random() | 1, q);
  const ShoupFactor factor = makeShoupFactor(point, q);
  Word value = 0;
  for (size_t i = coefficients.size(); i-- > 0;)
    value = addMod(mulMod(value, factor, q), coefficients[i], q);
  // The values sum to N times coefficient 0, which a single wrong one would upset.
  Word sum = 0;
  for (const Word each : values)
    sum = addMod(sum, each, q);
  return std::ranges::find(values, value) != values.end() &&
         sum == mulModSlow(coefficients[0], values.size(), q);
}

void fullForward(benchmark::State &state, uint32_t m) {
  const Ring ring(m);
  const std::vector<Prime> all = nttPrimes(ring.logRootOrder());
  const Parameters parameters{ring, {all.end() - kBasis.chain, all.end()}, {}, {}};
  gpu::Card device;
  const gpu::Tables tables(device, parameters);
  const size_t size = ring.nttSize();

  std::minstd_rand random(m);
  std::vector<Word> input(kLimbs * size);
  for (size_t i = 0; i < input.size(); ++i)
    input[i] = random() % parameters.chain[i / size % kBasis.chain];
  const Word *from = device.keep<Word>(input);
  const Buffer to = device.allocate(input.size());
  std::vector<PolyMove> moves;
  for (size_t first = 0; first < input.size(); first += kBasis.chain * size)
    moves.push_back({from + first, &to[first]});

  constexpr int kCallsBetweenWaits = 16;
  auto transform = [&](int times) {
    for (int i = 0; i < times; ++i)
      gpu::forwardNtt(device.queue(), tables.ring(), moves, kBasis);
    gpu::check(cudaStreamSynchronize(device.queue().stream), "transform");
  };
  transform(1);
  while (state.KeepRunningBatch(kCallsBetweenWaits))
    transform(kCallsBetweenWaits);
  state.counters["seconds_per_limb"] = {kLimbs, benchmark::Counter::kIsIterationInvariantRate |
                                                    benchmark::Counter::kInvert};
  state.SetLabel(device.name());

  std::vector<Word> output(input.size());
  gpu::check(cudaMemcpy(output.data(), to.get(), output.size() * sizeof(Word), cudaMemcpyDefault),
             "copy memory");
  for (size_t limb = 0; limb < kLimbs; ++limb)
    if (!hasValues(std::span(input).subspan(limb * size, size),
                   std::span(output).subspan(limb * size, size), ring.logNttSize(),
                   parameters.chain[limb % kBasis.chain], random)) {
      anyWrong = true;
      return state.SkipWithError("the result is wrong");
    }
}

} // namespace
} // namespace ringsmith

int main(int argc, char **argv) {
  using namespace ringsmith;
  return runBenchmarks(argc, argv, anyWrong, [] {
    for (const uint32_t m : {1 << 15, 1 << 16, 1 << 17, 1 << 18, 1 << 19}) {
      const std::string name = "cuda/full_forward/log_size:" + std::to_string(Ring(m).logNttSize());
      benchmark::RegisterBenchmark(name.c_str(), fullForward, m)
          ->UseRealTime()
          ->Unit(benchmark::kMillisecond);
    }
  });
}
