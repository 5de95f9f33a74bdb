#include "runtime/schemes/tfhe/cpu/CpuEngine.h"

#include "runtime/device/cpu/CpuDevice.h"
#include "runtime/schemes/tfhe/cpu/Fourier.h"

namespace ringsmith::tfhe {
namespace {

/// A thread takes each part of a key through this many ciphertexts while it is in the cache.
constexpr uint32_t kMostTogether = 16;

class CpuEngine final : public cpu::CpuDevice<Engine> {
public:
  CpuEngine(const TfheParameters &set, const CpuKernels &kernels, unsigned threads)
      : CpuDevice(threads, kernels.name), set(set), fourier(set.degree, kernels),
        work(threads, Doubles((stepRows(set) + 2) * set.degree)) {}

  void storeSwitchRows(std::span<const uint32_t> rows, uint32_t, uint32_t *to) override {
    std::ranges::copy(rows, to);
  }

  void storeSpectra(std::span<const Point> spectra, double *to) override {
    for (size_t first = 0; first < spectra.size(); first += set.degree / 2)
      fourier.fromLeaves(&spectra[first], to + 2 * first);
  }

  void runWordOp(const char *kind, const WordOp &op, uint32_t items) override {
    std::visit([&](const auto &chosen) { runEach(kind, chosen, items); }, op);
  }

  void switchKeys(const SwitchJob &job) override {
    inGroups("key_switch", job.count, [&](size_t first, size_t end, unsigned) {
      SwitchJob part = job;
      part.digits += first * job.keyRows;
      part.to += first * job.toWords;
      part.count = end - first;
      fourier.kernels().switchKeys(part);
    });
  }

  void rotate(const RotationJob &job) override {
    inGroups("blind_rotation", job.count, [&](size_t first, size_t end, unsigned thread) {
      for (size_t step = 0; step < job.steps; ++step)
        for (size_t item = first; item < end; ++item)
          fourier.kernels().rotationStep(
              fourier.tables(),
              {set.rank + 1, set.bootstrap, job.key + step * stepDoubles(set),
               job.angles[item * (job.steps + 1) + step],
               job.accumulators + item * (set.width() + set.degree), work[thread].data()});
    });
  }

private:
  template <typename Op>
  void runEach(const char *kind, const Op &op, uint32_t items) {
    inGroups(kind, items, [&](size_t first, size_t end, unsigned) {
      const Op local = op; // Which no store can alias.
      for (size_t item = first; item < end; ++item)
        for (uint32_t column = 0; column < local.columns(); ++column)
          local(item, column);
    });
  }

  /// Cuts the items into groups of nearly one size, as many for each thread.
  void inGroups(const char *kind, size_t items,
                const std::function<void(size_t first, size_t end, unsigned thread)> &body) {
    const size_t round = size_t{pool.threads()} * kMostTogether;
    const size_t groups = std::min(items, (items + round - 1) / round * pool.threads());
    forEach(kind, groups, [&](size_t group, unsigned thread) {
      body(items * group / groups, items * (group + 1) / groups, thread);
    });
  }

  TfheParameters set;
  Fourier fourier;
  std::vector<Doubles> work;
};

} // namespace

std::unique_ptr<Engine> openCpuEngine(const TfheParameters &set, const CpuKernels &kernels,
                                      unsigned threads) {
  return std::make_unique<CpuEngine>(set, kernels, threads);
}

} // namespace ringsmith::tfhe
