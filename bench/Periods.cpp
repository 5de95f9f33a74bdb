// Times the transform of each decomposition ring, on 32 polynomials of 32 primes, and checks it.
#include "bench/Run.h"
#include "runtime/ring/ElementKernels.h"
#include "runtime/ring/Transfer.h"
#include "runtime/ring/cpu/CpuBackend.h"
#include "runtime/ring/cuda/CudaBackend.h"

#include <random>

namespace ringsmith {
namespace {

constexpr uint32_t kLimbs = 32;

bool anyWrong = false;

void timeForward(benchmark::State &state, const Ring &ring, bool onGpu) {
  const uint32_t count = onGpu ? 32 : 2;
  const std::vector<Prime> all = ringPrimes(ring);
  const Parameters parameters{ring, {all.end() - kLimbs, all.end()}, {}, {}};
  const std::unique_ptr<Backend> backend =
      onGpu ? openCudaBackend(parameters) : openCpuBackend(parameters);
  const auto unit = static_cast<uint32_t>(ring.unitWords());
  const size_t words = size_t{kLimbs} * unit;
  std::vector<Word> host(count * words);
  std::minstd_rand random(ring.index());
  for (size_t i = 0; i < host.size(); ++i)
    host[i] = random() % parameters.chain[i / unit % kLimbs];
  const Buffer coefficients = upload(*backend, host);
  const Buffer values = backend->allocate(host.size());
  const Basis basis{kLimbs, 0};
  const std::vector<PolyMove> moves = makeMoves(
      count, [&](size_t i) { return PolyMove{&coefficients[i * words], &values[i * words]}; });

  constexpr int kCallsBetweenWaits = 4;
  const std::function<void()> replay = backend->record([&] { backend->forward(moves, basis); });
  replay();
  backend->synchronize();
  while (state.KeepRunningBatch(kCallsBetweenWaits)) {
    for (int i = 0; i < kCallsBetweenWaits; ++i)
      replay();
    backend->synchronize();
  }
  state.counters["limb"] = {static_cast<double>(count) * kLimbs,
                            benchmark::Counter::kIsIterationInvariantRate |
                                benchmark::Counter::kInvert};

  // A product with 1, which is all ones in NTT form, must give the coefficients back.
  const PrimeTable primes(*backend, parameters);
  const Buffer ones = upload(*backend, std::vector<Word>(words, 1));
  const Buffer room = backend->allocate(2 * words);
  bool isRight = true;
  for (size_t poly = 0; poly < count; ++poly) {
    Word *own = moves[poly].to;
    backend->run(overGrid(kLimbs, unit,
                          Multiply{primes.of(basis), unit, false, own, ones.get(), room.get()}));
    backend->inverse(std::array{PolyMove{room.get(), own}}, basis, &room[words]);
    const std::vector<Word> back = download(*backend, own, words);
    for (size_t at = 0; at < words; at += unit)
      isRight &= std::equal(&back[at], &back[at] + ring.dimension(), &host[poly * words + at]);
  }
  if (!isRight) {
    anyWrong = true;
    state.SkipWithError("the transform is wrong");
  }
}

} // namespace
} // namespace ringsmith

int main(int argc, char **argv) {
  using namespace ringsmith;
  return runBenchmarks(argc, argv, anyWrong, [] {
    for (const Ring &ring : Ring::decompositionRings())
      for (const bool onGpu : {true, false})
        benchmark::RegisterBenchmark(
            ((onGpu ? "cuda/forward/" : "cpu/forward/") + ring.name()).c_str(), timeForward, ring,
            onGpu)
            ->UseRealTime();
  });
}
