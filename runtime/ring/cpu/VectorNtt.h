#pragma once

#include "runtime/ring/cpu/Lanes.h"
#include "runtime/ring/cpu/VectorBarrett.h"

namespace ringsmith::cpu {

/// One direction of the NTT for one prime, with the blocks and twiddles of `makeTwiddles`.
///
/// Butterflies are Harvey's ("Faster arithmetic for number-theoretic transforms", 2014): forward
/// values stay in [0, 4q), inverse ones in [0, 2q). Blocks of two vectors are finished in registers
/// by zipping the pair before each layer, and are stored in the order in which that leaves them.
template <typename Isa>
class VectorNtt {
  using L = Lanes<Isa>;
  using Vector = typename L::Vector;
  using Factor = typename L::Factor;
  using Indices = typename L::Indices;

public:
  /// A block of this many words stays in the first-level cache for all its layers.
  static constexpr size_t kLeafWords = 4096;

  /// Two runs of words that will be needed soon. A leaf fetches up to its own size of each, a
  /// little at a time, so that memory is busy while it computes.
  struct Upcoming {
    const Word *first;
    const Word *second;

    void fetchVector() {
      constexpr int kSecondLevel = 2;
      __builtin_prefetch(first, 0, kSecondLevel);
      __builtin_prefetch(second, 0, kSecondLevel);
      first += L::kCount;
      second += L::kCount;
    }
  };

  VectorNtt(Word prime, const TwiddleTable &table)
      : q(L::broadcast(prime)), twiceQ(L::broadcast(2 * prime)), values(table.values.data()),
        scaled(table.scaled.data()) {}

  /// A cyclic transform is two of half the size. Its own layer would only copy the input, whose
  /// upper half is zero; in the inverse, it needs no product, and `finish` does it.
  static size_t unitWords(const NttTables &tables) {
    return tables.isNegacyclic ? tables.size : tables.size / 2;
  }
  static size_t topBlock(const NttTables &tables, size_t at) {
    return tables.isNegacyclic || at != 0 ? 1 : 0;
  }

  static void forward(const NttTables &tables, const Word *from, Word *to) {
    const VectorNtt ntt(tables.prime.value, tables.forward);
    const size_t unit = unitWords(tables);
    for (size_t at = 0; at < tables.size; at += unit)
      ntt.forwardBlock(from, to + at, unit, topBlock(tables, at));
  }

  static void inverse(const NttTables &tables, size_t m, ShoupFactor scale, const Word *from,
                      Word *work, Word *to) {
    const VectorNtt ntt(tables.prime.value, tables.inverse);
    const size_t unit = unitWords(tables);
    for (size_t at = 0; at < tables.size; at += unit)
      ntt.inverseBlock(from + at, work + at, unit, topBlock(tables, at), from + tables.size);
    ntt.finish(tables, m, scale, work, to);
  }

  /// The two layers between a block and its quarters.
  template <bool Forward>
  void outerLayers(const Word *from, Word *to, size_t size, size_t block) const {
    Nothing nothing;
    radix4<Forward>(from, to, size, block, 1, nothing);
  }

  void forwardLeaf(const Word *from, Word *to, size_t size, size_t block, Upcoming upcoming) const {
    const size_t pairs = size / kPairWords;
    size_t count = 1;
    for (; 4 * count <= pairs; count *= 4, from = to)
      radix4<true>(from, to, size / count, block * count, count, upcoming);
    if (count < pairs)
      radix2<true>(to, block * count, count, upcoming);
    innerLayers<true>(to, to, block * pairs, pairs);
  }

  void inverseLeaf(const Word *from, Word *to, size_t size, size_t block, Upcoming upcoming) const {
    size_t count = size / kPairWords;
    innerLayers<false>(from, to, block * count, count);
    if (std::countr_zero(count) % 2 != 0) {
      count /= 2;
      radix2<false>(to, block * count, count, upcoming);
    }
    for (count /= 4; count != 0; count /= 4)
      radix4<false>(to, to, size / count, block * count, count, upcoming);
  }

  /// From the inverses of the top blocks to coefficients, times `scale`.
  void finish(const NttTables &tables, size_t m, ShoupFactor scale, Word *work, Word *to) const {
    if (tables.isNegacyclic)
      return multiply(work, to, tables.size, scale);
    const size_t half = tables.size / 2;
    if (tables.barrett != nullptr) {
      joinHalves(work, half, scale);
      return reduceLimb<Isa>(*tables.barrett, tables.prime.value, work, to);
    }
    work[tables.size] = work[half]; // Makes the coefficient after the last one 0.
    fold(work, half, m, scale, to);
    std::memset(to + m - 1, 0, (half - (m - 1)) * sizeof(Word));
  }

private:
  struct Nothing {
    void fetchVector() {}
  };

