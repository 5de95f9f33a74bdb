// The part of CompactTwiddles.h that does not depend on the word.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace ringsmith {

inline constexpr uint32_t kLowTwiddles = 512;

/// The size, in `ShoupFactor`s, of the compact form of `count` twiddles: a multiple of 16 bytes.
constexpr size_t compactTwiddleEntries(size_t count) {
  return kLowTwiddles + std::max<size_t>(count / kLowTwiddles / 2, 2);
}

} // namespace ringsmith
