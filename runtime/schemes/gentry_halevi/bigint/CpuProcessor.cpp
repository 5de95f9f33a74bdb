#include "runtime/device/cpu/CpuDevice.h"
#include "runtime/schemes/gentry_halevi/bigint/Processor.h"

#include <algorithm>

namespace ringsmith::bigint {
namespace {

constexpr uint32_t kTaskWidth = 256;
/// A smaller grid is done sooner than other threads wake.
constexpr size_t kLeastSharedPoints = 4096;

/// `body` is a copy, which no store of the kernel can alias.
template <typename Body>
[[gnu::flatten]] void runPortably(const Body body, uint32_t first, uint32_t end, uint32_t y) {
  for (uint32_t x = first; x < end; ++x)
    body(x, y);
}

#ifdef __x86_64__
template <typename Body>
[[gnu::flatten, gnu::target("avx2")]] void runWithAvx2(const Body body, uint32_t first,
                                                       uint32_t end, uint32_t y) {
  for (uint32_t x = first; x < end; x += kMostLanes)
    body.template lanes<kMostLanes>(x, y);
}
#endif

template <typename Body>
void runPoints(const Body &body, uint32_t first, uint32_t end, uint32_t y) {
#ifdef __x86_64__
  if constexpr (requires { body.template lanes<kMostLanes>(first, y); })
    if (__builtin_cpu_supports("avx2"))
      return runWithAvx2(body, first, end, y);
#endif
  runPortably(body, first, end, y);
}

class CpuProcessor final : public cpu::CpuDevice<Processor> {
public:
  void runKernel(const char *kind, const Kernel &kernel, Grid grid) override {
    const size_t across = (grid.width + kTaskWidth - 1) / kTaskWidth;
    const auto runTask = [&](size_t task, unsigned) {
      const uint32_t first = task / grid.height * kTaskWidth;
      const uint32_t end = std::min(grid.width, first + kTaskWidth);
      const uint32_t y = task % grid.height; // Items often read the same words.
      std::visit([&](const auto &body) { runPoints(body, first, end, y); }, kernel);
    };
    if (size_t{grid.width} * grid.height >= kLeastSharedPoints)
      return forEach(kind, across * grid.height, runTask);
    timed(kind, [&] {
      for (size_t task = 0; task < across * grid.height; ++task)
        runTask(task, 0);
    });
  }
};

} // namespace

std::unique_ptr<Processor> openCpu() { return std::make_unique<CpuProcessor>(); }

} // namespace ringsmith::bigint
