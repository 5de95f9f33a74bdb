// The CPU's inner loops. They are written once, and compiled for each instruction set.
#pragma once

#include "runtime/device/Grid.h"
#include "runtime/device/cpu/Target.h"
#include "runtime/ring/Barrett.h"
#include "runtime/ring/Conversion.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>
#include <utility>

namespace ringsmith::cpu {

/// `makeTwiddles` with its two fields apart, so that a vector loads several of one.
struct TwiddleTable {
  std::vector<Word> values;
  std::vector<Word> scaled;
};

struct NttTables {
  Modulus prime;
  size_t size;
  bool isNegacyclic;
  TwiddleTable forward;
  TwiddleTable inverse;
  const Barrett *barrett = nullptr; ///< Only on a composite ring.
};

/// One axis of a decomposition ring's transform. Its matrices are padded to `size` rows, and split
/// in halves down to `leaf` rows.
struct AxisTable {
  /// So many products of words below a prime fit a sum of two words.
  static constexpr size_t kMaxLeaf = 16;
  static constexpr size_t kMaxSize = 256;

  size_t periods;
  size_t size;
  size_t leaf;
  std::vector<Word> leaves; ///< `periods::Hankel`s, one after another.
};

struct PeriodTables {
  Modulus prime;
  AxisTable longAxis;
  AxisTable shortAxis;
};

/// One limb of a key switch, for a few of its digits. Word by word in NTT form, sum k is
/// (carry * carryFactor + the sum of each digit times its key[k]) / 2^32.
struct KeyProduct {
  /// With the carry, this many products stay below q * 2^32.
  static constexpr size_t kMaxDigits = 3;
  struct Digit {
    const Word *coefficients; ///< Null if `values` holds the digit already.
    Word *values;
    std::array<const Word *, 2> key;
  };
  struct Sum {
    const Word *carry; ///< May be `work`.
    Word carryFactor;
    Word *work;   ///< Has one word more than the transform.
    Word *result; ///< In coefficient form. If null, the sum stays in `work`, in product form.
  };
  std::span<const Digit> digits;
  std::array<Sum, 2> sums;
};

/// The team of Barrett.h. It is compiled for no instruction set, so that each can inline it.
struct OneThread {
  /// One vector. Wider running sums are faster, but save less than their further passes cost.
  static constexpr size_t kWidth = 16;

  template <typename Body>
  static void forEach(size_t count, const Body body) {
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (size_t i = 0; i < count; ++i)
      body(i);
  }
  static void sync() {}
};

/// `Kernels::convert` takes a multiple of this many columns.
inline constexpr size_t kConversionTile = 256;

/// Every word that these take or give is in [0, q).
struct Kernels {
  const char *name;
  InstructionSet instructions;

  /// One limb, from coefficient form to NTT form.
  void (*forward)(const NttTables &tables, const Word *from, Word *to);
  /// One limb: the unscaled inverse NTT, reduced modulo Phi_m, times `scale`. `work` has one word
  /// more than the transform, and may be `from`.
  void (*inverse)(const NttTables &tables, size_t m, ShoupFactor scale, const Word *from,
                  Word *work, Word *to);
  /// One limb of `Backend::reduce`.
  void (*reduce)(const Barrett &plan, Word q, Word *from, Word *to);
  void (*convert)(const Conversion &conversion, const Word *from, Word *to, size_t limbWords,
                  ColumnRange columns);
  void (*multiplyByKey)(const NttTables &tables, size_t m, const KeyProduct &product);
  /// One limb of a decomposition ring, in the direction of `tables`. `to` may be `from`.
  void (*transformPeriods)(const PeriodTables &tables, const Word *from, Word *to);
  /// The sums of `product` from its digits' values, in so many words.
  void (*sumKeyProducts)(Modulus prime, size_t words, const KeyProduct &product);
  /// `kConversionTile` words of the sum of tile i times weights[i] / 2^32. Tiles follow each other.
  void (*sumTiles)(Modulus prime, std::span<const Word> weights, const Word *tiles, Word *to);
};

extern const Kernels kPortableKernels;
extern const Kernels kAvx2Kernels;
extern const Kernels kAvx512Kernels;

/// The kernels that this processor can run, the fastest last.
std::vector<const Kernels *> supportedKernels();

} // namespace ringsmith::cpu
