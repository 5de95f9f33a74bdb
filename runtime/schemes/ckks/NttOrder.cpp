#include "runtime/schemes/ckks/NttOrder.h"

#include "runtime/ring/Transfer.h"

#include <unordered_map>

namespace ringsmith::ckks {

NttOrder::NttOrder(Backend &backend, const Parameters &parameters) {
  const uint32_t n = parameters.ring.dimension();
  std::vector<Word> monomial(2 * size_t{n});
  monomial[1] = 1;
  const Buffer words = upload(backend, monomial);
  backend.forward(std::array{PolyMove{words.get(), words.get() + n}}, {1, 0});
  const std::vector<Word> roots = download(backend, words.get() + n, n);

  const Word q = parameters.chain.front();
  std::unordered_map<Word, uint32_t> positionOfRoot;
  for (uint32_t position = 0; position < n; ++position)
    positionOfRoot[roots[position]] = position;
  exponents.resize(n);
  const Word square = mulModSlow(roots[0], roots[0], q);
  for (Word root = roots[0]; positions.size() < n; root = mulModSlow(root, square, q)) {
    const uint32_t position = positionOfRoot.at(root);
    exponents[position] = 2 * positions.size() + 1;
    positions.push_back(position);
  }
}

std::vector<Word> NttOrder::sourcesOf(uint32_t galois) const {
  std::vector<Word> sources;
  sources.reserve(exponents.size());
  for (const uint32_t exponent : exponents)
    sources.push_back(positions[exponent * galois / 2 % positions.size()]);
  return sources;
}

NttOrder::Classes NttOrder::classesOf(uint32_t period) const {
  Classes classes;
  std::vector<std::optional<Word>> numbers(size_t{2} * period);
  for (size_t position = 0; position < exponents.size(); ++position) {
    std::optional<Word> &number = numbers[exponents[position] / 2 % numbers.size()];
    if (!number) {
      number = classes.examples.size();
      classes.examples.push_back(position);
    }
    classes.classOf.push_back(*number);
  }
  return classes;
}

} // namespace ringsmith::ckks
