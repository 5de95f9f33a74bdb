#include "runtime/ring/periods/Hankel.h"

#include "runtime/ring/periods/SixBlocks.h"

namespace ringsmith::periods {

std::array<Transform, 2> makeTransforms(const Ring &ring, Word prime) {
  const auto scaled = [&](const std::vector<uint64_t> &sequence, Word factor) {
    std::vector<Word> words(sequence.size());
    for (size_t i = 0; i < words.size(); ++i)
      words[i] = mulModSlow(sequence[i], factor, prime);
    return words;
  };
  const AxisMatrices first = makeMatrices(ring.axes()[0], prime);
  const AxisMatrices second = makeMatrices(ring.axes()[1], prime);
  const Word radix = toMontgomery(1, prime);
  return {
      {{prime, scaled(first.forward, radix), scaled(second.forward, radix)},
       {prime, scaled(first.inverse, toMontgomery(radix, prime)), scaled(second.inverse, radix)}}};
}

Hankel padCyclic(std::span<const Word> sequence, size_t size, size_t first) {
  Hankel matrix(2 * size);
  for (size_t i = 0; i < matrix.size(); ++i)
    matrix[i] = sequence[(first + i) % sequence.size()];
  return matrix;
}

std::vector<Hankel> splitLongAxis(const Transform &transform, size_t size) {
  const Word q = transform.prime;
  const Word half = inverseMod(2, q);
  const Word third = inverseMod(3, q);
  std::vector<Hankel> blocks;
  blocks.reserve(kBlocks);
  for (unsigned block = 0; block < kBlocks; ++block)
    blocks.push_back(
        padCyclic(transform.longAxis, size, block * transform.longAxis.size() / kBlocks));

  std::vector<Hankel> products(kBlockProducts, Hankel(2 * size));
  for (size_t i = 0; i < 2 * size; ++i)
    for (unsigned sign = 0; sign < 2; ++sign) {
      std::array<Word, 3> h{};
      for (unsigned k = 0; k < 3; ++k)
        h[k] = mulModSlow(
            (sign == 0 ? addMod : subMod)(blocks[blockAt(0, k)][i], blocks[blockAt(1, k)][i], q),
            half, q);
      const Word mean = mulModSlow(h[0] + h[1] + h[2], third, q);
      products[4 * sign][i] = mean;
      for (unsigned k = 0; k < 3; ++k)
        products[4 * sign + 1 + k][i] = subMod(mean, h[(3 - k) % 3], q);
    }
  return products;
}

std::vector<Hankel> splitInHalves(std::span<const Hankel> matrices, Word prime) {
  std::vector<Hankel> parts;
  for (const Hankel &whole : matrices) {
    const size_t half = whole.size() / 4;
    std::array<Hankel, 3> split;
    for (size_t i = 0; i < 2 * half; ++i) {
      split[0].push_back(whole[half + i]);
      split[1].push_back(subMod(whole[i], whole[half + i], prime));
      split[2].push_back(subMod(whole[2 * half + i], whole[half + i], prime));
    }
    parts.insert(parts.end(), split.begin(), split.end());
  }
  return parts;
}

} // namespace ringsmith::periods
