#include "bench/schemes/Trial.h"

#include "runtime/common/params/Primes.h"
#include "runtime/common/support/Stopwatch.h"
#include "runtime/ring/cpu/CpuBackend.h"
#include "runtime/ring/cuda/CudaBackend.h"
#include "runtime/schemes/bgv/Kernels.h"

#include <ctime>

namespace ringsmith::bench {
namespace {

Parameters makeParameters(SchemeKind scheme, Size size) {
  Parameters parameters{Ring(2U << size.logDimension), {}, {}, {}, scheme, {}};
  if (scheme != SchemeKind::Ckks)
    parameters.plain = {Trial::kPlainModulus};
  Word candidate = (Word{1} << primeBitsFor(kWordBits)) + 1;
  auto nextPrime = [&] {
    do
      candidate -= parameters.ring.index();
    while (!isPrime(candidate));
    return candidate;
  };
  auto growChain = [&](double bits) {
    while (log2Product(parameters.chain) < bits)
      parameters.chain.push_back(nextPrime());
    return static_cast<uint32_t>(parameters.chain.size());
  };
  const uint32_t limbs = growChain(size.log2Q);
  if (scheme == SchemeKind::Bfv) // See `bfv::Product`.
    parameters.auxiliary = growChain(2 * log2Product(parameters.chain) + size.logDimension +
                                     std::log2(Trial::kPlainModulus) + 2) -
                           limbs;
  const uint32_t special = size.special != 0 ? size.special : (limbs + 1) / 2;
  while (parameters.special.size() < special)
    parameters.special.push_back(nextPrime());
  parameters.keys = {{{limbs, special}, special}};
  parameters.validate();
  return parameters;
}

} // namespace

Backend &Trial::open(SchemeKind scheme) {
  chosen = makeParameters(scheme, size);
  backend =
      onGpu ? openCudaBackend(chosen) : openCpuBackend(chosen, *cpu::supportedKernels().back(), 1);
  state.SetLabel(backend->description());
  state.counters["limbs"] = chosen.ciphertextLimbs();
  state.counters["log_qp"] = chosen.log2QP();
  return *backend;
}

double Trial::secondsOf(const std::function<void()> &call) const {
  const std::clock_t start = std::clock();
  const Stopwatch watch;
  call();
  backend->synchronize();
  return onGpu ? watch.seconds() : static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

void Trial::timeCalls(const std::function<void()> &call) {
  call();
  backend->synchronize();
  while (state.KeepRunning())
    state.SetIterationTime(secondsOf(call));
}

void Trial::timeReplays(const std::function<void()> &call) {
  if (!onGpu)
    return timeCalls(call);
  call();
  const std::function<void()> replay = backend->record(call);
  replay();
  backend->synchronize();
  while (state.KeepRunning()) {
    const Profile profile = backend->profile([&] {
      backend->run(overGrid(0, 0, GatherConstant{})); // It launches nothing, but starts the clock.
      replay();
    });
    state.SetIterationTime(profile.begin()->second);
  }

  constexpr int kSequence = 16;
  const std::function<void()> sequence = backend->record([&] {
    for (int i = 0; i < kSequence; ++i)
      call();
  });
  sequence();
  backend->synchronize();
  constexpr int kReplays = 8;
  state.counters["in_sequence"] = secondsOf([&] {
                                    for (int i = 0; i < kReplays; ++i)
                                      sequence();
                                  }) /
                                  (kSequence * kReplays);
}

} // namespace ringsmith::bench
