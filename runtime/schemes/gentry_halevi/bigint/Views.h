// How batches of big integers, and their transforms, lie in a device's memory.
//
// Every kernel of this folder is a struct with `operator()(x, y)`, which a device calls once for
// each point of a grid, in any order. No call reads what another call of the same grid writes.
// The heaviest also have `lanes<N>(x, y)`, which does N points from x on, so that a CPU can use
// vectors. Their grids are multiples of `kMostLanes` wide.
#pragma once

#include "runtime/ring/Modular.h"

#include <array>
#include <cstddef>

// GCC vectorizes a loop over lanes only if it has not unrolled it first.
#if defined(__CUDA_ARCH__)
#define RINGSMITH_BIGINT_UNROLL _Pragma("unroll")
#define RINGSMITH_BIGINT_LANES _Pragma("unroll")
#elif defined(__CUDACC__) || defined(__clang__)
#define RINGSMITH_BIGINT_UNROLL
#define RINGSMITH_BIGINT_LANES
#else
#define RINGSMITH_BIGINT_UNROLL _Pragma("GCC unroll 16")
#define RINGSMITH_BIGINT_LANES _Pragma("GCC unroll 1") _Pragma("GCC ivdep")
#endif

namespace ringsmith::bigint {

static_assert(kWordBits == 32);

inline constexpr uint32_t kMostLanes = 16;

/// Unsigned integers, lowest word first. With a stride of 0, one number serves the whole batch.
struct Numbers {
  Word *data = nullptr;
  uint32_t words = 0;
  size_t stride = 0;

  /// 0 beyond the end.
  [[nodiscard]] RINGSMITH_HOST_DEVICE Word read(uint32_t item, size_t index) const {
    return index < words ? data[item * stride + index] : 0;
  }
  template <uint32_t Count>
  RINGSMITH_HOST_DEVICE void readSeveral(uint32_t item, size_t first, Word *to) const {
    if (Count > 1 && first + Count <= words) {
      RINGSMITH_BIGINT_LANES
      for (size_t k = 0; k < Count; ++k)
        to[k] = data[item * stride + first + k];
      return;
    }
    RINGSMITH_BIGINT_LANES
    for (size_t k = 0; k < Count; ++k)
      to[k] = read(item, first + k);
  }
  [[nodiscard]] RINGSMITH_HOST_DEVICE Word &at(uint32_t item, uint32_t index) const {
    return data[item * stride + index];
  }

  [[nodiscard]] Numbers from(uint32_t item) const { return {data + item * stride, words, stride}; }
  /// Divided by 2^(32 dropped).
  [[nodiscard]] Numbers above(uint32_t dropped) const {
    return {data + dropped, words - dropped, stride};
  }
  [[nodiscard]] Numbers shared() const { return {data, words, 0}; }
};

/// A number is a polynomial in 2^32. Its spectrum is that polynomial's cyclic transform modulo each
/// of these primes, one plane after another, in Montgomery's form and in bit-reversed order.
/// A coefficient of a sum of products must stay below their product, which exceeds 2^92.9.
/// They are below 2^31, which is enough for the operations of Modular.h that are not lazy.
inline constexpr uint32_t kPlanes = 3;
inline constexpr std::array<Word, kPlanes> kPrimes{127U << 24 | 1, 63U << 25 | 1, 249U << 23 | 1};
inline constexpr uint32_t kMostLogSize = 23;

struct Spectra {
  Word *data = nullptr; ///< Aligned to 16 bytes.
  uint32_t logSize = 0;
  size_t stride = 0;

  [[nodiscard]] RINGSMITH_HOST_DEVICE Word *plane(uint32_t item, uint32_t prime) const {
    return data + item * stride + (size_t{prime} << logSize);
  }

  [[nodiscard]] Spectra from(uint32_t item) const { return {plane(item, 0), logSize, stride}; }
  [[nodiscard]] Spectra shared() const { return {data, logSize, 0}; }
};

struct Field {
  Modulus prime;
  ShoupFactor one; ///< 2^32, which is 1 in Montgomery's form.
};
using Fields = std::array<Field, kPlanes>;

/// Four words that are aligned to 16 bytes, which a GPU moves with one instruction.
inline constexpr uint32_t kQuad = 4;

template <uint32_t Words>
RINGSMITH_HOST_DEVICE void loadQuads(const Word *from, Word *to) {
#ifdef __CUDA_ARCH__
  RINGSMITH_BIGINT_UNROLL
  for (uint32_t k = 0; k < Words; k += kQuad) {
    const uint4 quad = *reinterpret_cast<const uint4 *>(from + k);
    to[k] = quad.x, to[k + 1] = quad.y, to[k + 2] = quad.z, to[k + 3] = quad.w;
  }
#else
  __builtin_memcpy(to, from, Words * sizeof(Word));
#endif
}

template <uint32_t Words>
RINGSMITH_HOST_DEVICE void storeQuads(const Word *from, Word *to) {
#ifdef __CUDA_ARCH__
  RINGSMITH_BIGINT_UNROLL
  for (uint32_t k = 0; k < Words; k += kQuad)
    *reinterpret_cast<uint4 *>(to + k) = make_uint4(from[k], from[k + 1], from[k + 2], from[k + 3]);
#else
  __builtin_memcpy(to, from, Words * sizeof(Word));
#endif
}

} // namespace ringsmith::bigint
