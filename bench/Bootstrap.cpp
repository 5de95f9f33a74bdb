// Times launches of TFHE gates, key switches included, and decrypts every result that it times.
//
// With --soak or --soak=GATES, it runs a million gates or so many instead, each on the results of
// others, and reports the wrong bits and the noise. A set that packs its results also packs those
// of every 16th launch, and the next launch takes them unpacked.
#include "bench/RandomGates.h"
#include "bench/Run.h"
#include "runtime/common/params/TorusPacking.h"
#include "runtime/common/support/Stopwatch.h"
#include "runtime/rlwe/KeysInMemory.h"
#include "runtime/schemes/tfhe/OnEngine.h"
#include "runtime/schemes/tfhe/cpu/CpuEngine.h"
#include "runtime/schemes/tfhe/cuda/CudaEngine.h"

#include <charconv>
#include <cmath>

namespace ringsmith {
namespace {

constexpr RandomGates::Sizes kOne{.gates = 1, .results = 1, .rows = 1};
constexpr RandomGates::Sizes kWave{.gates = 12, .results = 1, .rows = 11};
constexpr RandomGates::Sizes kMany{.gates = 32, .results = 1, .rows = 132};

constexpr RandomGates::Sizes kQuarterWave{.gates = 3, .results = 1, .rows = 11};
constexpr RandomGates::Sizes kHalfWave{.gates = 6, .results = 1, .rows = 11};
constexpr uint64_t kLaunchesToPack = 16;

bool anyWrong = false;

struct Target {
  std::string device;
  const TfheParameters *set;

  [[nodiscard]] std::string name(const std::string &kind) const {
    return device + "/" + kind + "/" + std::string(set->name);
  }
  bool operator==(const Target &) const = default;
};

/// A scheme with its keys.
struct Subject {
  explicit Subject(const Target &target)
      : target(target), engine(target.device == "cuda" ? tfhe::openCudaEngine(*target.set)
                                                       : tfhe::openCpuEngine(*target.set)),
        scheme(tfhe::gatesOn(engine, *target.set, {})) {
    scheme->useSecretKey(scheme->drawSecretKey());
    KeysInMemory keys;
    scheme->makePublicKey(keys.sink());
    scheme->makeEvalKey(keys.sink());
    const RecordSource source = keys.source();
    scheme->usePublicKey(source);
    scheme->useEvalKey(source);
  }

  Target target;
  std::shared_ptr<tfhe::Engine> engine;
  std::unique_ptr<GateScheme> scheme;
};

/// The noise of the bits that were checked.
struct Tally {
  double bits = 0;
  double squares = 0;
  double worst = 0;

  void add(std::span<const double> noises) {
    bits += static_cast<double>(noises.size());
    for (const double noise : noises) {
      squares += noise * noise;
      worst = std::max(worst, std::abs(noise));
    }
  }

  void report(benchmark::State &state, const std::string &prefix, double modelVariance) const {
    state.counters[prefix + "checked_bits"] = bits;
    state.counters[prefix + "noise_deviation"] = std::sqrt(squares / bits);
    state.counters[prefix + "model_deviation"] = std::sqrt(modelVariance);
    state.counters[prefix + "worst_in_model_deviations"] = worst / std::sqrt(modelVariance);
  }
};

/// Launches, and what their results showed.
class Trial {
public:
  Trial(Subject &subject, RandomGates::Sizes sizes)
      : set(*subject.target.set), scheme(*subject.scheme), gates(set.cells, sizes) {
    scheme.reserve(gates.room());
    gates.load(scheme);
  }

  /// Returns its seconds.
  double launch() {
    const GateLaunch next = gates.advance();
    scheme.device().synchronize();
    const Stopwatch watch;
    scheme.launch(next, gates.rows());
    scheme.device().synchronize();
    const double seconds = watch.seconds();
    check();
    if (set.packsResults() && ++launches % kLaunchesToPack == 0)
      packAndUnpack();
    return seconds;
  }

  std::map<std::string, double> profile() {
    const GateLaunch next = gates.advance();
    auto seconds = scheme.device().profile([&] { scheme.launch(next, gates.rows()); });
    check();
    return seconds;
  }

  void report(benchmark::State &state) const {
    state.counters["wrong_bits"] = wrong;
    rotated.report(state, "", set.rotationVariance());
    if (packed.bits != 0) {
      const double gain = set.cells / 2.0;
      packed.report(state, "packed_",
                    gain * gain * set.rotationVariance() + tfhe::packing::variance(set));
    }
    state.SetLabel(scheme.device().description());
    if (wrong != 0) {
      anyWrong = true;
      state.SkipWithError((std::to_string(std::lround(wrong)) + " bits are wrong").c_str());
    }
  }

private:
  /// Every row of a wire that `decrypt` refuses counts as wrong.
  void countWrong(uint32_t wire, std::span<const uint32_t> record, WireLayout layout) {
    const auto bits = scheme.decrypt(record, layout, gates.rows());
    for (uint32_t row = 0; row < gates.rows(); ++row)
      wrong += bits && (*bits)[row] == gates.bits(wire)[row] ? 0 : 1;
  }

  void check() {
    for (const uint32_t wire : gates.results()) {
      const std::vector<uint32_t> record = scheme.store(wire, gates.rows());
      countWrong(wire, record, WireLayout::Evaluated);
      rotated.add(scheme.measureNoise(record, gates.rows()));
    }
  }

