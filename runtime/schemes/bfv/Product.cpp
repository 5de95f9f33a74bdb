#include "runtime/schemes/bfv/Product.h"

#include "runtime/schemes/bfv/Kernels.h"

namespace ringsmith::bfv {

Product::Product(Backend &backend, const Parameters &parameters, uint32_t limbs, uint32_t wide,
                 Method method)
    : backend(backend), dimension(parameters.ring.dimension()), wide(wide),
      ends(backend, parameters, limbs, wide, method), primes(backend, parameters) {
  std::vector<ShoupFactor> factors;
  for (const Word q : std::span(parameters.chain).first(wide))
    factors.push_back(makeShoupFactor(parameters.plainModulo(q), q));
  plainModulus = upload(backend, factors);
}

void Product::multiply(std::span<const ProductItem> items, Word *scratch) const {
  const size_t polyWords = size_t{wide} * dimension;
  const size_t operands = 4 * items.size();
  auto extended = [&](size_t poly) { return scratch + poly * polyWords; };
  auto values = [&](size_t poly) { return extended(operands + poly); };
  Word *rest = values(operands);

  std::vector<PolyMove> extensions(operands);
  std::vector<PolyMove> transforms(operands);
  for (size_t i = 0; i < operands; ++i) {
    const ProductItem &item = items[i / 4];
    extensions[i] = {(i % 4 < 2 ? item.lhs : item.rhs)[i % 2], extended(i)};
    transforms[i] = {extended(i), values(i)};
  }
  ends.extend(extensions, rest);
  backend.forward(transforms, {wide, 0});

  std::vector<PolyMove> divisions;
  for (size_t i = 0; i < items.size(); ++i) {
    backend.run(overGrid(wide, dimension,
                         TensorProduct{primes.of({wide, 0}),
                                       reinterpret_cast<const ShoupFactor *>(plainModulus.get()),
                                       dimension, values(4 * i)}));
    for (size_t k = 0; k < 3; ++k)
      divisions.push_back({values(4 * i + k), items[i].to[k]});
  }
  ends.scaleDown(divisions, rest);
}

} // namespace ringsmith::bfv