  static constexpr size_t kPairWords = 2 * L::kCount;
  /// Pairs that are finished side by side, to hide the latency of their products.
  static constexpr size_t kPairs = 4;
  struct Pair {
    Vector x;
    Vector y;
  };
  using Pairs = Pair[kPairs]; // NOLINT(modernize-avoid-c-arrays): std::array is another target's.

  /// The twiddles of `Count` blocks from `block` on, repeated across the lanes.
  template <size_t Count = 1>
  [[nodiscard]] Factor twiddles(size_t block) const {
    if constexpr (Count == 1) {
      return L::broadcast(ShoupFactor{values[block], scaled[block]});
    } else {
      const Vector quotients = L::template repeat<Count>(L::load(scaled + block), Indices{});
      return {L::template repeat<Count>(L::load(values + block), Indices{}), quotients,
              L::oddWords(quotients)};
    }
  }

  template <bool Forward>
  void butterfly(Vector &x, Vector &y, const Factor &w) const {
    if constexpr (Forward) {
      const Vector left = L::reduceOnce(x, twiceQ);
      const Vector right = L::mulModLazy(y, w, q);
      x = left + right;
      y = left - right + twiceQ;
    } else {
      const Vector difference = x - y + twiceQ;
      x = L::reduceOnce(x + y, twiceQ);
      y = L::mulModLazy(difference, w, q);
    }
  }

  /// One layer on `count` blocks of two pairs each.
  template <bool Forward>
  [[gnu::always_inline]] void radix2(Word *data, size_t firstBlock, size_t count,
                                     Upcoming &upcoming) const {
    const VectorNtt ntt = *this; // A local copy cannot alias the data, so it stays in registers.
    for (size_t block = firstBlock; block < firstBlock + count; ++block, data += 2 * kPairWords) {
      const Factor w = ntt.twiddles(block);
      upcoming.fetchVector();
      for (size_t i = 0; i < kPairWords; i += L::kCount) {
        Vector x = L::load(data + i);
        Vector y = L::load(data + i + kPairWords);
        ntt.butterfly<Forward>(x, y, w);
        L::store(data + i, x);
        L::store(data + i + kPairWords, y);
      }
    }
  }

  /// Two layers on `count` blocks of `size` words each.
  template <bool Forward, typename Fetcher>
  [[gnu::always_inline]] void radix4(const Word *from, Word *to, size_t size, size_t firstBlock,
                                     size_t count, Fetcher &upcoming) const {
    const VectorNtt ntt = *this;
    const size_t quarter = size / 4;
    for (size_t block = firstBlock; block < firstBlock + count; ++block, from += size, to += size) {
      const Factor outer = ntt.twiddles(block);
      const Factor low = ntt.twiddles(2 * block);
      const Factor high = ntt.twiddles(2 * block + 1);
      for (size_t i = 0; i < quarter; i += L::kCount) {
        upcoming.fetchVector();
        Vector a = L::load(from + i);
        Vector b = L::load(from + i + quarter);
        Vector c = L::load(from + i + 2 * quarter);
        Vector d = L::load(from + i + 3 * quarter);
        if constexpr (Forward) {
          ntt.butterfly<true>(a, c, outer);
          ntt.butterfly<true>(b, d, outer);
        }
        ntt.butterfly<Forward>(a, b, low);
        ntt.butterfly<Forward>(c, d, high);
        if constexpr (!Forward) {
          ntt.butterfly<false>(a, c, outer);
          ntt.butterfly<false>(b, d, outer);
        }
        L::store(to + i, a);
        L::store(to + i + quarter, b);
        L::store(to + i + 2 * quarter, c);
        L::store(to + i + 3 * quarter, d);
      }
    }
  }

  /// The layers in which each pair holds `Blocks` blocks or more.
  template <bool Forward, size_t Blocks>
  [[gnu::always_inline]] void pairLayers(Pairs &pairs, size_t firstPair) const {
    if constexpr (!Forward && Blocks < L::kCount)
      pairLayers<false, 2 * Blocks>(pairs, firstPair);
#pragma GCC unroll 4
    for (size_t k = 0; k < kPairs; ++k) {
      if constexpr (Forward && Blocks > 1)
        L::zip(pairs[k].x, pairs[k].y, Indices{});
      butterfly<Forward>(pairs[k].x, pairs[k].y, twiddles<Blocks>((firstPair + k) * Blocks));
      if constexpr (!Forward && Blocks > 1)
        L::unzip(pairs[k].x, pairs[k].y, Indices{});
    }
    if constexpr (Forward && Blocks < L::kCount)
      pairLayers<true, 2 * Blocks>(pairs, firstPair);
  }

  [[nodiscard]] Vector reduceFully(Vector x) const {
    return L::reduceOnce(L::reduceOnce(x, twiceQ), q);
  }

