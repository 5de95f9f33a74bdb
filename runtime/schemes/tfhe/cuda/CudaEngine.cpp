#include "runtime/schemes/tfhe/cuda/CudaEngine.h"

#include "runtime/common/support/Notes.h"
#include "runtime/device/cuda/Check.h"
#include "runtime/device/cuda/GpuDevice.h"
#include "runtime/schemes/tfhe/SlowDoubles.h"
#include "runtime/schemes/tfhe/cuda/Launches.h"
#include "runtime/schemes/tfhe/cuda/Layouts.h"

namespace ringsmith::tfhe {
namespace {

class CudaEngine final : public gpu::GpuDevice<Engine> {
public:
  explicit CudaEngine(const TfheParameters &set) : set(set) {
    for (const LaunchShape &shape : launchShapes(set))
      if (prepareRotation(set, shape.together))
        usable.push_back(shape);
    if (usable.empty())
      throw Error(Status::Resource,
                  card.name() + " can run no blind rotation of the set " + std::string(set.name));
    const std::vector<Point> all = makeRoots(set.degree);
    roots = layOutRoots(all, card.keep<Point>(all));
    if (set.isMultiBit) {
      tangents = card.keep<double>(makeTangents(set.degree));
      counters = allocateArray<uint32_t>(size_t{2} * set.width()); // No short key is as long.
      bundles = allocateArray<Point>(size_t{kRingBundles} * ggswDoubles(set) / 2);
    }
    int ratio = 0;
    gpu::check(cudaDeviceGetAttribute(&ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio, 0),
               "report its rate of FP64");
    if (const std::optional<std::string> note = describeSlowDoubles(card.name(), ratio))
      printNote(*note);
  }

  [[nodiscard]] std::span<const LaunchShape> shapes() const override { return usable; }

  void orderSwitchRows(std::span<uint32_t> rows, uint32_t columns) const override {
    layOutSwitchRows(rows, columns);
  }
  void storeSpectra(std::span<const Point> spectra, double *to) override {
    copyBytes(layOutSpectra(spectra, set).data(), to, spectra.size_bytes());
  }

  void runWordOp(const char *kind, const WordOp &op, uint32_t items) override {
    launchWordOp(queue(kind).stream, op, items);
  }
  void switchKeys(const SwitchJob &job) override {
    launchKeySwitch(queue("key_switch").stream, job, card.queue().multiprocessors);
  }
  void rotate(const RotationJob &job) override {
    if (set.isMultiBit)
      return inWaves(job, set.degree, card.queue().multiprocessors,
                     [&](const RotationJob &wave) { rotateMultiBit(wave); });
    launchRotation(queue("blind_rotation").stream, set,
                   togetherFor(job.count, card.queue().multiprocessors), job, roots);
  }

private:
  void rotateMultiBit(const RotationJob &job) {
    const gpu::Queue &work = queue("blind_rotation");
    const uint32_t steps = job.keyBits / kGroupBits;
    gpu::check(cudaMemsetAsync(counters.get(), 0, 2 * sizeof(uint32_t) * steps, work.stream),
               "clear memory");
    launchMultiBitRotation(work.stream, set, job,
                           {bundles.get(), kRingSteps, counters.get(), counters.get() + steps,
                            tangents, work.multiprocessors},
                           roots);
  }

  TfheParameters set;
  std::vector<LaunchShape> usable;
  RotationRoots roots{};
  const double *tangents = nullptr; ///< These three are for a multi-bit set.
  DeviceArray<uint32_t> counters;
  DeviceArray<Point> bundles;
};

} // namespace

std::unique_ptr<Engine> openCudaEngine(const TfheParameters &set) {
  return std::make_unique<CudaEngine>(set);
}

} // namespace ringsmith::tfhe
