#pragma once

#include "runtime/ring/cpu/Kernels.h"

namespace ringsmith::cpu {

/// Modular.h on vectors. `Isa` gives the types `Vector` (words) and `Wide` (the same bits as 64-bit
/// lanes), and `mulEven`, the full products of the even words.
template <typename Isa>
struct Lanes {
  using Vector = typename Isa::Vector;
  using Wide = typename Isa::Wide;
  static constexpr size_t kCount = sizeof(Vector) / sizeof(Word);
  using Indices = std::make_index_sequence<kCount>;

  /// A Shoup factor for each lane. `scaledOdd` has the odd words of `scaled` in even places.
  struct Factor {
    Vector value;
    Vector scaled;
    Vector scaledOdd;
  };

  /// A 64-bit sum for each lane.
  struct Sum {
    Wide even;
    Wide odd;
  };

  static Vector load(const Word *from) {
    Vector x;
    std::memcpy(&x, from, sizeof x);
    return x;
  }
  static void store(Word *to, Vector x) { std::memcpy(to, &x, sizeof x); }
  static Vector broadcast(Word x) { return Vector{} + x; }
  static Factor broadcast(ShoupFactor w) {
    return {broadcast(w.value), broadcast(w.scaled), broadcast(w.scaled)};
  }
  static Vector narrow(Wide x) { return reinterpret_cast<Vector>(x); }
  static Wide widen(Vector x) { return reinterpret_cast<Wide>(x); }

  template <size_t... I>
  static Vector oddWords(Vector x, std::index_sequence<I...>) {
    return __builtin_shufflevector(x, x, (I | 1)...);
  }
  static Vector oddWords(Vector x) { return oddWords(x, Indices{}); }

  template <size_t... I>
  static Vector highWords(Sum x, std::index_sequence<I...>) {
    // Only AVX-512 has a permutation of two vectors. For the others, this is a shuffle and a blend.
    if constexpr (kCount == 16)
      return __builtin_shufflevector(narrow(x.even), narrow(x.odd), ((I | 1) + I % 2 * kCount)...);
    else
      return __builtin_shufflevector(oddWords(narrow(x.even)), narrow(x.odd),
                                     (I + I % 2 * kCount)...);
  }
  static Vector highWords(Sum x) { return highWords(x, Indices{}); }

  /// The first `Period` words, over and over.
  template <size_t Period, size_t... I>
  static Vector repeat(Vector x, std::index_sequence<I...>) {
    return __builtin_shufflevector(x, x, (I % Period)...);
  }

  /// (a, b) becomes a0 b0 a1 b1 ...; `unzip` undoes it.
  template <size_t... I>
  static void zip(Vector &a, Vector &b, std::index_sequence<I...>) {
    const Vector low = __builtin_shufflevector(a, b, (I / 2 + I % 2 * kCount)...);
    b = __builtin_shufflevector(a, b, (I / 2 + I % 2 * kCount + kCount / 2)...);
    a = low;
  }
  template <size_t... I>
  static void unzip(Vector &a, Vector &b, std::index_sequence<I...>) {
    const Vector even = __builtin_shufflevector(a, b, (2 * I)...);
    b = __builtin_shufflevector(a, b, (2 * I + 1)...);
    a = even;
  }

  static Vector reduceOnce(Vector x, Vector bound) {
    const Vector less = x - bound;
    return less < x ? less : x;
  }

  static Vector mulModLazy(Vector x, const Factor &w, Vector q) {
    const Sum quotient{Isa::mulEven(x, w.scaled), Isa::mulEven(oddWords(x), w.scaledOdd)};
    return x * w.value - highWords(quotient) * q;
  }

  /// `factor` is the same in every lane.
  static void addScaled(Sum &sum, Vector x, Vector factor) {
    sum.even += Isa::mulEven(x, factor);
    sum.odd += Isa::mulEven(oddWords(x), factor);
  }

  static void addProduct(Sum &sum, Vector x, Vector y) {
    sum.even += Isa::mulEven(x, y);
    sum.odd += Isa::mulEven(oddWords(x), oddWords(y));
  }

  static void reduceHigh(Sum &sum, Vector q) {
    const Vector bound = narrow(widen(q) << 32);
    sum = {widen(reduceOnce(narrow(sum.even), bound)), widen(reduceOnce(narrow(sum.odd), bound))};
  }

  static Vector montgomeryReduce(Sum x, Vector q, Vector inverse) {
    x.even -= Isa::mulEven(narrow(Isa::mulEven(narrow(x.even), inverse)), q);
    x.odd -= Isa::mulEven(narrow(Isa::mulEven(narrow(x.odd), inverse)), q);
    return reduceOnce(highWords(x) + q, q);
  }
};

} // namespace ringsmith::cpu
