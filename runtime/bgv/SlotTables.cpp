#include "runtime/bgv/SlotTables.h"

#include <bit>
#include <utility>

namespace ringsmith::bgv {
namespace {

/// A polynomial over GF(2), a bit for each coefficient.
using Bits = uint64_t;

Bits greatestCommonDivisor(Bits a, Bits b) {
  for (; b != 0; std::swap(a, b))
    while (std::bit_width(a) >= std::bit_width(b))
      a ^= b << (std::bit_width(a) - std::bit_width(b));
  return a;
}

/// GF(2^degree), modulo the least irreducible polynomial of that degree.
class BinaryField {
public:
  explicit BinaryField(unsigned degree) : degree(degree), modulus(Bits{1} << degree | 1) {
    while (!isIrreducible())
      modulus += 2;
  }

  [[nodiscard]] Bits multiply(Bits a, Bits b) const {
    Bits product = 0;
    for (; b != 0; b >>= 1) {
      product ^= (b & 1) * a;
      a <<= 1;
      a ^= (a >> degree) * modulus;
    }
    return product;
  }

  [[nodiscard]] Bits power(Bits base, uint64_t exponent) const {
    Bits result = 1;
    for (; exponent != 0; exponent >>= 1, base = multiply(base, base))
      if ((exponent & 1) != 0)
        result = multiply(result, base);
    return result;
  }

  [[nodiscard]] Word trace(Bits x) const {
    Bits sum = 0;
    for (unsigned i = 0; i < degree; ++i, x = multiply(x, x))
      sum ^= x;
    return static_cast<Word>(sum);
  }

  /// The first x^((2^degree - 1) / order) that is not 1, for a prime order.
  [[nodiscard]] Bits rootOfUnity(uint32_t order) const {
    for (Bits x = 2;; ++x)
      if (const Bits root = power(x, ((uint64_t{1} << degree) - 1) / order); root != 1)
        return root;
  }

private:
  /// Ben-Or's test: X^(2^i) - X is the product of the irreducibles whose degree divides i.
  [[nodiscard]] bool isIrreducible() const {
    constexpr Bits kX = 2;
    Bits frobenius = kX;
    for (unsigned i = 1; i <= degree / 2; ++i) {
      frobenius = multiply(frobenius, frobenius);
      if (greatestCommonDivisor(modulus, frobenius ^ kX) != 1)
        return false;
    }
    return true;
  }

  unsigned degree;
  Bits modulus;
};

Word leastGenerator(Word m) {
  for (Word candidate = 2;; ++candidate) {
    Word order = 1;
    for (Word power = candidate; power != 1; power = mulModSlow(power, candidate, m))
      ++order;
    if (order == m - 1)
      return candidate;
  }
}

} // namespace

SlotTables makeSlotTables(const Ring &ring) {
  const Word m = ring.index();
  const Word slots = ring.slots();
  const Word generator = leastGenerator(m);
  const size_t periodWords = (slots + 31) / 32;

  SlotTables tables;
  tables.encodingShift = (m - 1) / 2 % slots;
  tables.cosetOf.assign(m, slots);
  tables.representatives.assign(32 * periodWords, m);
  for (Word a = 0, exponent = 1; a < m - 1; ++a, exponent = mulModSlow(exponent, generator, m)) {
    tables.cosetOf[exponent] = a % slots;
    if (a < slots)
      tables.representatives[a] = exponent;
  }

  const BinaryField field(ring.slotDegree());
  tables.traceOfOne.assign(periodWords + 1, 0 - field.trace(1));
  tables.traces.resize(3 * periodWords + 1);
  Bits root = field.rootOfUnity(m);
  for (Word a = 0; a < slots; ++a, root = field.power(root, generator)) {
    const Word trace = field.trace(root);
    for (size_t bit = a; bit < 32 * tables.traces.size(); bit += slots)
      tables.traces[bit / 32] |= trace << bit % 32;
  }
  return tables;
}

} // namespace ringsmith::bgv
