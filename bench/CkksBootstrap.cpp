// CKKS bootstraps of complex slots, alone and in batches. Each result is decrypted and held to the
// model's bound.
#include "bench/Run.h"
#include "runtime/common/params/bootstrap/Precision.h"
#include "runtime/common/support/Stopwatch.h"
#include "runtime/ring/cpu/CpuBackend.h"
#include "runtime/ring/cuda/CudaBackend.h"
#include "test/runtime/support/BootstrapRig.h"

#include <random>

namespace ringsmith {
namespace {

constexpr uint32_t kPrecisionBits = 16;
constexpr double kLeftBits = 500;
constexpr uint32_t kSecureDimension = 1 << 16;
constexpr int kChainLength = 1000;

bool anyWrong = false;

testing::BootstrapRig openRig(uint32_t dimension, uint32_t count, bool onGpu) {
  const Parameters parameters = testing::bootstrapParameters(
      2 * dimension, kPrecisionBits, kLeftBits, maxModulusBits(kSecureDimension, 128));
  return {onGpu ? openCudaBackend(parameters) : openCpuBackend(parameters), parameters, count, 2};
}

std::vector<double> encryptRandom(testing::BootstrapRig &rig) {
  std::mt19937 random(rig.valueCount());
  std::vector<double> values(rig.valueCount());
  std::ranges::generate(values, [&] { return std::uniform_real_distribution(-1.0, 1.0)(random); });
  rig.encrypt(values);
  return values;
}

void require(benchmark::State &state, double error, double allowed) {
  state.counters["precision_bits"] = -std::log2(error);
  if (error <= allowed)
    return;
  anyWrong = true;
  state.SkipWithError("the error exceeds the model's bound");
}

void describe(benchmark::State &state, const Parameters &parameters) {
  const BootstrapParameters &bootstrap = parameters.bootstrap.value();
  double keyBytes = 0;
  for (const KeyShape &key : parameters.keys)
    keyBytes += static_cast<double>(parameters.keyUnits(key) * parameters.unitBytes());
  state.counters["log_qp"] = parameters.log2QP();
  state.counters["left_bits"] = log2Product(
      std::span(parameters.chain).first(bootstrap.upper.front()).subspan(bootstrap.lower.back()));
  state.counters["security_bits"] = parameters.securityBits();
  state.counters["key_bytes"] = keyBytes;
  state.counters["table_bytes"] = static_cast<double>(bootstrap::deviceBytes(parameters));
}

void bootstrapOnce(benchmark::State &state, uint32_t dimension, uint32_t count, bool onGpu) {
  testing::BootstrapRig rig = openRig(dimension, count, onGpu);
  const std::vector<double> values = encryptRandom(rig);
  rig.run();
  rig.backend->synchronize();
  Stopwatch watch;
  rig.run([&](const bootstrap::Stage &stage) {
    constexpr std::array kNames{"pair", "slots_to_coeffs", "mod_raise", "coeffs_to_slots",
                                "eval_mod"};
    rig.backend->synchronize();
    state.counters[kNames[static_cast<size_t>(stage.kind)]] += watch.seconds();
    watch = Stopwatch();
  });
  const std::function<void()> replay = rig.backend->record([&] { rig.run(); });
  for ([[maybe_unused]] auto iteration : state) {
    replay();
    rig.backend->synchronize();
  }
  describe(state, rig.parameters);
  require(state, rig.measureError(values),
          bootstrap::boundError(rig.parameters, testing::kBootstrapTail));
}

void bootstrapInARow(benchmark::State &state, uint32_t dimension, bool onGpu) {
  testing::BootstrapRig rig = openRig(dimension, 1, onGpu);
  const std::vector<double> values = encryptRandom(rig);
  for ([[maybe_unused]] auto iteration : state) {
    rig.run();
    rig.feedBack();
  }
  require(state, rig.measureError(values),
          kChainLength * bootstrap::boundError(rig.parameters, testing::kBootstrapTail));
}

} // namespace
} // namespace ringsmith

int main(int argc, char **argv) {
  using namespace ringsmith;
  return runBenchmarks(argc, argv, anyWrong, [] {
    for (const std::string device : {"cpu", "cuda"})
      for (const uint32_t logDimension : {11, 16}) {
        const std::string size = "/log_size:" + std::to_string(logDimension);
        const bool onGpu = device == "cuda";
        for (const uint32_t count : {1, 8})
          benchmark::RegisterBenchmark(std::string(device)
                                           .append("/bootstrap")
                                           .append(size)
                                           .append("/count:")
                                           .append(std::to_string(count))
                                           .c_str(),
                                       bootstrapOnce, 1U << logDimension, count, onGpu)
              ->UseRealTime()
              ->Iterations(onGpu ? 20 : 1)
              ->Unit(benchmark::kMillisecond);
        benchmark::RegisterBenchmark(std::string(device).append("/in_a_row").append(size).c_str(),
                                     bootstrapInARow, 1U << logDimension, onGpu)
            ->UseRealTime()
            ->Iterations(kChainLength)
            ->Unit(benchmark::kMillisecond);
      }
  });
}