  template <bool Forward>
  void innerLayers(const Word *from, Word *to, size_t firstPair, size_t count) const {
    const VectorNtt ntt = *this;
    for (size_t pair = firstPair; pair < firstPair + count; pair += kPairs) {
      Pairs pairs;
#pragma GCC unroll 4
      for (size_t k = 0; k < kPairs; ++k, from += kPairWords)
        pairs[k] = {L::load(from), L::load(from + L::kCount)};
      ntt.pairLayers<Forward, 1>(pairs, pair);
#pragma GCC unroll 4
      for (size_t k = 0; k < kPairs; ++k, to += kPairWords) {
        L::store(to, Forward ? ntt.reduceFully(pairs[k].x) : pairs[k].x);
        L::store(to + L::kCount, Forward ? ntt.reduceFully(pairs[k].y) : pairs[k].y);
      }
    }
  }

  /// The twiddles of a block's last layer, which are half of all that it needs.
  [[nodiscard]] Upcoming lastTwiddles(size_t size, size_t block) const {
    return {values + block * size / 2, scaled + block * size / 2};
  }

  void forwardBlock(const Word *from, Word *to, size_t size, size_t block) const {
    if (size <= kLeafWords)
      return forwardLeaf(from, to, size, block, lastTwiddles(size, block));
    outerLayers<true>(from, to, size, block);
    for (size_t part = 0; part < 4; ++part)
      forwardBlock(to + part * size / 4, to + part * size / 4, size / 4, 4 * block + part);
  }

  /// `end` is that of the whole input.
  void inverseBlock(const Word *from, Word *to, size_t size, size_t block, const Word *end) const {
    if (size <= kLeafWords) {
      const size_t next = from + size < end ? size : 0;
      return inverseLeaf(from, to, size, block, {from + next, to + next});
    }
    for (size_t part = 0; part < 4; ++part)
      inverseBlock(from + part * size / 4, to + part * size / 4, size / 4, 4 * block + part, end);
    outerLayers<false>(to, to, size, block);
  }

  void multiply(const Word *from, Word *to, size_t count, ShoupFactor scale) const {
    const VectorNtt ntt = *this;
    const Factor factor = L::broadcast(scale);
    for (size_t i = 0; i < count; i += L::kCount)
      L::store(to + i, L::reduceOnce(L::mulModLazy(L::load(from + i), factor, ntt.q), ntt.q));
  }

  /// The last inverse layer, times `scale`. Words are in [0, 2q) before and after.
  void joinHalves(Word *halves, size_t half, ShoupFactor scale) const {
    const VectorNtt ntt = *this;
    const Factor factor = L::broadcast(scale);
    for (size_t i = 0; i < half; i += L::kCount) {
      const Vector x = L::load(halves + i);
      const Vector y = L::load(halves + half + i);
      L::store(halves + i, L::mulModLazy(x + y, factor, ntt.q));
      L::store(halves + half + i, L::mulModLazy(x - y + ntt.twiceQ, factor, ntt.q));
    }
  }

  /// The last inverse layer, for coefficient `i`: the sum of the halves, or past the middle their
  /// difference. The result is in [0, 4q).
  [[nodiscard]] Word coefficient(const Word *halves, size_t half, size_t i) const {
    return i < half ? halves[i] + halves[i + half] : halves[i - half] - halves[i] + twiceQ[0];
  }

  /// A vector of coefficients from `i` on, in [0, 2q).
  [[nodiscard, gnu::always_inline]] Vector coefficients(const Word *halves, size_t half,
                                                        size_t i) const {
    if (i + L::kCount <= half)
      return L::reduceOnce(L::load(halves + i) + L::load(halves + i + half), twiceQ);
    if (i >= half)
      return L::reduceOnce(L::load(halves + i - half) - L::load(halves + i) + twiceQ, twiceQ);
    Vector straddling{};
    for (size_t lane = 0; lane < L::kCount; ++lane)
      straddling[lane] = coefficient(halves, half, i + lane);
    return L::reduceOnce(straddling, twiceQ);
  }

  /// X^m is 1, and X^(m-1) is minus the sum of the lower powers. `halves` are in [0, 2q).
  void fold(const Word *halves, size_t half, size_t m, ShoupFactor scale, Word *to) const {
    const VectorNtt ntt = *this;
    const Factor factor = L::broadcast(scale);
    const Vector minusTop =
        twiceQ - L::reduceOnce(L::broadcast(coefficient(halves, half, m - 1)), twiceQ);
    for (size_t i = 0; i < m - 1; i += L::kCount) {
      const Vector sum = L::reduceOnce(
          ntt.coefficients(halves, half, i) + ntt.coefficients(halves, half, i + m), ntt.twiceQ);
      L::store(to + i, L::reduceOnce(L::mulModLazy(sum + minusTop, factor, ntt.q), ntt.q));
    }
  }

  Vector q;
  Vector twiceQ;
  const Word *values;
  const Word *scaled;
};

} // namespace ringsmith::cpu
