#include "runtime/device/cuda/GpuDevice.h"
#include "runtime/schemes/gentry_halevi/bigint/cuda/GridLaunch.h"

namespace ringsmith::bigint {
namespace {

class GpuProcessor final : public gpu::GpuDevice<Processor> {
public:
  void runKernel(const char *kind, const Kernel &kernel, Grid grid) override {
    launchOnGrid(queue(kind).stream, kernel, grid);
  }
};

} // namespace

std::unique_ptr<Processor> openGpu() { return std::make_unique<GpuProcessor>(); }

} // namespace ringsmith::bigint
