#include "runtime/schemes/tfhe/cpu/CpuEngine.h"

#include "runtime/device/cpu/CpuDevice.h"
#include "runtime/schemes/tfhe/Bundles.h"
#include "runtime/schemes/tfhe/cpu/Fourier.h"

namespace ringsmith::tfhe {
namespace {

/// A thread takes each part of a key through this many ciphertexts while it is in the cache.
constexpr uint32_t kMostTogether = 16;

class CpuEngine final : public cpu::CpuDevice<Engine> {
public:
  CpuEngine(const TfheParameters &set, const CpuKernels &kernels, unsigned threads)
      : CpuDevice(threads, kernels.name), set(set), fourier(set.degree, kernels),
        work(threads, Doubles((ggswRows(set) + 2) * set.degree)) {
    if (!set.isMultiBit)
      return;
    tangents = makeTangents(set.degree);
    for (uint32_t i = 0; i < set.degree / 2; ++i)
      exponents.push_back(leafExponent(leafAt(i), set.degree));
  }

  void orderSwitchRows(std::span<uint32_t>, uint32_t) const override {}

  void storeSpectra(std::span<const Point> spectra, double *to) override {
    if (set.isMultiBit)
      return storeGroups(spectra, to);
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
      for (size_t step = 0; step < job.keyBits / (set.isMultiBit ? kGroupBits : 1); ++step)
        for (size_t item = first; item < end; ++item)
          takeStep(job, step, item, work[thread].data());
    });
  }

private:
  /// The leaf in each lane of each pair of vectors of a spectrum.
  [[nodiscard]] uint32_t leafAt(uint32_t i) const {
    const uint32_t lanes = fourier.kernels().lanes;
    return i % lanes * (set.degree / 2 / lanes) + i / lanes;
  }

  /// In the order of `BundleStep`, which then reads a single stream.
  void storeGroups(std::span<const Point> spectra, double *to) const {
    const uint32_t lanes = fourier.kernels().lanes;
    const size_t points = set.degree / 2;
    const size_t polys = 4 * kPatterns;
    for (size_t spectrum = 0; spectrum < spectra.size() / points; ++spectrum) {
      double *pairs = to + spectrum / polys * polys * set.degree +
                      (spectrum % 4 * kPatterns + spectrum % polys / 4) * 2 * lanes;
      for (uint32_t i = 0; i < points; i += lanes, pairs += polys * 2 * lanes)
        for (uint32_t lane = 0; lane < lanes; ++lane) {
          const Point &point = spectra[spectrum * points + leafAt(i + lane)];
          pairs[lane] = point.re;
          pairs[lanes + lane] = point.im;
        }
    }
  }

  void takeStep(const RotationJob &job, size_t step, size_t item, double *scratch) const {
    const uint32_t *angles = job.angles + item * (job.keyBits + 1);
    uint32_t *accumulator = job.accumulators + item * (set.width() + set.degree);
    if (set.isMultiBit)
      fourier.kernels().bundleStep(fourier.tables(), {set.bootstrap.baseBits,
                                                      job.key + step * kPatterns * ggswDoubles(set),
                                                      angles + step * kGroupBits, tangents.data(),
                                                      exponents.data(), accumulator, scratch});
    else
      fourier.kernels().rotationStep(fourier.tables(), {set.rank + 1, set.bootstrap,
                                                        job.key + step * ggswDoubles(set),
                                                        angles[step], accumulator, scratch});
  }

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
  std::vector<double> tangents; ///< These two are for a multi-bit set.
  std::vector<uint32_t> exponents;
};

} // namespace

std::unique_ptr<Engine> openCpuEngine(const TfheParameters &set, const CpuKernels &kernels,
                                      unsigned threads) {
  return std::make_unique<CpuEngine>(set, kernels, threads);
}

} // namespace ringsmith::tfhe
