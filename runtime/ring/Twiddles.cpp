#include "runtime/ring/Twiddles.h"

#include "runtime/common/params/Primes.h"

namespace ringsmith {

std::vector<ShoupFactor> makeTwiddles(unsigned logSize, Word prime, Direction direction) {
  Word root = rootOfUnity(logSize, prime);
  if (direction == Direction::Inverse)
    root = inverseMod(root, prime);
  const size_t count = size_t{1} << (logSize - 1);
  std::vector<ShoupFactor> table(count);
  // value * 2^32 less its residue is a multiple of the prime, so the quotient needs no division.
  const ShoupFactor radix = makeShoupFactor(toMontgomery(1, prime), prime);
  const Word minusInverse = 0 - makeModulus(prime).inverse;
  table[0] = makeShoupFactor(1, prime);
  for (size_t known = 1; known < count; known *= 2) {
    const ShoupFactor step = makeShoupFactor(powMod(root, count / known / 2, prime), prime);
    for (size_t j = 0; j < known; ++j) {
      const Word value = mulMod(table[j].value, step, prime);
      table[known + j] = {value, mulMod(value, radix, prime) * minusInverse};
    }
  }
  return table;
}

} // namespace ringsmith
