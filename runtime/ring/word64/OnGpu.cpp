#include "runtime/ring/cuda/CudaBackend.h"
#include "runtime/ring/cuda/StreamBackend.h"
#include "runtime/ring/word64/GpuKernels.h"
#include "runtime/ring/word64/WideBackend.h"

namespace ringsmith {
namespace wide {
namespace {

class Gpu : public gpu::StreamBackend, public Executor {
public:
  explicit Gpu(const Parameters &parameters)
      : chain(parameters.chain), unitWords(parameters.ring.unitWords()) {}

  void loadKernels(const KernelModule &module) override {
    std::vector<Modulus> moduli(chain.size());
    std::ranges::transform(chain, moduli.begin(), makeModulus);
    gpu::DeviceRing ring{}; // Generated kernels read no more of it than this.
    ring.primes = keep(moduli);
    ring.unitWords = unitWords;
    loadGenerated(ring, module);
  }

  void execute(const char *kind, const TransformPass &pass) override { launch(queue(kind), pass); }
  void execute(const char *kind, const GridJob &job) override { launch(queue(kind), job); }
  const void *keepBytes(std::span<const std::byte> table) override { return card.keep(table); }

private:
  std::vector<Prime> chain;
  uint32_t unitWords;
};

} // namespace
} // namespace wide

std::unique_ptr<Backend> openCudaBackend(const Parameters &parameters, bool compactTwiddles) {
  return std::make_unique<wide::WideBackend<wide::Gpu>>(parameters, compactTwiddles);
}

} // namespace ringsmith
