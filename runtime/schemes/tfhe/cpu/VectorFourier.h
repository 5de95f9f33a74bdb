// The transform of Roots.h on vectors, in the layout of `FourierTables`.
#pragma once

#include "runtime/schemes/tfhe/Butterflies.h"
#include "runtime/schemes/tfhe/cpu/Kernels.h"

namespace ringsmith::tfhe {

/// `Isa` has a `Vector` of doubles, and `kRadix`: how many pairs of them a pass keeps in registers.
template <typename Isa>
struct VectorFourier {
  using Vector = Isa::Vector;
  using Points = Complex<Vector>;
  static constexpr uint32_t kLanes = sizeof(Vector) / sizeof(double);
  using Square = std::array<Points, kLanes>;

  static void forward(const FourierTables &tables, const double *coefficients, double *spectrum) {
    const uint32_t half = tables.degree / 2;
    const uint32_t size = half / kLanes;
    auto *points = reinterpret_cast<Points *>(spectrum);
    for (uint32_t column = 0; column < size; column += kLanes) {
      Square x;
      for (uint32_t row = 0; row < kLanes; ++row) {
        const double *from = coefficients + row * size + column;
        x[row] = {*reinterpret_cast<const Vector *>(from),
                  *reinterpret_cast<const Vector *>(from + half)};
      }
      forwardLayers<kLanes>(x.data(), tables.topRoots);
      transpose(x);
      for (uint32_t i = 0; i < kLanes; ++i)
        points[column + i] = x[i];
    }
    subtree<true>(reinterpret_cast<const Points *>(tables.laneRoots), 1, points, size);
  }

  static void inverse(const FourierTables &tables, double *spectrum, double *coefficients) {
    const uint32_t half = tables.degree / 2;
    const uint32_t size = half / kLanes;
    auto *points = reinterpret_cast<Points *>(spectrum);
    subtree<false>(reinterpret_cast<const Points *>(tables.laneRoots), 1, points, size);
    for (uint32_t column = 0; column < size; column += kLanes) {
      Square x;
      for (uint32_t i = 0; i < kLanes; ++i)
        x[i] = points[column + i];
      transpose(x);
      inverseLayers<kLanes>(x.data(), tables.topRoots);
      for (uint32_t row = 0; row < kLanes; ++row) {
        double *to = coefficients + row * size + column;
        *reinterpret_cast<Vector *>(to) = x[row].re;
        *reinterpret_cast<Vector *>(to + half) = x[row].im;
      }
    }
  }

private:
  /// The lanes of `a` and `b` in turn, from lane `First` of each.
  template <uint32_t First, size_t... Lane>
  RINGSMITH_IN_REGISTERS static Points zip(const Points &a, const Points &b,
                                           std::index_sequence<Lane...>) {
    return {__builtin_shufflevector(a.re, b.re, (First + Lane / 2 + Lane % 2 * kLanes)...),
            __builtin_shufflevector(a.im, b.im, (First + Lane / 2 + Lane % 2 * kLanes)...)};
  }

  /// Each round rotates the bits of (vector, lane) by one.
  RINGSMITH_IN_REGISTERS static void transpose(Square &x) {
    constexpr std::make_index_sequence<kLanes> kEach;
    for (int round = 0; round < std::countr_zero(kLanes); ++round) {
      Square zipped;
      for (uint32_t i = 0; i < kLanes / 2; ++i) {
        zipped[2 * i] = zip<0>(x[i], x[i + kLanes / 2], kEach);
        zipped[2 * i + 1] = zip<kLanes / 2>(x[i], x[i + kLanes / 2], kEach);
      }
      for (uint32_t i = 0; i < kLanes; ++i)
        x[i] = zipped[i];
    }
  }

  /// The log2(Radix) layers from `node` down, on its `size` points.
  template <bool IsForward, uint32_t Radix>
  RINGSMITH_IN_REGISTERS static void pass(const Points *roots, uint32_t node, Points *points,
                                          uint32_t size) {
    std::array<Points, Radix / 2> slots;
    for (uint32_t slot = 0; slot < Radix / 2; ++slot)
      slots[slot] = roots[nodeInSlot(node, slot)];
    const uint32_t stride = size / Radix;
    for (uint32_t first = 0; first < stride; ++first) {
      std::array<Points, Radix> x;
      for (uint32_t i = 0; i < Radix; ++i)
        x[i] = points[first + i * stride];
      if constexpr (IsForward)
        forwardLayers<Radix>(x.data(), slots.data());
      else
        inverseLayers<Radix>(x.data(), slots.data());
      for (uint32_t i = 0; i < Radix; ++i)
        points[first + i * stride] = x[i];
    }
  }

  /// A narrow pass comes first, if the layers do not divide evenly.
  template <bool IsForward, uint32_t Radix = Isa::kRadix>
  static void subtree(const Points *roots, uint32_t node, Points *points, uint32_t size) {
    if constexpr (Radix > 2)
      if (std::countr_zero(size / Radix) % std::countr_zero(Isa::kRadix) != 0)
        return subtree<IsForward, Radix / 2>(roots, node, points, size);
    const uint32_t part = size / Radix;
    if constexpr (IsForward)
      pass<true, Radix>(roots, node, points, size);
    for (uint32_t child = 0; child < Radix; ++child)
      if (part == Isa::kRadix)
        pass<IsForward, Isa::kRadix>(roots, node * Radix + child, points + child * part, part);
      else
        subtree<IsForward>(roots, node * Radix + child, points + child * part, part);
    if constexpr (!IsForward)
      pass<false, Radix>(roots, node, points, size);
  }
};

} // namespace ringsmith::tfhe
