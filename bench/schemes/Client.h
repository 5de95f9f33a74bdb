#pragma once

#include "bench/schemes/Trial.h"
#include "runtime/rlwe/Scheme.h"

#include <random>

namespace ringsmith::bench {

using Numbers = std::vector<Number>;

/// A ciphertext that owns its memory.
struct Encrypted {
  Buffer words;
  Ciphertext view;
  Number factor;
};

/// A scheme with its keys, on the back end of a trial. It starts with a secret key.
class Client {
public:
  Client(Trial &trial, SchemeKind kind);

  void makeSecretKey();
  /// From now on, encryption takes it.
  void makePublicKey();
  void makeRelinearizationKey();

  /// Integers modulo the plaintext modulus, or reals in [-1, 1].
  Numbers randomSlots();
  /// All the limbs, and for CKKS a scale of 2^40.
  [[nodiscard]] Encoding freshEncoding() const;
  [[nodiscard]] Buffer allocateUnits(size_t units) const;
  [[nodiscard]] Encrypted allocate(const Encoding &encoding) const;

  /// The message for `Scheme::encrypt`, on the back end.
  [[nodiscard]] Buffer pack(const Numbers &slots, const Encoding &encoding) const;
  [[nodiscard]] Encrypted encrypt(const Numbers &slots, const Encoding &encoding) const;
  /// Reads a result of `Scheme::decrypt` from the back end. Empty if it is not trusted.
  [[nodiscard]] Numbers unpack(const Word *result, const Encoding &encoding) const;
  [[nodiscard]] Numbers decrypt(const Encrypted &ciphertext) const;
  /// Modulo the plaintext modulus, or within 2^-16.
  [[nodiscard]] bool agree(const Numbers &actual, const Numbers &expected) const;

  Backend &backend;
  const Parameters &parameters;
  const std::unique_ptr<Scheme> scheme;
  const Buffer relinearizationKey;

private:
  const Buffer body;
  std::mt19937 random{std::random_device()()};
};

} // namespace ringsmith::bench
