#pragma once

#include "runtime/ring/cpu/VectorNtt.h"

namespace ringsmith::cpu {

/// Takes the digits and sums of a `KeyProduct` through their transforms together, depth first. A
/// block is multiplied while it is in the cache, and the key arrives while butterflies are
/// computed.
template <typename Isa>
class VectorKeyProduct {
  using L = Lanes<Isa>;
  using Ntt = VectorNtt<Isa>;

public:
  static void multiply(const NttTables &tables, size_t m, const KeyProduct &product) {
    const VectorKeyProduct job(tables, product);
    const size_t unit = Ntt::unitWords(tables);
    for (size_t at = 0; at < tables.size; at += unit)
      job.multiplyBlock(at, unit, Ntt::topBlock(tables, at), true);
    for (const KeyProduct::Sum &sum : product.sums)
      if (sum.result != nullptr)
        job.inverse.finish(tables, m, makeShoupFactor(1, tables.prime.value), sum.work, sum.result);
  }

private:
  VectorKeyProduct(const NttTables &tables, const KeyProduct &product)
      : tables(tables), product(product), forward(tables.prime.value, tables.forward),
        inverse(tables.prime.value, tables.inverse) {}

  void multiplyBlock(size_t at, size_t size, size_t block, bool isTop) const {
    const bool isLeaf = size <= Ntt::kLeafWords;
    for (const KeyProduct::Digit &digit : product.digits) {
      if (digit.coefficients == nullptr)
        continue;
      const Word *from = isTop ? digit.coefficients : digit.values + at;
      if (isLeaf)
        forward.forwardLeaf(from, digit.values + at, size, block,
                            {digit.key[0] + at, digit.key[1] + at});
      else
        forward.template outerLayers<true>(from, digit.values + at, size, block);
    }
    if (isLeaf)
      sumProducts(at, size);
    else
      for (size_t part = 0; part < 4; ++part)
        multiplyBlock(at + part * size / 4, size / 4, 4 * block + part, false);
    for (const KeyProduct::Sum &sum : product.sums) {
      if (sum.result == nullptr)
        continue;
      const size_t next = (at + size) % tables.size;
      if (isLeaf)
        inverse.inverseLeaf(sum.work + at, sum.work + at, size, block,
                            {sum.carry + next, sum.work + next});
      else
        inverse.template outerLayers<false>(sum.work + at, sum.work + at, size, block);
    }
  }

  void sumProducts(size_t at, size_t size) const {
    const auto [digits, sums] = product; // A local copy cannot alias what the loop writes.
    const auto q = L::broadcast(tables.prime.value);
    const auto qInverse = L::broadcast(tables.prime.inverse);
    for (size_t i = at; i < at + size; i += L::kCount) {
      typename L::Sum first = scaledCarry(sums[0], i);
      typename L::Sum second = scaledCarry(sums[1], i);
      for (const KeyProduct::Digit &digit : digits) {
        const auto values = L::load(digit.values + i);
        L::addProduct(first, values, L::load(digit.key[0] + i));
        L::addProduct(second, values, L::load(digit.key[1] + i));
      }
      L::store(sums[0].work + i, L::montgomeryReduce(first, q, qInverse));
      L::store(sums[1].work + i, L::montgomeryReduce(second, q, qInverse));
    }
  }

  static typename L::Sum scaledCarry(const KeyProduct::Sum &sum, size_t i) {
    typename L::Sum total{};
    if (sum.carryFactor != 0)
      L::addScaled(total, L::load(sum.carry + i), L::broadcast(sum.carryFactor));
    return total;
  }

  const NttTables &tables;
  const KeyProduct &product;
  Ntt forward;
  Ntt inverse;
};

} // namespace ringsmith::cpu
