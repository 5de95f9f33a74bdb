// Addition with carry lookahead, in a time that does not depend on the numbers.
//
// A thread adds a chunk of 8 columns, and notes whether the chunk generates a carry or would
// propagate one. The notes of 32 chunks make two masks, and adding the masks as integers moves a
// carry through the whole group at once.
#pragma once

#include "runtime/schemes/gentry_halevi/bigint/Views.h"

namespace ringsmith::bigint {

inline constexpr uint32_t kChunkWords = 8;
inline constexpr uint32_t kGroupChunks = 32;

/// Scratch, with an item for each sum.
struct Lookahead {
  Numbers notes;     ///< For each chunk: 1 if it generates, 2 if it propagates, else 0.
  Numbers generates; ///< These have a word for each group, and in it a bit for each chunk.
  Numbers propagates;
  Numbers carriesIn;
};

/// Chunk x of sum y, but for the carry from the chunk below. Each item has `variants` sums, which
/// differ in the item of `byVariant` that they add.
struct AddChunks {
  Spectra coefficients; ///< As `JoinResidues` leaves them, or none.
  Numbers first;
  Numbers second;
  Numbers byVariant;
  uint32_t variants;
  Numbers to;
  Numbers notes;

  /// Below 6 * 2^32.
  [[nodiscard]] RINGSMITH_HOST_DEVICE DoubleWord column(uint32_t item, uint32_t variant,
                                                        uint32_t index) const {
    DoubleWord sum = DoubleWord{first.read(item, index)} + second.read(item, index) +
                     byVariant.read(variant, index);
    RINGSMITH_BIGINT_UNROLL
    for (uint32_t part = 0; part < kPlanes; ++part)
      if (coefficients.data != nullptr && index >= part && index < to.words)
        sum += coefficients.plane(item, part)[index - part];
    return sum;
  }

  RINGSMITH_HOST_DEVICE void operator()(uint32_t x, uint32_t y) const {
    const uint32_t item = y / variants, variant = y % variants, start = x * kChunkWords;
    // Each column hands its own upper half on, which leaves a carry of one bit to ripple.
    DoubleWord below = x == 0 ? 0 : column(item, variant, start - 1);
    DoubleWord carry = 0;
    Word common = ~Word{0};
    Word words[kChunkWords];
    RINGSMITH_BIGINT_UNROLL
    for (uint32_t k = 0; k < kChunkWords; ++k) {
      const DoubleWord here = column(item, variant, start + k);
      const DoubleWord sum = static_cast<Word>(here) + (below >> kWordBits) + carry;
      words[k] = static_cast<Word>(sum);
      common &= words[k];
      carry = sum >> kWordBits;
      below = here;
    }
    RINGSMITH_BIGINT_UNROLL
    for (uint32_t k = 0; k < kChunkWords; ++k)
      if (start + k < to.words)
        to.at(y, start + k) = words[k];
    // A chunk that overflows is left with a small top word, so it does not also propagate.
    notes.at(y, x) = static_cast<Word>(carry | (DoubleWord{common} + 1) >> kWordBits << 1);
  }
};

/// The masks of group x.
struct GatherNotes {
  Lookahead scratch;

  RINGSMITH_HOST_DEVICE void operator()(uint32_t x, uint32_t y) const {
    Word generates = 0, propagates = 0;
    RINGSMITH_BIGINT_UNROLL
    for (uint32_t k = 0; k < kGroupChunks; ++k) {
      const Word note = scratch.notes.read(y, x * kGroupChunks + k);
      generates |= (note & 1) << k;
      propagates |= (note >> 1) << k;
    }
    scratch.generates.at(y, x) = generates;
    scratch.propagates.at(y, x) = propagates;
  }
};

/// The carries into the chunks of group x. Each thread passes over all the groups below its own,
/// which are 256 at most in a product of million-bit numbers.
struct FindCarries {
  Lookahead scratch;

  RINGSMITH_HOST_DEVICE void operator()(uint32_t x, uint32_t y) const {
    DoubleWord sum = 0;
    for (uint32_t group = 0; group <= x; ++group)
      sum = 2 * DoubleWord{scratch.generates.at(y, group)} + scratch.propagates.at(y, group) +
            (sum >> kWordBits);
    scratch.carriesIn.at(y, x) = static_cast<Word>(sum) ^ scratch.propagates.at(y, x);
  }
};

/// Adds its carry to chunk x.
struct ApplyCarries {
  Numbers carriesIn;
  Numbers to;

  RINGSMITH_HOST_DEVICE void operator()(uint32_t x, uint32_t y) const {
    Word words[kChunkWords];
    DoubleWord carry = carriesIn.at(y, x / kGroupChunks) >> x % kGroupChunks & 1;
    RINGSMITH_BIGINT_UNROLL
    for (uint32_t k = 0; k < kChunkWords; ++k) {
      carry += to.read(y, x * kChunkWords + k);
      words[k] = static_cast<Word>(carry);
      carry >>= kWordBits;
    }
    RINGSMITH_BIGINT_UNROLL
    for (uint32_t k = 0; k < kChunkWords; ++k)
      if (x * kChunkWords + k < to.words)
        to.at(y, x * kChunkWords + k) = words[k];
  }
};

inline constexpr uint32_t kCandidates = 3;

/// Word x of the last of r, r - d and r - 2d that is not negative in two's complement.
struct ChooseRemainder {
  Numbers candidates;
  Numbers to;

  RINGSMITH_HOST_DEVICE void operator()(uint32_t x, uint32_t y) const {
    Word word = candidates.read(y * kCandidates, x);
    RINGSMITH_BIGINT_UNROLL
    for (uint32_t k = 1; k < kCandidates; ++k) {
      const uint32_t item = y * kCandidates + k;
      const Word takes = (candidates.at(item, candidates.words - 1) >> (kWordBits - 1)) - 1;
      word ^= (word ^ candidates.read(item, x)) & takes;
    }
    to.at(y, x) = word;
  }
};

} // namespace ringsmith::bigint
