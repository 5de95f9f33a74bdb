// Include this between RINGSMITH_BEGIN_TARGET and RINGSMITH_END_TARGET, and after Kernels.h.
#pragma once

#include "runtime/cpu/VectorConversion.h"
#include "runtime/cpu/VectorNtt.h"

namespace ringsmith::cpu {

template <typename Isa>
void sumProducts(Modulus prime, const ProductSum &sum, Word *to, size_t words) {
  using L = Lanes<Isa>;
  const auto [terms, carry, carryFactor] = sum;
  for (size_t i = 0; i < words; i += L::kCount) {
    typename L::Sum total{};
    if (carryFactor != 0)
      L::addScaled(total, L::load(carry + i), L::broadcast(carryFactor));
    for (const ProductTerm &term : terms)
      L::addProduct(total, L::load(term.lhs + i), L::load(term.rhs + i));
    L::store(to + i,
             L::montgomeryReduce(total, L::broadcast(prime.value), L::broadcast(prime.inverse)));
  }
}

/// Leaves vectorizing an element-wise operation to the compiler.
template <typename Isa>
struct RowRunner {
  size_t row;
  ColumnRange columns;

  template <typename Body>
  [[gnu::flatten]] void operator()(const OverGrid<Body> &grid) const {
    const Body body = grid.body; // A local copy cannot alias what the loop writes.
    for (size_t column = columns.begin; column < columns.end; ++column)
      body(row, column);
  }

  static void run(const ElementOp &op, size_t row, ColumnRange columns) {
    std::visit(RowRunner{row, columns}, op);
  }
};

template <typename Isa>
constexpr Kernels makeKernels(const char *name, unsigned generatedVariant) {
  return {name,
          generatedVariant,
          VectorNtt<Isa>::forward,
          VectorNtt<Isa>::inverse,
          VectorConversion<Isa>::convert,
          sumProducts<Isa>,
          RowRunner<Isa>::run};
}

} // namespace ringsmith::cpu
