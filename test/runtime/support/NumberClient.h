#pragma once

#include "runtime/ring/Transfer.h"
#include "runtime/rlwe/Scheme.h"
#include "test/runtime/support/Reference.h"

#include <optional>

namespace ringsmith::testing {

using Numbers = std::vector<Number>;

/// c0 and c1 on the host.
struct HostCiphertext {
  std::array<Poly, 2> polys;
  Encoding encoding;
};

/// A scheme for numbers with fixed seeds on one back end, with polynomials on the host.
class NumberClient {
public:
  NumberClient(std::unique_ptr<Backend> opened, const Parameters &parameters);

  void usePublicKey();
  /// `Parameters::keys[key]`, as a back end takes it.
  Buffer makeKey(size_t key);

  Poly encode(const Numbers &slots, const Encoding &encoding);
  HostCiphertext encrypt(const Numbers &slots, const Encoding &encoding);
  /// Nothing if it is refused.
  std::optional<DecodedSlots> decrypt(const HostCiphertext &ciphertext);
  double measureNoise(const HostCiphertext &ciphertext, double log2Expected);
  /// c0 + c1 s, centred, by GMP.
  [[nodiscard]] std::vector<mpz_class> phase(const HostCiphertext &ciphertext) const;
  /// The ciphertext with this phase and a c1 of 0.
  [[nodiscard]] HostCiphertext withPhase(const std::vector<mpz_class> &phase,
                                         const Encoding &encoding) const;

  [[nodiscard]] Primes primes(size_t limbs) const { return Primes(parameters.chain).first(limbs); }
  [[nodiscard]] size_t words(size_t limbs) const { return limbs * parameters.ring.unitWords(); }
  Poly get(const Word *from, size_t limbs) const { return download(*backend, from, words(limbs)); }

  const Parameters parameters;
  const std::unique_ptr<Backend> backend;

private:
  [[nodiscard]] std::vector<Word> pack(const Numbers &slots, const Encoding &encoding) const;
  [[nodiscard]] Ciphertext inRoom(uint32_t limbs) const;
  Ciphertext put(const HostCiphertext &ciphertext);

  const std::unique_ptr<Scheme> scheme;
  const SecretKey secret;
  const Buffer room;
  uint32_t seeds = 0;
};

} // namespace ringsmith::testing
