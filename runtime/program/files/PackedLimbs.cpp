#include "runtime/program/files/PackedLimbs.h"

#include <algorithm>
#include <cstring>

#if defined(__x86_64__) && RINGSMITH_WORD_BITS == 32
#define RINGSMITH_UNPACKS_WITH_AVX2
#include <immintrin.h>
#endif

namespace ringsmith {
namespace {

/// Holds a coefficient at any offset within a word.
using Window = DoubleWord;

/// The coefficients that have been unpacked, from the first on.
struct Unpacked {
  size_t count = 0;
  Word greatest = 0;
};

#ifdef RINGSMITH_UNPACKS_WITH_AVX2
/// Eight coefficients take `width` whole bytes, so every such group has the same shifts. It stops
/// where a load would pass the end.
[[gnu::target("avx2")]] Unpacked unpackGroups(std::span<const std::byte> packed, unsigned width,
                                              std::span<Word> limb) {
  constexpr size_t kGroup = 8;
  using Vector [[gnu::vector_size(32)]] = Word;
  const Vector firstBit = Vector{0, 1, 2, 3, 4, 5, 6, 7} * width;
  const auto lowWord = reinterpret_cast<__m256i>(firstBit / kWordBits);
  const auto highWord = reinterpret_cast<__m256i>(firstBit / kWordBits + 1);
  const Vector shift = firstBit % kWordBits;
  Vector greatest{};
  size_t count = 0;
  for (size_t at = 0; at + sizeof(Vector) <= packed.size() && count + kGroup <= limb.size();
       at += width, count += kGroup) {
    const __m256i bytes = _mm256_loadu_si256(reinterpret_cast<const __m256i *>(&packed[at]));
    const auto low = reinterpret_cast<Vector>(_mm256_permutevar8x32_epi32(bytes, lowWord));
    const auto high = reinterpret_cast<Vector>(_mm256_permutevar8x32_epi32(bytes, highWord));
    const Vector words = (low >> shift | high << 1 << (31 - shift)) & ((Word{1} << width) - 1);
    greatest = words > greatest ? words : greatest;
    std::memcpy(&limb[count], &words, sizeof words);
  }
  // An index that varies would keep the vector in memory throughout the loop.
  return {count, std::max({greatest[0], greatest[1], greatest[2], greatest[3], greatest[4],
                           greatest[5], greatest[6], greatest[7]})};
}
#endif

} // namespace

void packLimb(std::span<const Word> limb, unsigned width, std::byte *to) {
  Window pending = 0;
  unsigned pendingBits = 0; // Below `kWordBits` between coefficients.
  for (const Word word : limb) {
    pending |= Window{word} << pendingBits;
    pendingBits += width;
    std::memcpy(to, &pending, sizeof(Word));
    const unsigned done = pendingBits & kWordBits;
    to += done / 8;
    pending >>= done;
    pendingBits -= done;
  }
  std::memcpy(to, &pending, sizeof(Word));
}

Word unpackLimb(std::span<const std::byte> packed, unsigned width, std::span<Word> limb) {
  Unpacked done;
#ifdef RINGSMITH_UNPACKS_WITH_AVX2
  if (__builtin_cpu_supports("avx2"))
    done = unpackGroups(packed, width, limb);
#endif
  const Word mask = (Word{1} << width) - 1;
  size_t bit = done.count * width;
  for (Word &word : limb.subspan(done.count)) {
    Window window = 0;
    if (const size_t left = packed.size() - bit / 8; left >= sizeof(Window))
      std::memcpy(&window, &packed[bit / 8], sizeof(Window));
    else
      std::memcpy(&window, &packed[bit / 8], left);
    word = static_cast<Word>(window >> bit % 8) & mask;
    done.greatest = std::max(done.greatest, word);
    bit += width;
  }
  return done.greatest;
}

} // namespace ringsmith
