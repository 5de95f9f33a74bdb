// Kernels that are written once for the CPU and the GPU, as a body that works on one point of a
// grid. A layer lists its bodies under KERNELS in its CMakeLists.txt, which compiles them for both.
#pragma once

#include "runtime/common/support/HostDevice.h"

#include <cstddef>
#include <cstdint>

namespace ringsmith {

/// Part of one row of a grid or limb.
struct ColumnRange {
  size_t begin;
  size_t end;
};

enum class InstructionSet : uint8_t { Portable, Avx2, Avx512 };

/// Calls `body(row, column)` on a grid of fewer than 2^32 points, none of which reads what another
/// writes. A GPU takes a thread for each index; the CPU vectorizes along the rows.
template <typename Body>
struct OverGrid {
  uint32_t rows;
  uint32_t columns;
  Body body;

  [[nodiscard]] RINGSMITH_HOST_DEVICE size_t size() const { return size_t{rows} * columns; }
  RINGSMITH_HOST_DEVICE void operator()(size_t index) const {
    const auto point = static_cast<uint32_t>(index);
    body(point / columns, point % columns);
  }
};

/// An `OverGrid` of any body, which it does not own.
struct GridLaunch {
  uint32_t rows;
  uint32_t columns;
  const void *body;
  void (*runOnCpu)(InstructionSet set, const void *body, size_t row, ColumnRange columns);
  void (*launchOnGpu)(const GridLaunch &launch, void *stream);
};

/// The code of a body, from cpu/GridCode.h and cuda/GridCode.cuh.
template <typename Body>
struct GridCode {
  static void runOnCpu(InstructionSet set, const void *body, size_t row, ColumnRange columns);
  static void launchOnGpu(const GridLaunch &launch, void *stream);
};

template <typename Body>
GridLaunch overGrid(size_t rows, size_t columns, const Body &body) {
  return {static_cast<uint32_t>(rows), static_cast<uint32_t>(columns), &body,
          GridCode<Body>::runOnCpu, GridCode<Body>::launchOnGpu};
}

} // namespace ringsmith
