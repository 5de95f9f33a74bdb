#include "test/runtime/support/TfheEngines.h"

#include "runtime/common/support/Error.h"
#include "runtime/device/cpu/CpuDevice.h"
#include "runtime/schemes/tfhe/cpu/CpuEngine.h"
#include "runtime/schemes/tfhe/cuda/CudaEngine.h"
#include "runtime/schemes/tfhe/cuda/KeySwitch.h"
#include "runtime/schemes/tfhe/cuda/Layouts.h"
#include "runtime/schemes/tfhe/cuda/MultiBitRotation.h"
#include "test/runtime/support/EmulatedBlock.h"

namespace ringsmith::testing {
namespace {

using namespace tfhe;

/// The GPU's layouts and kernels, on the CPU. A CPU engine does the light steps.
class EmulatedEngine final : public cpu::CpuDevice<Engine> {
public:
  explicit EmulatedEngine(const TfheParameters &set)
      : CpuDevice(1), set(set), host(openCpuEngine(set)), roots(makeRoots(set.degree)) {}

  [[nodiscard]] std::string description() const override { return "an emulated GPU"; }
  [[nodiscard]] std::span<const LaunchShape> shapes() const override { return launchShapes(set); }
  Buffer allocate(size_t words) override {
    Buffer buffer = CpuDevice::allocate(words);
    std::fill_n(buffer.get(), words, ~Word{0}); // Nothing may count on zeros.
    return buffer;
  }
  void runWordOp(const char *kind, const WordOp &op, uint32_t items) override {
    host->runWordOp(kind, op, items);
  }

  void orderSwitchRows(std::span<uint32_t> rows, uint32_t columns) const override {
    layOutSwitchRows(rows, columns);
  }
  void storeSpectra(std::span<const Point> spectra, double *to) override {
    copyBytes(layOutSpectra(spectra, set).data(), to, spectra.size_bytes());
  }

  void switchKeys(const SwitchJob &job) override {
    const KeySwitch kernel(job, kMultiprocessors);
    emulateKernel(kernel.blocks(), KeySwitch::kThreads, 0,
                  [&](EmulatedBlock &block) { kernel.run(block); });
  }

  void rotate(const RotationJob &job) override {
    const RotationRoots laidOut = layOutRoots(roots, roots.data());
    if (set.isMultiBit)
      return inWaves(job, set.degree, kMultiprocessors,
                     [&](const RotationJob &wave) { rotateMultiBit(wave, laidOut); });
    auto emulate = [&]<typename Kernel>(Kernel) {
      emulateKernel(Kernel::blocks(job), Kernel::kThreads, Kernel::sharedBytes(job.keyBits),
                    [&](EmulatedBlock &block) { Kernel::run(block, job, laidOut); });
    };
    ASSERT_TRUE(Rotations::with(set, togetherFor(job.count, kMultiprocessors), emulate));
  }

private:
  static constexpr uint32_t kMultiprocessors = 3;

  /// All the bundlers run first, into a ring with room for every step.
  void rotateMultiBit(const RotationJob &job, const RotationRoots &laidOut) {
    const uint32_t steps = job.keyBits / kGroupBits;
    std::vector<Point> bundles(size_t{steps} * job.count * ggswDoubles(set) / 2);
    std::vector<uint32_t> made(steps);
    std::vector<uint32_t> used(steps);
    const std::vector<double> tangents = makeTangents(set.degree);
    const BundleRing ring{bundles.data(), steps,           made.data(),
                          used.data(),    tangents.data(), kMultiprocessors};
    ASSERT_TRUE(MultiBitRotations::with(set, 1, [&]<typename Kernel>(Kernel) {
      emulateKernel(ring.blocks, Kernel::Making::kThreads, sizeof(typename Kernel::Making::Shared),
                    [&](EmulatedBlock &team) { Kernel::Making::run(team, job, ring); });
      emulateKernel(ring.blocks, Kernel::Using::kThreads, sizeof(typename Kernel::Using::Shared),
                    [&](EmulatedBlock &team) { Kernel::Using::run(team, job, ring, laidOut); });
    }));
    EXPECT_EQ(used, std::vector(steps, job.count));
  }

  TfheParameters set;
  std::unique_ptr<Engine> host;
  std::vector<Point> roots;
};

std::unique_ptr<Engine> openEngine(const std::string &device, const TfheParameters &set) {
  if (device == "cuda")
    return openCudaEngine(set);
  if (device == "emulated")
    return std::make_unique<EmulatedEngine>(set);
  if (device == "cpu")
    return openCpuEngine(set);
  for (const CpuKernels *kernels : supportedCpuKernels())
    if (device == kernels->name)
      return openCpuEngine(set, *kernels, 3);
  throw Error(Status::Resource, "this processor has no " + device);
}

} // namespace

std::vector<const TfheParameters *> allTfheParameters() {
  std::vector<const TfheParameters *> sets{&benchmarkTfheParameters()};
  for (const TfheParameters &set : tfheParameterSets())
    sets.push_back(&set);
  return sets;
}

TfheParameters withSteps(TfheParameters set, uint32_t steps) {
  set.lweDimension = steps;
  return set;
}

SecretRandom fixedRandom() { return SecretRandom::fixed({{2, 7, 1, 8, 2, 8, 1, 8}}); }

std::string OnTfheEngines::name(const ::testing::TestParamInfo<DeviceAndSet> &info) {
  std::string device = std::get<0>(info.param);
  std::erase(device, '-');
  return device + "_m" + std::to_string(std::get<1>(info.param)->ring());
}

void OnTfheEngines::SetUp() {
  try {
    engine = openEngine(device, set);
  } catch (const Error &reason) {
    if (device == "cuda" && std::getenv("RINGSMITH_REQUIRE_GPU") != nullptr)
      FAIL() << reason.what();
    GTEST_SKIP() << reason.what();
  }
}

void OnTfheEngines::inEachShape(const std::function<void()> &body) const {
  if (engine->shapes().empty())
    body();
  for (const LaunchShape &shape : engine->shapes()) {
    SCOPED_TRACE(std::to_string(shape.together) + " together");
    engine->forceShape(shape.together);
    body();
  }
}

std::vector<uint32_t> OnTfheEngines::download(const uint32_t *from, size_t words) const {
  std::vector<uint32_t> values(words);
  engine->copyBytes(from, values.data(), words * sizeof(uint32_t));
  return values;
}

} // namespace ringsmith::testing
