// The kernels of linear transforms and of bootstrapping. They see only ciphertexts, evaluation keys
// and public plaintexts.
//
// A launch works on several ciphertexts, its *items*, which each have a part of the scratch space.
// Rows go through the items before the limbs, so that those share a key's words in the cache.
#pragma once

#include "runtime/common/params/bootstrap/Plan.h"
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

/// A row for each limb: word i of each is word `positions[i]` of the operand's.
struct GatherWords {
  const Word *positions;
  uint32_t fromWords;
  uint32_t toWords;
  const Word *from;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t limb, size_t i) const {
    to[limb * toWords + i] = from[limb * fromWords + positions[i]];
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

/// The sums of digits times a key's halves, at one word of one limb.
struct KeySums {
  DoubleWord first = 0;
  DoubleWord second = 0;

  /// `digit` and `key` point to that word of the first digit, and polynomials are `words` apart.
  RINGSMITH_HOST_DEVICE void add(const Word *digit, const Word *key, uint32_t digits, size_t words,
                                 Word q) {
    for (uint32_t j = 0; j < digits; ++j, digit += words, key += 2 * words) {
      first = reduceHigh(first + DoubleWord{*digit} * key[0], q);
      second = reduceHigh(second + DoubleWord{*digit} * key[words], q);
    }
  }
};

/// All the baby steps of a linear transform, and their products with the diagonals, with the
/// special primes kept. No rotation is ever stored: each is gathered, and added to the sum of every
/// giant step.
struct BabySteps {
  static constexpr uint32_t kMost = 16;

  LimbPrimes primes;
  Items items;
  uint32_t operandAt; ///< c0 and c1 in NTT form.
  uint32_t digitsAt;  ///< The digits of c1, in NTT form.
  uint32_t sumsAt;    ///< Two polynomials for each giant step, in product form.
  uint32_t digits;
  uint32_t babySteps;
  uint32_t giantSteps;
  uint32_t classes;        ///< The different words in a limb of a diagonal.
  const Word *lifts;       ///< The product of the special primes, modulo each of the chain.
  const Word *sources;     ///< For each baby step after the first, where each word comes from.
  const Word *classOf;     ///< For each word.
  const Word *diagonals;   ///< [limb][baby step][giant step][class], times 2^32.
  const Word *keys[kMost]; // NOLINT(modernize-avoid-c-arrays): for device code.

  RINGSMITH_HOST_DEVICE void operator()(size_t row, size_t i) const {
    constexpr uint32_t kGiants = bootstrap::kMostGiantSteps;
    const uint32_t item = static_cast<uint32_t>(row) % items.count;
    const uint32_t limb = static_cast<uint32_t>(row) / items.count;
    const Basis basis = primes.basis;
    const Modulus q = primes[limb];
    const size_t n = items.dimension;
    const Word *diagonal = diagonals + size_t{limb} * babySteps * giantSteps * classes + classOf[i];
    KeySums sums[kGiants]; // NOLINT(modernize-avoid-c-arrays)
    RINGSMITH_UNROLL
    for (uint32_t baby = 0; baby < kMost; ++baby) {
      if (baby == babySteps)
        break;
      const size_t from = baby == 0 ? i : sources[(baby - 1) * n + i];
      KeySums rotated;
      if (limb < basis.chain) {
        rotated.first = DoubleWord{lifts[limb]} * items.at(item, operandAt + limb)[from];
        if (baby == 0)
          rotated.second =
              DoubleWord{lifts[limb]} * items.at(item, operandAt + basis.chain + limb)[i];
      }
      if (baby != 0)
        rotated.add(items.at(item, digitsAt + limb) + from, keys[baby] + limb * n + from, digits,
                    basis.limbs() * n, q.value);
      const DoubleWord first = montgomeryReduce(rotated.first, q);
      const DoubleWord second = montgomeryReduce(rotated.second, q);
      RINGSMITH_UNROLL
      for (uint32_t giant = 0; giant < kGiants; ++giant)
        if (giant < giantSteps) {
          const Word entry = diagonal[(baby * giantSteps + giant) * size_t{classes}];
          sums[giant].first = reduceHigh(sums[giant].first + first * entry, q.value);
          sums[giant].second = reduceHigh(sums[giant].second + second * entry, q.value);
        }
    }
    RINGSMITH_UNROLL
    for (uint32_t giant = 0; giant < kGiants; ++giant)
      if (giant < giantSteps) {
        Word *to = items.at(item, sumsAt + 2 * giant * basis.limbs() + limb) + i;
        to[0] = montgomeryReduce(sums[giant].first, q);
        to[basis.limbs() * n] = montgomeryReduce(sums[giant].second, q);
      }
  }
};

/// Adds the rotation of one giant step's sum to the sum before it. Only c1 has left the special
/// primes and NTT form for that, to become the digits.
struct GiantStep {
  LimbPrimes primes;
  Items items;
  uint32_t digitsAt;
  uint32_t fromAt;
  uint32_t toAt;
  uint32_t digits;
  const Word *sources;
  const Word *key;

  RINGSMITH_HOST_DEVICE void operator()(size_t row, size_t i) const {
    const uint32_t item = static_cast<uint32_t>(row) % items.count;
    const uint32_t limb = static_cast<uint32_t>(row) / items.count;
    const Modulus q = primes[limb];
    const size_t words = size_t{primes.basis.limbs()} * items.dimension;
    const size_t from = sources[i];
    KeySums rotated;
    rotated.add(items.at(item, digitsAt + limb) + from, key + size_t{limb} * items.dimension + from,
                digits, words, q.value);
    Word *to = items.at(item, toAt + limb) + i;
    to[0] = addMod(addMod(to[0], items.at(item, fromAt + limb)[from], q.value),
                   montgomeryReduce(rotated.first, q), q.value);
    to[words] = addMod(to[words], montgomeryReduce(rotated.second, q), q.value);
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
