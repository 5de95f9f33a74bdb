#pragma once

#include "runtime/schemes/tfhe/Roots.h"

#include <array>
#include <bit>
#include <functional>
#include <stdexcept>

namespace ringsmith::testing {

class EmulatedGrid;

/// What `HardwareBlock` gives a thread of TFHE's kernels, on the CPU.
class EmulatedBlock {
public:
  EmulatedBlock(EmulatedGrid &grid, uint32_t block, uint32_t thread)
      : grid(grid), block(block), own(thread) {}

  [[nodiscard]] uint32_t index() const { return block; }
  [[nodiscard]] uint32_t thread() const { return own; }
  void *shared();
  void sync();
  void syncWarp();
  /// `mma.m16n8k32.row.col.s32.s8.u8.s32`, with the fragments of the PTX manual.
  void multiplyBytes(std::array<uint32_t, 4> &sums, const std::array<uint32_t, 4> &a,
                     const std::array<uint32_t, 2> &b);

  static void add(uint32_t *to, uint32_t word) { *to += word; }
  static tfhe::Point fetch(const tfhe::Point *from) { return *from; }

  /// These are `HardwareTeam`'s. Blocks run in turn, so a count must have been reached already.
  template <typename T>
  static void startCopy(const T *from, T *to) {
    *to = *from;
  }
  static void awaitCopies() {}
  static void store(tfhe::Point *to, tfhe::Point point) { *to = point; }
  static void publish(uint32_t *counter) { ++*counter; }
  static uint32_t peek(const uint32_t *counter) { return *counter; }
  static void await(const uint32_t *counter, uint32_t count, uint32_t /*seen*/) {
    if (*counter != count)
      throw std::logic_error("a team waits for a count that does not come");
  }
  static tfhe::Point fetchPublished(const tfhe::Point *from) { return *from; }

  static double plusTwoTo52(uint32_t x) {
    return std::bit_cast<double>(uint64_t{0x43300000} << 32 | x);
  }

private:
  EmulatedGrid &grid;
  uint32_t block;
  uint32_t own;
  uint32_t products = 0;
};

/// Runs a kernel with a stack for each thread. Each thread, and each warp, runs as far ahead of the
/// rest as the barriers allow, in rising order in even blocks and falling in odd ones, so a missing
/// barrier gives a wrong result. Shared memory starts as NaNs. Throws if the threads disagree about
/// a barrier, or write beyond their shared memory.
void emulateKernel(uint32_t blocks, uint32_t threads, size_t sharedBytes,
                   const std::function<void(EmulatedBlock &)> &kernel);

} // namespace ringsmith::testing
