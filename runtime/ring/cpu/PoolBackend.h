#pragma once

#include "runtime/device/cpu/CpuDevice.h"
#include "runtime/ring/Backend.h"

namespace ringsmith::cpu {

/// What the CPU's back ends for both words share: generated kernels.
class PoolBackend : public CpuDevice<Backend> {
public:
  void loadKernels(const KernelModule &loaded) final {
    module = loaded;
    edited.clear();
  }
  void editTable(uint32_t first, std::span<const uint32_t> entries) final {
    if (edited.empty())
      edited.assign(module.program->table, module.program->table + module.program->table_size);
    std::ranges::copy(entries, &edited[first]);
  }
  std::function<void()> record(std::function<void()> calls) final { return calls; }

protected:
  PoolBackend(const Ring &ring, unsigned threads, std::string code,
              InstructionSet instructions = InstructionSet::Portable)
      : CpuDevice(threads, std::move(code), instructions), unit(ring.unitWords()) {}

  /// `Backend::launchKernel`, given the kernel's code and the `Modulus` of each limb.
  template <typename Code, typename ModulusOf>
  void runGenerated(Code code, const ModulusOf &modulusOf, const KernelInfo &info, Word *arena,
                    uint32_t firstEntry, uint32_t instances, uint32_t limbs) {
    const size_t words = info.limbUnits * unit;
    const uint32_t *table = edited.empty() ? module.program->table : edited.data();
    // Instances of one limb follow each other, since they often share operands.
    forEachRange("pointwise", size_t{instances} * limbs, words, 4 * kTaskColumns,
                 [&](size_t row, ColumnRange range) {
                   const Modulus q = modulusOf(row / instances);
                   code(arena + row / instances * words,
                        table + firstEntry + row % instances * info.arity, unit, q.value, q.inverse,
                        range.begin, range.end, row / instances);
                 });
  }

  size_t unit;
  KernelModule module{};
  std::vector<uint32_t> edited; ///< The module's table, once it has been edited.
};

} // namespace ringsmith::cpu
