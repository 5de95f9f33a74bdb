// The CPU's code for grid kernels. Only the units that cmake/Layers.cmake generates include this.
#pragma once

#include "runtime/device/Grid.h"

namespace ringsmith {
namespace cpu {

/// `body` is a copy, which cannot alias what the loop writes. One whose inner loop would keep the
/// columns from being vectorized has a `runColumns` of its own.
template <typename Body>
[[gnu::flatten]] void runColumns(const Body body, size_t row, ColumnRange columns) {
  if constexpr (requires { body.runColumns(row, columns); })
    body.runColumns(row, columns);
  else
    for (size_t column = columns.begin; column < columns.end; ++column)
      body(row, column);
}

// The compiler has no vector products of 64-bit words.
#if defined(__x86_64__) && RINGSMITH_WORD_BITS != 64
template <typename Body>
[[gnu::flatten, gnu::target("avx2")]] void runWithAvx2(const Body &body, size_t row,
                                                       ColumnRange columns) {
  runColumns(body, row, columns);
}

template <typename Body>
[[gnu::flatten, gnu::target("avx512f")]] void runWithAvx512(const Body &body, size_t row,
                                                            ColumnRange columns) {
  runColumns(body, row, columns);
}

template <typename Body>
void runWith(InstructionSet set, const Body &body, size_t row, ColumnRange columns) {
  if (set == InstructionSet::Avx512)
    runWithAvx512(body, row, columns);
  else if (set == InstructionSet::Avx2)
    runWithAvx2(body, row, columns);
  else
    runColumns(body, row, columns);
}
#else
template <typename Body>
void runWith(InstructionSet /*set*/, const Body &body, size_t row, ColumnRange columns) {
  runColumns(body, row, columns);
}
#endif

} // namespace cpu

/// A body may have a `runOnCpu` of its own for a part of a row.
template <typename Body>
void GridCode<Body>::runOnCpu(InstructionSet set, const void *body, size_t row,
                              ColumnRange columns) {
  const Body &typed = *static_cast<const Body *>(body);
  if constexpr (requires { typed.runOnCpu(row, columns); })
    typed.runOnCpu(row, columns);
  else
    cpu::runWith(set, typed, row, columns);
}

} // namespace ringsmith

#define RINGSMITH_GRID_KERNEL(Body)                                                                \
  template void GridCode<Body>::runOnCpu(InstructionSet, const void *, size_t, ColumnRange);