  /// Without a flood, which would hide the noise.
  void packAndUnpack() {
    const std::vector<uint32_t> wires = gates.results();
    std::vector<std::vector<uint32_t>> zeros(wires.size());
    scheme.encryptZeros(zeros, gates.rows(), 0);
    const std::vector<PackedRecord> records = scheme.pack(wires, gates.rows(), zeros);
    PackedWires stream(
        wires.size(), gates.rows(),
        [next = records.begin()](PackedRecord &record) mutable { record = *next++; });
    for (const uint32_t wire : wires) {
      const std::vector<uint32_t> record = stream.next();
      countWrong(wire, record, WireLayout::Packed);
      packed.add(scheme.measurePackedNoise(record, gates.rows()));
      scheme.load(wire, record, WireLayout::Packed, gates.rows());
    }
    check();
  }

  const TfheParameters &set;
  GateScheme &scheme;
  RandomGates gates;
  uint64_t launches = 0;
  double wrong = 0;
  Tally rotated;
  Tally packed;
};

/// The cases of one target follow each other, and share its keys.
class Cases {
public:
  /// With `together` 0, the engine chooses its shape.
  void add(const std::string &name, const Target &target, uint32_t together,
           RandomGates::Sizes sizes, int64_t launches) {
    benchmark::RegisterBenchmark(
        name.c_str(), [=, this](benchmark::State &state) { run(state, target, together, sizes); })
        ->Iterations(launches)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
  }

private:
  void run(benchmark::State &state, const Target &target, uint32_t together,
           RandomGates::Sizes sizes) {
    if (!subject || subject->target != target)
      subject.emplace(target);
    const auto shapes = subject->engine->shapes();
    if (together != 0 && std::ranges::count(shapes, together, &tfhe::LaunchShape::together) == 0)
      return state.SkipWithError("the card has too little shared memory for this shape");
    subject->engine->forceShape(together);

    Trial trial(*subject, sizes);
    trial.launch(); // Loads the kernels.
    double seconds = 0;
    for ([[maybe_unused]] const auto iteration : state) {
      const double taken = trial.launch();
      state.SetIterationTime(taken);
      seconds += taken / static_cast<double>(state.max_iterations);
    }
    const uint32_t count = sizes.gates * sizes.rows;
    state.counters["bootstraps_per_second"] = count / seconds;
    if (together != 0)
      state.counters["wave_microseconds"] =
          1e6 * seconds / std::ceil(1.0 * count / together / target.set->waveBootstraps());
    for (const auto &[kind, spent] : trial.profile())
      state.counters[kind + "_seconds"] = spent;
    trial.report(state);
  }

  std::optional<Subject> subject;
};

void addTimings(Cases &cases, const Target &target) {
  auto add = [&](uint32_t together, RandomGates::Sizes sizes, int64_t launches) {
    const std::string shape = together == 0 ? "" : "/together:" + std::to_string(together);
    cases.add(target.name("bootstrap") + shape +
                  "/count:" + std::to_string(sizes.gates * sizes.rows),
              target, together, sizes, launches);
  };
  if (target.device == "cpu") {
    add(0, kOne, 8);
    add(0, kWave, 1);
    return;
  }
  for (const tfhe::LaunchShape &shape : tfhe::launchShapes(*target.set)) {
    add(shape.together, kMany, 2); // First, so that the card's clock has risen for the rest.
    add(shape.together, kWave, 8);
    if (target.set->isMultiBit) {
      add(shape.together, kHalfWave, 8);
      add(shape.together, kQuarterWave, 8);
    }
    add(shape.together, kOne, 8);
  }
}

void addSoak(Cases &cases, const Target &target, int64_t gates) {
  constexpr int64_t kLaunch = kMany.gates * kMany.rows;
  cases.add(target.name("soak"), target, 0, kMany, (gates + kLaunch - 1) / kLaunch);
}

/// Takes the flag from the arguments, and returns its gates or 0. A bad one is left to be reported.
int64_t takeSoakFlag(int &argc, char **argv) {
  constexpr std::string_view kWithCount = "--soak=";
  int64_t gates = 0;
  auto take = [&](std::string_view argument) {
    if (argument == "--soak") {
      gates = 1'000'000;
      return true;
    }
    if (!argument.starts_with(kWithCount))
      return false;
    const char *end = argument.data() + argument.size();
    return std::from_chars(argument.data() + kWithCount.size(), end, gates).ptr == end && gates > 0;
  };
  argc = static_cast<int>(std::remove_if(argv + 1, argv + argc, take) - argv);
  return gates;
}

} // namespace
} // namespace ringsmith

int main(int argc, char **argv) {
  using namespace ringsmith;
  const int64_t soakGates = takeSoakFlag(argc, argv);
  Cases cases;
  return runBenchmarks(argc, argv, anyWrong, [&] {
    for (const char *device : {"cuda", "cpu"})
      for (const TfheParameters *set : {findTfheParameters(4100), findTfheParameters(4096),
                                        &benchmarkTfheParameters(), findTfheParameters(2048)})
        if (soakGates > 0)
          addSoak(cases, {device, set}, soakGates);
        else
          addTimings(cases, {device, set});
  });
}
