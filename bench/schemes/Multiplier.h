#pragma once

#include "bench/schemes/Client.h"
#include "runtime/schemes/bfv/Product.h"

namespace ringsmith::bench {

/// The steps of one product of two ciphertexts, under any scheme. All can be recorded.
class Multiplier {
public:
  /// The result has `dropped` limbs fewer, which only CKKS allows here. BFV alone takes `method`.
  Multiplier(const Client &client, const Encrypted &lhs, const Encrypted &rhs,
             bfv::Method method = bfv::Method::Hps, uint32_t dropped = 0);

  /// To degree 2 in coefficient form, and from there to `result`.
  void multiply() const;
  void relinearize() const;

  /// Not for BFV: to NTT form, in place to product form, and from there to `result`.
  void transform() const;
  void tensor() const;
  void relinearizeProducts() const;

  /// By the shorter of those two ways.
  void multiplyAndRelinearize() const;

  Encrypted result;

private:
  [[nodiscard]] Word *poly(const Buffer &buffer, size_t k) const;

  const Client &client;
  std::array<const Word *, 4> operands;
  uint32_t limbs;
  KeySwitchShape shape;
  std::optional<bfv::Product> wideProduct;
  PrimeTable primes;
  Buffer ones;
  Buffer values;
  Buffer quadratic;
  Buffer scratch;
};

} // namespace ringsmith::bench
