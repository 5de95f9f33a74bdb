#pragma once

#include "runtime/ring/Transfer.h"

namespace ringsmith::ntru {

/// The hybrid key switch of a ciphertext that is one polynomial, for one shape:
///
///   result = modDown(sum of modUp[j](c) * key[j])
///
/// Must not outlive its back end.
class Relinearizer {
public:
  /// `primes` is the back end's table. This may be made while recording.
  Relinearizer(Backend &backend, const Parameters &parameters, const PrimeTable &primes,
               const KeySwitchShape &shape);

  /// From product form to coefficient form. `scratch` has `keySwitchScratchUnits` for each move.
  void run(std::span<const PolyMove> moves, const Word *key, Word *scratch) const;

private:
  Backend &backend;
  Ring ring;
  KeySwitchShape shape;
  LimbPrimes primes;
  std::vector<Converter> modUp;
  Converter modDown;
};

} // namespace ringsmith::ntru
