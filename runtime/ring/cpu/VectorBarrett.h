#pragma once

#include "runtime/ring/cpu/Kernels.h"

namespace ringsmith::cpu {

/// Leaves vectorizing the loops of Barrett.h to the compiler.
template <typename Isa>
[[gnu::flatten, gnu::noinline]] void reduceLimb(const Barrett &plan, Word q, Word *from, Word *to) {
  reduceByBarrett<OneThread>(plan, q, from, to, to);
}

} // namespace ringsmith::cpu
