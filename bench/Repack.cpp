// The linear transform of repacking alone, over ring sizes and LWE dimensions. Each result is
// decrypted and held to b - <a, z>. On the smallest ring, the CPU repeats the GPU's work.
#include "bench/Run.h"
#include "runtime/common/params/Lookup.h"
#include "runtime/common/params/Primes.h"
#include "runtime/ring/cpu/CpuBackend.h"
#include "runtime/ring/cuda/CudaBackend.h"
#include "runtime/schemes/ckks/Ckks.h"
#include "runtime/schemes/switching/Polys.h"
#include "runtime/schemes/switching/Repacker.h"

#include <numeric>
#include <random>

namespace ringsmith {
namespace {

constexpr uint32_t kRows = 512;
/// As many as a program has, whose modular reduction follows.
constexpr Basis kBasis{28, 15};
constexpr uint32_t kDigitLimbs = 14;
constexpr double kTolerance = 0x1p-26;

bool anyWrong = false;

Parameters makeParameters(unsigned logDimension, uint32_t width) {
  const Ring ring(2U << logDimension);
  const std::vector<Prime> primes = nttPrimes(ring.logRootOrder());
  const auto special = primes.end() - kBasis.special;
  Parameters parameters{
      ring, {special - kBasis.chain, special}, {special, primes.end()}, {}, SchemeKind::Ckks, {}};
  for (uint32_t steps = 1; steps < width; steps *= 2)
    parameters.keys.push_back({kBasis, kDigitLimbs, rotationElement(ring, steps)});
  return parameters;
}

struct Matrix {
  explicit Matrix(uint32_t width) : key(width), words(size_t{kRows} * (width + 1)) {
    std::mt19937 random(width);
    for (uint32_t &bit : key)
      bit = random() % 2;
    std::ranges::generate(words, std::ref(random));
    for (size_t row = 0; row < kRows; ++row) {
      const std::span own = std::span(words).subspan(row * (width + 1), width + 1);
      int64_t phase = static_cast<int32_t>(own.back());
      for (size_t i = 0; i < width; ++i)
        phase -= static_cast<int32_t>(own[i]) * int64_t{key[i]};
      phases.push_back(std::ldexp(static_cast<double>(phase), -32));
    }
  }

  std::vector<uint32_t> key;
  std::vector<uint32_t> words;
  std::vector<double> phases;
};

/// Both devices make the same secret and rotation keys, from one fixed stream.
class Machine {
public:
  Machine(const Parameters &parameters, const Matrix &matrix, bool onGpu)
      : backend(onGpu ? openCudaBackend(parameters) : openCpuBackend(parameters)),
        scheme(ckks::open(*backend, parameters, SecretRandom::fixed({{1}}))),
        repacker(*backend, parameters, matrix.key.size()),
        factor(lookup::RepackScales(parameters.ring).factor()), unit(parameters.ring.unitWords()),
        workWords(lookup::workUnits(kBasis.chain) * unit), work(backend->allocate(workWords)),
        ciphertexts(upload(*backend, matrix.words)),
        resultWords(backend->allocate(2 * kBasis.chain * unit)),
        result(switching::ciphertextAt(resultWords.get(), kBasis.chain, parameters.ring)),
        scratch(backend->allocate(sharedSwitchScratchUnits(parameters.keys[0], kBasis, 1) * unit)),
        rotations{{{kBasis, kDigitLimbs}, kBasis, kBasis.chain, true}, {}, scratch.get()} {
    scheme->useSecretKey(scheme->drawSecretKey());
    for (const KeyShape &shape : parameters.keys) {
      Word *key = keys.emplace_back(backend->allocate(shape.units(parameters.ring) * unit)).get();
      for (uint32_t digit = 0; digit < shape.digits(kBasis.chain); ++digit) {
        const PublicSeed seed{{{shape.galois, digit}}};
        scheme->makeKeyDigit(shape, digit, seed, work.get());
        scheme->expandKeyDigit(shape, seed, work.get(), key + 2 * digit * kBasis.limbs() * unit);
      }
      rotations.keys.push_back({key, shape.galois});
    }
    repacker.useKey(repacker.encryptKey(*scheme, matrix.key, {work.get(), workWords}));
    repack(); // The first one makes the baby steps, which are kept.
  }

  void repack() {
    repacker.repack(ciphertexts.get(), kRows, rotations, {work.get(), workWords}, result);
    backend->synchronize();
  }

  [[nodiscard]] std::vector<double> decrypt() const {
    const Buffer slots = backend->allocateHost(scheme->resultWords());
    scheme->decrypt(result, slots.get());
    backend->synchronize();
    std::vector<uint32_t> rows(kRows);
    std::iota(rows.begin(), rows.end(), 0);
    std::vector<double> values;
    for (const Number &value :
         scheme->numberCodec()->unpack(slots.get(), {kBasis.chain, factor}, rows).values)
      values.push_back(value.get_d());
    return values;
  }

private:
  std::unique_ptr<Backend> backend;
  std::unique_ptr<Scheme> scheme;
  switching::Repacker repacker;
  double factor;
  size_t unit;
  size_t workWords;
  Buffer work;
  Buffer ciphertexts;
  Buffer resultWords;
  Ciphertext result;
  Buffer scratch;
  std::vector<Buffer> keys;
  Rotations rotations;
};

double distance(const std::vector<double> &lhs, const std::vector<double> &rhs) {
  double greatest = 0;
  for (size_t row = 0; row < lhs.size(); ++row)
    greatest = std::max(greatest, std::abs(lhs[row] - rhs[row]));
  return greatest;
}

void repack(benchmark::State &state, unsigned logDimension, uint32_t width, bool onGpu) {
  const Parameters parameters = makeParameters(logDimension, width);
  const Matrix matrix(width);
  Machine machine(parameters, matrix, onGpu);
  while (state.KeepRunning())
    machine.repack();
  const std::vector<double> values = machine.decrypt();
  state.counters["error"] = distance(values, matrix.phases);
  if (onGpu && logDimension == 12)
    state.counters["from_cpu"] = distance(values, Machine(parameters, matrix, false).decrypt());
  if (!(state.counters["error"] <= kTolerance)) {
    anyWrong = true;
    state.SkipWithError("the result is wrong");
  }
}

} // namespace
} // namespace ringsmith

int main(int argc, char **argv) {
  using namespace ringsmith;
  return runBenchmarks(argc, argv, anyWrong, [] {
    // Sizes, as logarithms: each ring at the compiler's LWE dimension, and the paper's sweep.
    for (const auto &[logDimension, logWidth] :
         {std::pair(12U, 11U), {14, 11}, {16, 10}, {16, 11}, {16, 12}})
      for (const std::string device : {"cpu", "cuda"}) {
        const std::string name = device + "/repack/log_size:" + std::to_string(logDimension) +
                                 "/log_lwe:" + std::to_string(logWidth);
        benchmark::RegisterBenchmark(name.c_str(), repack, logDimension, 1U << logWidth,
                                     device == "cuda")
            ->UseRealTime()
            ->Iterations(3)
            ->Unit(benchmark::kMillisecond);
      }
  });
}
