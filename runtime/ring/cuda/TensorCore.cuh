#pragma once

#include "runtime/device/Word.h"

namespace ringsmith::gpu {

/// A warp adds the product of 16 x 32 and 32 x 8 bytes to 16 x 8 sums, which wrap. A word is four
/// bytes along the shared side. With g = lane / 4 and t = lane % 4, a lane has
///  - in `lhs`, word t of rows g and g + 8, and then word t + 4 of both;
///  - in `first` and `second`, words t and t + 4 of column g;
///  - the sums of columns 2t and 2t + 1 in row g, and then in row g + 8.
__device__ __forceinline__ void multiplyBytes(Word &sum0, Word &sum1, Word &sum2, Word &sum3,
                                              uint4 lhs, Word first, Word second) {
  asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
      "{%8, %9}, {%0, %1, %2, %3};"
      : "+r"(sum0), "+r"(sum1), "+r"(sum2), "+r"(sum3)
      : "r"(lhs.x), "r"(lhs.y), "r"(lhs.z), "r"(lhs.w), "r"(first), "r"(second));
}

} // namespace ringsmith::gpu
