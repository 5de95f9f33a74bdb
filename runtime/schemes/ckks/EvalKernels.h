// The kernels of linear transforms and of bootstrapping. They see only ciphertexts, evaluation keys
// and public plaintexts.
//
// A launch works on several ciphertexts, its *items*, which each have a part of the scratch space.
// Rows go through the items before the limbs, so that those share a key's words in the cache.
#pragma once

#include "runtime/device/Grid.h"
#include "runtime/ring/LimbPrimes.h"

namespace ringsmith::ckks {

/// The scratch space of a launch. Places in an item's part count in limbs.
struct Items {
  Word *first;
  size_t words; ///< From one item to the next.
  uint32_t count;
  uint32_t dimension;

  [[nodiscard]] RINGSMITH_HOST_DEVICE Word *at(size_t item, size_t place) const {
    return first + item * words + place * dimension;
  }
  /// The back end's own scratch space, which follows that of the items.
  [[nodiscard]] Word *shared() const { return at(count, 0); }
};

/// A row for each limb: word i times `stride` of each is word `positions[i]` of the operand's.
struct GatherWords {
  const Word *positions;
  uint32_t fromWords;
  uint32_t toWords;
  uint32_t stride;
  const Word *from;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t limb, size_t i) const {
    to[limb * toWords + i * stride] = from[limb * fromWords + positions[i]];
  }
};

/// i^a lhs + i^b rhs in coefficient form, a row for each limb. In every slot, X^(N/2) is i.
struct AddTurned {
  const Modulus *primes;
  uint32_t dimension;
  uint32_t lhsTurns;
  uint32_t rhsTurns;
  const Word *lhs;
  const Word *rhs;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t limb, size_t i) const {
    const Word q = primes[limb].value;
    const auto turned = [&](const Word *poly, uint32_t turns) {
      const uint32_t power = static_cast<uint32_t>(i) - turns * (dimension / 2);
      const Word value = poly[limb * dimension + (power & (dimension - 1))];
      return (power & dimension) != 0 ? subMod(0, value, q) : value;
    };
    to[limb * dimension + i] = addMod(turned(lhs, lhsTurns), turned(rhs, rhsTurns), q);
  }
};

/// One step of a polynomial: tensor products, weighted terms and a constant, from NTT form to three
/// polynomials in product form.
struct SumOfProducts {
  const Modulus *primes;
  Items items;
  uint32_t polyLimbs; ///< From each polynomial of a ciphertext to the next.
  uint32_t toAt;
  uint32_t products;
  uint32_t terms;
  /// The places of both factors of each product and of each term. Then for each limb, the constant
  /// and the weights.
  const Word *table;

  RINGSMITH_HOST_DEVICE void operator()(size_t row, size_t i) const {
    const uint32_t item = static_cast<uint32_t>(row) % items.count;
    const uint32_t limb = static_cast<uint32_t>(row) / items.count;
    const Modulus q = primes[limb];
    const size_t next = size_t{polyLimbs} * items.dimension;
    const Word *place = table;
    const Word *weight = table + 2 * products + terms + limb * (terms + 1);
    DoubleWord constant = *weight++;
    DoubleWord linear = 0;
    DoubleWord quadratic = 0;
    for (uint32_t product = 0; product < products; ++product, place += 2) {
      const Word *lhs = items.at(item, place[0] + limb) + i;
      const Word *rhs = items.at(item, place[1] + limb) + i;
      constant = reduceHigh(constant + DoubleWord{lhs[0]} * rhs[0], q.value);
      linear = reduceHigh(linear + DoubleWord{lhs[0]} * rhs[next] + DoubleWord{lhs[next]} * rhs[0],
                          q.value);
      quadratic = reduceHigh(quadratic + DoubleWord{lhs[next]} * rhs[next], q.value);
    }
    for (uint32_t term = 0; term < terms; ++term) {
      const Word *value = items.at(item, place[term] + limb) + i;
      constant = reduceHigh(constant + DoubleWord{weight[term]} * value[0], q.value);
      linear = reduceHigh(linear + DoubleWord{weight[term]} * value[next], q.value);
    }
    Word *to = items.at(item, toAt + limb) + i;
    to[0] = montgomeryReduce(constant, q);
    to[next] = montgomeryReduce(linear, q);
    if (products != 0)
      to[2 * next] = montgomeryReduce(quadratic, q);
  }
};

} // namespace ringsmith::ckks
