// Times the GPU's NTT, with full and with compact twiddles, beside the discrete Galois transform.
// Every case takes polynomials through a product with X, and times one step of that.
#include "bench/Run.h"
#include "bench/galois/GpuTransform.h"
#include "runtime/device/cuda/Check.h"
#include "runtime/ring/ElementKernels.h"

#include <benchmark/benchmark.h>
#include <random>

namespace ringsmith {
namespace {

enum class Step { Forward, Inverse, UntwistedForward };

bool anyWrong = false;

struct Batch {
  uint32_t logSize;
  uint32_t polys;
  uint32_t limbs;
};

Parameters makeParameters(Batch batch) {
  const Ring ring(2U << batch.logSize);
  const std::vector<Prime> primes = nttPrimes(Ring::kMaxLogNttSize);
  return {ring, {primes.end() - batch.limbs, primes.end()}, {}, {}};
}

/// Random polynomials, as many copies of X, and room for their values and products.
struct Operands {
  Operands(benchmark::State &state, Batch batch, Step timed)
      : state(state), batch(batch), timed(timed), parameters(makeParameters(batch)),
        size(parameters.ring.dimension()), input(size_t{batch.polys} * batch.limbs * size),
        values(device.allocate(input.size())), factors(device.allocate(input.size())),
        results(device.allocate(input.size())) {
    std::minstd_rand random(size);
    std::vector<Word> monomials(input.size());
    for (size_t first = 0; first < input.size(); first += size) {
      std::uniform_int_distribution<Word> residue(0, primeAt(first) - 1);
      std::generate_n(&input[first], size, [&] { return residue(random); });
      monomials[first + 1] = 1;
    }
    coefficients = device.keep<Word>(input);
    x = device.keep<Word>(monomials);
  }

  [[nodiscard]] Word primeAt(size_t word) const {
    return parameters.chain[word / size % batch.limbs];
  }

  /// Makes `call`, and times it as a program runs it if it is the chosen step.
  void run(Step step, const std::function<void()> &call) {
    call();
    if (step != timed)
      return;
    constexpr int kSequence = 16;
    constexpr const char *action = "replay a transform";
    cudaStream_t stream = device.queue().stream;
    // A graph must clear the counters that it uses, and leaves them dirty.
    size_t &usedCounters = device.queue().counters->used;
    usedCounters = gpu::Counters::kWords;
    gpu::check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed), action);
    for (int i = 0; i < kSequence; ++i)
      call();
    usedCounters = gpu::Counters::kWords;
    cudaGraph_t captured = nullptr;
    gpu::check(cudaStreamEndCapture(stream, &captured), action);
    const gpu::Owned<cudaGraph_t> graph(captured, cudaGraphDestroy);
    cudaGraphExec_t instantiated = nullptr;
    gpu::check(cudaGraphInstantiate(&instantiated, captured, 0), action);
    const gpu::Owned<cudaGraphExec_t> sequence(instantiated, cudaGraphExecDestroy);
    auto replay = [&] {
      gpu::check(cudaGraphLaunch(instantiated, stream), action);
      gpu::check(cudaStreamSynchronize(stream), action);
    };
    replay();
    while (state.KeepRunningBatch(kSequence))
      replay();
    state.SetLabel(device.name());
  }

  /// Times X, each coefficient moves up, and the top one comes round negated. The results are that
  /// times `scaleModulo(q)`, in [0, 2q).
  void check(const std::function<Word(Word)> &scaleModulo) {
    std::vector<Word> output(input.size());
    gpu::check(cudaStreamSynchronize(device.queue().stream), "transform");
    gpu::check(
        cudaMemcpy(output.data(), results.get(), output.size() * sizeof(Word), cudaMemcpyDefault),
        "copy memory");
    bool right = true;
    for (size_t first = 0; first < input.size(); first += size) {
      const Word q = primeAt(first);
      const ShoupFactor scale = makeShoupFactor(scaleModulo(q), q);
      for (size_t i = 0; i < size; ++i) {
        const Word moved = i == 0 ? q - input[first + size - 1] : input[first + i - 1];
        right &= reduceOnce(output[first + i], q) == mulMod(moved, scale, q);
      }
    }
    anyWrong |= !right;
    if (!right)
      state.SkipWithError("the result is wrong");
  }

