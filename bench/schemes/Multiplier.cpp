#include "bench/schemes/Multiplier.h"

#include "runtime/schemes/bfv/Kernels.h"

namespace ringsmith::bench {

Multiplier::Multiplier(const Client &client, const Encrypted &lhs, const Encrypted &rhs,
                       bfv::Method method, uint32_t dropped)
    : result(client.allocate({lhs.view.limbs - dropped, lhs.factor * rhs.factor})), client(client),
      operands{lhs.view.polys[0], lhs.view.polys[1], rhs.view.polys[0], rhs.view.polys[1]},
      limbs(lhs.view.limbs), shape{client.parameters.keys.front(),
                                   {limbs, client.parameters.fullBasis().special},
                                   limbs - dropped},
      primes(client.backend, client.parameters), values(client.allocateUnits(4 * limbs)),
      quadratic(client.allocateUnits(3 * limbs)) {
  const Parameters &parameters = client.parameters;
  for (uint32_t limb = shape.kept; limb < limbs; ++limb)
    result.factor /= parameters.chain[limb];
  std::vector<ShoupFactor> factors(limbs);
  for (uint32_t limb = 0; limb < limbs; ++limb)
    factors[limb] = makeShoupFactor(1, parameters.chain[limb]);
  ones = upload(client.backend, factors);
  if (parameters.scheme == SchemeKind::Bfv)
    wideProduct.emplace(client.backend, parameters, limbs, parameters.fullBasis().chain, method);
  scratch =
      client.allocateUnits(std::max({wideProduct ? wideProduct->scratchUnits() : 3 * limbs,
                                     keySwitchScratchUnits(parameters.ring, shape.key, shape.basis),
                                     sharedSwitchScratchUnits(shape.key, shape.basis, 1)}));
}

Word *Multiplier::poly(const Buffer &buffer, size_t k) const {
  return &buffer[k * limbs * client.parameters.ring.unitWords()];
}

void Multiplier::multiply() const {
  if (wideProduct) {
    const bfv::ProductItem item{{operands[0], operands[1]},
                                {operands[2], operands[3]},
                                {poly(quadratic, 0), poly(quadratic, 1), poly(quadratic, 2)}};
    return wideProduct->multiply({&item, 1}, scratch.get());
  }
  transform();
  tensor();
  std::array<PolyMove, 3> moves{};
  for (size_t k = 0; k < moves.size(); ++k)
    moves[k] = {poly(values, k), poly(quadratic, k)};
  client.backend.inverse(moves, {limbs, 0}, scratch.get());
}

void Multiplier::relinearize() const {
  const SharedSwitchItem item{poly(quadratic, 2),
                              {poly(quadratic, 0), poly(quadratic, 1)},
                              {result.view.polys[0], result.view.polys[1]}};
  client.backend.switchCoefficients({&item, 1}, {shape.key, shape.basis, shape.kept, true},
                                    std::array{SwitchKey{client.relinearizationKey.get(), 0}},
                                    scratch.get());
}

void Multiplier::transform() const {
  std::array<PolyMove, 4> moves{};
  for (size_t k = 0; k < moves.size(); ++k)
    moves[k] = {operands[k], poly(values, k)};
  client.backend.forward(moves, {limbs, 0});
}

void Multiplier::tensor() const {
  const uint32_t dimension = client.parameters.ring.dimension();
  client.backend.run(overGrid(limbs, dimension,
                              TensorProduct{primes.of({limbs, 0}),
                                            reinterpret_cast<const ShoupFactor *>(ones.get()),
                                            dimension, values.get()}));
}

void Multiplier::relinearizeProducts() const {
  const KeySwitchItem item{{poly(values, 0), poly(values, 1), poly(values, 2)}, result.view.polys};
  client.backend.switchKey({&item, 1}, shape, client.relinearizationKey.get(), scratch.get());
}

void Multiplier::multiplyAndRelinearize() const {
  if (wideProduct) {
    multiply();
    relinearize();
  } else {
    transform();
    tensor();
    relinearizeProducts();
  }
}

} // namespace ringsmith::bench
