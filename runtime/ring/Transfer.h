// Copies between the host and a back end that have finished when they return.
#pragma once

#include "runtime/ring/Backend.h"

namespace ringsmith {

template <typename T>
Buffer upload(Backend &backend, const std::vector<T> &values) {
  static_assert(std::is_trivially_copyable_v<T> && sizeof(T) % sizeof(Word) == 0);
  const size_t words = values.size() * sizeof(T) / sizeof(Word);
  Buffer buffer = backend.allocate(words);
  backend.copy(reinterpret_cast<const Word *>(values.data()), buffer.get(), words);
  backend.synchronize();
  return buffer;
}

inline std::vector<Word> download(Backend &backend, const Word *from, size_t words) {
  std::vector<Word> values(words);
  backend.copy(from, values.data(), words);
  backend.synchronize();
  return values;
}

/// The primes of a parameter set, on a back end.
class PrimeTable {
public:
  PrimeTable(Backend &backend, const Parameters &parameters) : chain(parameters.chain.size()) {
    std::vector<Modulus> moduli;
    for (const Word prime : parameters.primes(parameters.fullBasis()))
      moduli.push_back(makeModulus(prime));
    table = upload(backend, moduli);
  }

  [[nodiscard]] LimbPrimes of(Basis basis) const {
    return {reinterpret_cast<const Modulus *>(table.get()), chain, basis};
  }

private:
  uint32_t chain;
  Buffer table;
};

} // namespace ringsmith
