#pragma once

#include "runtime/ring/cpu/Lanes.h"
#include "runtime/ring/periods/SixBlocks.h"

namespace ringsmith::cpu {

/// A decomposition ring's transform. Each lane of a vector is a line of its own along the axis, so
/// Karatsuba's method needs no shuffle.
template <typename Isa>
class VectorPeriods {
  using L = Lanes<Isa>;
  using Vector = typename L::Vector;
  using Sum = typename L::Sum;

public:
  static void transform(const PeriodTables &tables, const Word *from, Word *to) {
    VectorPeriods work(tables.prime);
    const size_t length = tables.longAxis.periods;
    const size_t rows = tables.shortAxis.periods;
    for (size_t column = 0; column < length; column += L::kCount)
      work.alongColumns(tables.shortAxis, length, std::min(L::kCount, length - column),
                        from + column, to + column);
    for (size_t row = 0; row < rows; row += L::kCount)
      work.alongRows(tables.longAxis, std::min(L::kCount, rows - row), to + row * length);
  }

  static void sumKeyProducts(Modulus prime, size_t words, const KeyProduct &product) {
    const Vector q = L::broadcast(prime.value);
    const Vector inverse = L::broadcast(prime.inverse);
    for (size_t i = 0; i < words; i += L::kCount)
      for (size_t k = 0; k < 2; ++k) {
        const KeyProduct::Sum &place = product.sums[k];
        Sum sum{};
        L::addScaled(sum, L::load(place.carry + i), L::broadcast(place.carryFactor));
        for (const KeyProduct::Digit &digit : product.digits)
          L::addProduct(sum, L::load(digit.values + i), L::load(digit.key[k] + i));
        L::store(place.work + i, L::montgomeryReduce(sum, q, inverse));
      }
  }

private:
  static constexpr size_t kMaxBlock = 112;

  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): each pass fills what it reads.
  explicit VectorPeriods(Modulus prime)
      : q(L::broadcast(prime.value)), inverse(L::broadcast(prime.inverse)) {}

  struct Reduce {
    Vector q;
    Vector operator()(Vector x) const { return L::reduceOnce(x, q); }
  };

  // NOLINTBEGIN(modernize-avoid-c-arrays): std::array is compiled for another target.
  void multiplyLeaf(const Word *matrix, size_t size, const Vector *x, Vector *y) const {
    for (size_t i = 0; i < size; i += 2) {
      Sum sums[2] = {};
#pragma GCC unroll 2
      for (size_t j = 0; j < size; ++j) {
        L::addScaled(sums[0], x[j], L::broadcast(matrix[i + j]));
        L::addScaled(sums[1], x[j], L::broadcast(matrix[i + j + 1]));
      }
#pragma GCC unroll 2
      for (size_t k = 0; k < 2; ++k) {
        L::reduceHigh(sums[k], q + q);
        L::reduceHigh(sums[k], q);
        y[i + k] = L::montgomeryReduce(sums[k], q, inverse);
      }
    }
  }

  /// Returns the leaves that follow those of this matrix. `room` has twice `size` vectors.
  const Word *multiply(const Word *leaves, size_t leaf, size_t size, const Vector *x, Vector *y,
                       Vector *room) const {
    if (size == leaf) {
      multiplyLeaf(leaves, size, x, y);
      return leaves + 2 * size;
    }
    const size_t half = size / 2;
    Vector *shared = room + half;
    for (size_t i = 0; i < half; ++i)
      room[i] = L::reduceOnce(x[i] + x[half + i], q);
    leaves = multiply(leaves, leaf, half, room, shared, room + size);
    for (const size_t first : {size_t{0}, half}) {
      leaves = multiply(leaves, leaf, half, x + first, y + first, room + size);
      for (size_t i = 0; i < half; ++i)
        y[first + i] = L::reduceOnce(y[first + i] + shared[i], q);
    }
    return leaves;
  }

  void alongColumns(const AxisTable &axis, size_t stride, size_t lanes, const Word *from,
                    Word *to) {
    const bool isWhole = lanes == L::kCount;
    for (size_t i = 0; i < axis.size; ++i)
      if (i < axis.periods && isWhole) {
        operands[i] = L::load(from + i * stride);
      } else {
        operands[i] = Vector{};
        if (i < axis.periods)
          std::memcpy(&operands[i], from + i * stride, lanes * sizeof(Word));
      }
    multiply(axis.leaves.data(), axis.leaf, axis.size, operands, products, scratch);
    for (size_t i = 0; i < axis.periods; ++i)
      if (isWhole)
        L::store(to + i * stride, products[i]);
      else
        std::memcpy(to + i * stride, &products[i], lanes * sizeof(Word));
  }

  void alongRows(const AxisTable &axis, size_t lanes, Word *rows) {
    using namespace periods;
    const size_t block = axis.periods / kBlocks;
    const Reduce reduce{q};
    // The products' place holds the rows, transposed, until there are products.
    Word *transposed = reinterpret_cast<Word *>(products);
    for (size_t lane = 0; lane < L::kCount; ++lane)
      for (size_t i = 0; i < axis.periods; ++i)
        transposed[i * L::kCount + lane] = lane < lanes ? rows[lane * axis.periods + i] : 0;
    for (size_t i = 0; i < axis.size; ++i) {
      Vector x[kBlocks] = {};
      for (size_t k = 0; i < block && k < kBlocks; ++k)
        x[k] = products[k * block + i];
      Vector split[kBlockProducts];
      splitBlocks(x, split, q, reduce);
      for (size_t k = 0; k < kBlockProducts; ++k)
        operands[k * axis.size + i] = reduce(split[k]);
    }

    const Word *leaves = axis.leaves.data();
    for (size_t k = 0; k < kBlockProducts; ++k)
      leaves = multiply(leaves, axis.leaf, axis.size, operands + k * axis.size,
                        products + k * axis.size, scratch);

    for (size_t i = 0; i < block; ++i) {
      Vector split[kBlockProducts];
      for (size_t k = 0; k < kBlockProducts; ++k)
        split[k] = products[k * axis.size + i];
      Vector y[kBlocks];
      joinBlocks(split, y, q, reduce);
      for (size_t k = 0; k < kBlocks; ++k)
        operands[k * block + i] = y[k];
    }
    transposed = reinterpret_cast<Word *>(operands);
    for (size_t lane = 0; lane < lanes; ++lane)
      for (size_t i = 0; i < axis.periods; ++i)
        rows[lane * axis.periods + i] = transposed[i * L::kCount + lane];
  }

  Vector q;
  Vector inverse;
  Vector operands[periods::kBlockProducts * kMaxBlock];
  Vector products[periods::kBlockProducts * kMaxBlock];
  Vector scratch[2 * AxisTable::kMaxSize];
  // NOLINTEND(modernize-avoid-c-arrays)
};

} // namespace ringsmith::cpu
