#pragma once

#include "runtime/ring/Transfer.h"
#include "runtime/schemes/bfv/ProductEnds.h"

namespace ringsmith::bfv {

/// Two ciphertexts, and their product of degree 2. All are in coefficient form.
struct ProductItem {
  std::array<const Word *, 2> lhs;
  std::array<const Word *, 2> rhs;
  std::array<Word *, 3> to;
};

/// BFV's whole product, for callers without generated code. `Backend::switchCoefficients`
/// relinearizes its results. It must not outlive its back end.
class Product {
public:
  /// Q is the first `limbs` primes of the chain. The rest of its first `wide` must multiply to more
  /// than 2 N T Q, with a bit to spare, for dimension N and plaintext modulus T.
  Product(Backend &backend, const Parameters &parameters, uint32_t limbs, uint32_t wide,
          Method method);

  /// For each item of a call.
  [[nodiscard]] uint32_t scratchUnits() const {
    return 4 * (2 * wide + ProductEnds::scratchUnits(wide));
  }
  /// Neither allocates on the back end nor synchronizes, so it can be recorded.
  void multiply(std::span<const ProductItem> items, Word *scratch) const;

private:
  Backend &backend;
  uint32_t dimension;
  uint32_t wide;
  ProductEnds ends;
  PrimeTable primes;
  Buffer plainModulus; ///< A `ShoupFactor` for each limb.
};

} // namespace ringsmith::bfv
