// CKKS bootstraps of complex slots, alone and in batches. Each result is decrypted and held to the
// model's bound.
#include "bench/Run.h"
#include "runtime/common/params/bootstrap/Precision.h"
#include "runtime/ring/cpu/CpuBackend.h"
#include "runtime/ring/cuda/CudaBackend.h"
#include "test/runtime/support/BootstrapRig.h"

namespace ringsmith {
namespace {

constexpr uint32_t kPrecisionBits = 16;
constexpr double kLeftBits = 500;
constexpr uint32_t kSecureDimension = 1 << 16;
constexpr int kChainLength = 1000;

bool anyWrong = false;

struct Case {
  uint32_t dimension;
  uint32_t period; ///< The slots that differ.
  uint32_t count;
  bool onGpu;
};

testing::BootstrapRig openRig(const Case &given) {
  const Parameters parameters =
      testing::bootstrapParameters(2 * given.dimension, kPrecisionBits, kLeftBits,
                                   maxModulusBits(kSecureDimension, 128), given.period);
  return {given.onGpu ? openCudaBackend(parameters) : openCpuBackend(parameters), parameters,
          given.count, 2};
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

/// Counts the seconds of each kind of kernel in each kind of stage.
void profile(benchmark::State &state, testing::BootstrapRig &rig) {
  constexpr std::array kNames{"pair/", "slots_to_coeffs/", "mod_raise/", "coeffs_to_slots/",
                              "eval_mod/"};
  rig.run([&](const bootstrap::Stage &stage, const std::function<void()> &launch) {
    for (const auto &[kind, seconds] : rig.backend->profile(launch))
      state.counters[kNames[static_cast<size_t>(stage.kind)] + kind] += seconds;
  });
}

void bootstrapOnce(benchmark::State &state, const Case &given) {
  testing::BootstrapRig rig = openRig(given);
  const std::vector<double> values = rig.encryptRandom();
  rig.run();
  rig.backend->synchronize();
  profile(state, rig);
  const std::function<void()> replay = rig.backend->record([&] { rig.run(); });
  for ([[maybe_unused]] auto iteration : state) {
    replay();
    rig.backend->synchronize();
  }
  describe(state, rig.parameters);
  require(state, rig.measureError(values),
          bootstrap::boundError(rig.parameters, testing::kBootstrapTail));
}

void bootstrapInARow(benchmark::State &state, const Case &given) {
  testing::BootstrapRig rig = openRig(given);
  const std::vector<double> values = rig.encryptRandom();
  for ([[maybe_unused]] auto iteration : state) {
    rig.run();
    rig.feedBack();
  }
  require(state, rig.measureError(values),
          kChainLength * bootstrap::boundError(rig.parameters, testing::kBootstrapTail));
}

void registerCases(const std::string &device, uint32_t logDimension) {
  const uint32_t slots = 1U << (logDimension - 1);
  const bool onGpu = device == "cuda";
  const auto add = [&](const char *kind, auto *function, uint32_t period, uint32_t count,
                       int iterations) {
    const std::string name = device + kind + "/log_size:" + std::to_string(logDimension) +
                             "/slots:" + std::to_string(period) + "/count:" + std::to_string(count);
    benchmark::RegisterBenchmark(name.c_str(), function, Case{2 * slots, period, count, onGpu})
        ->UseRealTime()
        ->Iterations(iterations)
        ->Unit(benchmark::kMillisecond);
  };
  for (const auto [period, count] :
       {std::array{slots, 1U}, {slots, 8}, {slots / bootstrap::kLeastCopies, 1}, {16, 1}})
    add("/bootstrap", bootstrapOnce, period, count, onGpu ? 20 : 1);
  add("/in_a_row", bootstrapInARow, slots, 1, kChainLength);
}

} // namespace
} // namespace ringsmith

int main(int argc, char **argv) {
  using namespace ringsmith;
  return runBenchmarks(argc, argv, anyWrong, [] {
    for (const std::string device : {"cpu", "cuda"})
      for (const uint32_t logDimension : {11, 16})
        registerCases(device, logDimension);
  });
}
