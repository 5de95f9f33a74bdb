#include "runtime/ring/Twiddles.h"

#include "runtime/common/params/Primes.h"

namespace ringsmith {

std::vector<ShoupFactor> makeTwiddles(unsigned logSize, Word prime, Direction direction) {
  Word root = rootOfUnity(logSize, prime);
  if (direction == Direction::Inverse)
    root = inverseMod(root, prime);
  const size_t count = size_t{1} << (logSize - 1);
  std::vector<ShoupFactor> table(count);
  table[0] = makeShoupFactor(1, prime);
  for (size_t known = 1; known < count; known *= 2) {
    const ShoupFactor step = makeShoupFactor(powMod(root, count / known / 2, prime), prime);
    for (size_t j = 0; j < known; ++j)
      table[known + j] = makeShoupFactor(mulMod(table[j].value, step, prime), prime);
  }
  return table;
}

} // namespace ringsmith
