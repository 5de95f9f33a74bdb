#pragma once

#include "runtime/common/support/HostMemory.h"
#include "runtime/common/support/Stopwatch.h"
#include "runtime/device/cpu/Heap.h"
#include "runtime/device/cpu/Memory.h"
#include "runtime/device/cpu/ThreadPool.h"

#include <algorithm>

namespace ringsmith::cpu {

/// The part of `Interface` that is a `Device`, on a pool of threads.
template <typename Interface>
class CpuDevice : public Interface {
public:
  /// `code` names the kernels in the description, if there is a choice.
  explicit CpuDevice(unsigned threads = usableProcessors(), std::string code = "",
                     InstructionSet instructions = InstructionSet::Portable)
      : pool(threads), code(std::move(code)), instructions(instructions) {
    faultInHeap(pool);
  }

  [[nodiscard]] std::string description() const override {
    return "CPU (" + (code.empty() ? "" : code + ", ") + std::to_string(pool.threads()) +
           (pool.threads() == 1 ? " thread)" : " threads)");
  }
  [[nodiscard]] size_t availableBytes() const final { return availableHostBytes(); }
  [[nodiscard]] size_t peakBytes() const final { return memory.peakBytes(); }

  Buffer allocate(size_t words) override { return memory.allocate(words); }
  Buffer allocateHost(size_t words) final { return Memory::allocateUncounted(words); }
  void copy(const Word *from, Word *to, size_t words) final {
    forEachRange("copy", 1, words, 16 * kTaskColumns, [&](size_t, ColumnRange range) {
      std::copy(from + range.begin, from + range.end, to + range.begin);
    });
  }
  void copyBytes(const void *from, void *to, size_t bytes) final {
    std::copy_n(static_cast<const std::byte *>(from), bytes, static_cast<std::byte *>(to));
  }
  void zero(Word *to, size_t words) final {
    constexpr size_t kStep = 16 * kTaskColumns;
    pool.forEach(divideUp(words, kStep), [&](size_t task, unsigned) {
      std::fill_n(to + task * kStep, std::min(kStep, words - task * kStep), 0);
    });
  }
  void synchronize() final {}

  void run(const GridLaunch &launch) final {
    forEachRange("element-wise", launch.rows, launch.columns, kTaskColumns,
                 [&](size_t row, ColumnRange range) {
                   launch.runOnCpu(instructions, launch.body, row, range);
                 });
  }

  Profile profile(const std::function<void()> &calls) final {
    seconds.clear();
    calls();
    return {seconds.begin(), seconds.end()};
  }

protected:
  /// Columns of one task: enough to dwarf the cost of handing it out.
  static constexpr size_t kTaskColumns = 4096;

  static constexpr size_t divideUp(size_t count, size_t step) { return (count + step - 1) / step; }

  /// A profile counts `work` under `kind`.
  template <typename Work>
  void timed(std::string_view kind, const Work &work) {
    const Stopwatch watch;
    work();
    seconds[kind] += watch.seconds();
  }

  void forEach(std::string_view kind, size_t tasks, const ThreadPool::Body &body) {
    timed(kind, [&] { pool.forEach(tasks, body); });
  }

  template <typename Body>
  void forEachRange(std::string_view kind, size_t rows, size_t columns, size_t step,
                    const Body &body) {
    const size_t parts = divideUp(columns, step);
    forEach(kind, rows * parts, [&](size_t task, unsigned) {
      const size_t begin = task % parts * step;
      body(task / parts, ColumnRange{begin, std::min(begin + step, columns)});
    });
  }

  ThreadPool pool;
  Memory memory;

private:
  std::string code;
  InstructionSet instructions;
  std::map<std::string_view, double> seconds;
};

} // namespace ringsmith::cpu
