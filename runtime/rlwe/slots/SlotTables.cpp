#include "runtime/rlwe/slots/SlotTables.h"

#include "runtime/rlwe/slots/BinaryField.h"

namespace ringsmith::bits {
namespace {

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
  Bits root = field.rootOfUnity(ring);
  for (Word a = 0; a < slots; ++a, root = field.power(root, generator)) {
    const Word trace = field.trace(root);
    for (size_t bit = a; bit < 32 * tables.traces.size(); bit += slots)
      tables.traces[bit / 32] |= trace << bit % 32;
  }
  return tables;
}

} // namespace ringsmith::bits