  benchmark::State &state;
  Batch batch;
  Step timed;
  Parameters parameters;
  uint32_t size;
  std::vector<Word> input;
  gpu::Card device;
  const Word *coefficients = nullptr;
  const Word *x = nullptr;
  Buffer values;
  Buffer factors;
  Buffer results;
};

/// The inverse does not divide by its size, which a key switch leaves to the next conversion.
void timeNtt(benchmark::State &state, Batch batch, Step timed, bool compactTwiddles) {
  Operands operands(state, batch, timed);
  const gpu::Tables tables(operands.device, operands.parameters, compactTwiddles);
  const gpu::Queue &queue = operands.device.queue();
  const Basis basis{batch.limbs, 0};
  auto moves = [&](const Word *from, const Buffer &to) {
    std::vector<PolyMove> list;
    for (size_t first = 0; first < operands.input.size(); first += batch.limbs * operands.size)
      list.push_back({from + first, &to[first]});
    return list;
  };
  operands.run(Step::Forward, [&] {
    gpu::forwardNtt(queue, tables.ring(), moves(operands.coefficients, operands.values), basis);
  });
  gpu::forwardNtt(queue, tables.ring(), moves(operands.x, operands.factors), basis);
  for (const PolyMove &move : moves(operands.factors.get(), operands.values)) {
    const auto product = Multiply{{tables.ring().primes, batch.limbs, basis},
                                  operands.size,
                                  false,
                                  move.to,
                                  move.from,
                                  move.to};
    const GridLaunch launch = overGrid(batch.limbs, operands.size, product);
    launch.launchOnGpu(launch, queue.stream);
  }
  operands.run(Step::Inverse, [&] {
    gpu::inverseNtt(queue, tables.ring(), moves(operands.values.get(), operands.results), basis);
  });
  operands.check([&](Word q) { return montgomeryReduce(operands.size, makeModulus(q)); });
}

void timeDgt(benchmark::State &state, Batch batch, Step timed) {
  Operands operands(state, batch, timed);
  const galois::GpuTransform dgt(operands.device, operands.parameters, batch.polys);
  operands.run(Step::Forward, [&] { dgt.forward(operands.coefficients, operands.values.get()); });
  if (timed == Step::UntwistedForward)
    operands.run(timed, [&] { dgt.transformParts(operands.values.get()); });
  dgt.forward(operands.x, operands.factors.get());
  dgt.multiply(operands.values.get(), operands.factors.get());
  operands.run(Step::Inverse, [&] { dgt.inverse(operands.values.get(), operands.results.get()); });
  operands.check([](Word) { return 1; });
}

void addBatch(Batch batch) {
  auto add = [&](const std::string &operation, auto function, auto... arguments) {
    const std::string name = "cuda/transforms/" + operation +
                             "/log_n:" + std::to_string(batch.logSize) +
                             "/limbs:" + std::to_string(batch.polys * batch.limbs);
    benchmark::RegisterBenchmark(name.c_str(), function, batch, arguments...)
        ->Iterations(256)
        ->UseRealTime()
        ->Unit(benchmark::kMicrosecond);
  };
  for (const auto &[name, step] :
       {std::pair<std::string, Step>{"forward", Step::Forward}, {"inverse", Step::Inverse}}) {
    add("ntt_" + name, timeNtt, step, false);
    add("compact_" + name, timeNtt, step, true);
    add("dgt_" + name, timeDgt, step);
  }
  add("dgt_untwisted", timeDgt, Step::UntwistedForward);
}

} // namespace
} // namespace ringsmith

int main(int argc, char **argv) {
  using namespace ringsmith;
  return runBenchmarks(argc, argv, anyWrong, [] {
    for (uint32_t logSize = 12; logSize <= 17; ++logSize) {
      addBatch({logSize, 1, 21});
      addBatch({logSize, 16, 16});
    }
  });
}
