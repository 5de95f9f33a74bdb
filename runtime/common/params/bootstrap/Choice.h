// The primes and the keys that give a bootstrap its precision.
#pragma once

#include "runtime/common/params/PrimePool.h"
#include "runtime/common/params/bootstrap/Plan.h"

#include <cmath>

namespace ringsmith::bootstrap {

/// The two ends of a chain, between which a circuit's own levels lie. The scale of a result is
/// known first, as those levels depend on it; the scale of an operand depends on them.
class ChainEnds {
public:
  /// Takes the upper end, and the primes that are raised, for operands whose slots repeat after
  /// `period`. `firstPrimeBits` is the least size of the chain's first prime.
  static std::optional<ChainEnds> take(const Ring &ring, uint32_t period, uint32_t precisionBits,
                                       double tail, PrimePool &pool, double firstPrimeBits = 0);

  [[nodiscard]] double resultScale() const { return scaleOfResult; }

  /// Takes and returns the whole lower end, or nothing if the pool runs out.
  std::vector<Prime> takeLower(uint32_t inputBits, PrimePool &pool);

  /// After that: the scale of an operand, which may have more bits than were asked for.
  [[nodiscard]] double inputScale() const { return std::exp2(parameters.inputBits); }

  /// Appends the upper end to a chain that begins with the lower one.
  BootstrapParameters complete(std::vector<Prime> &chain) const;

private:
  ChainEnds(const Ring &ring, uint32_t period, uint32_t precisionBits, double tail)
      : ring(ring), tail(tail),
        parameters{precisionBits, 0, {}, {}, 0, choosePeriod(ring, period)} {}

  [[nodiscard]] double allowedDeviation() const;
  [[nodiscard]] double evalModBits() const;
  bool takeTransform(const std::vector<Factor> &factors, Scale from, Scale to, double allowed,
                     PrimePool &pool, std::vector<Prime> &primes,
                     std::vector<uint32_t> &limbs) const;

  Ring ring;
  double tail;
  BootstrapParameters parameters; ///< `upper` counts from the first of `upperPrimes`.
  std::vector<Prime> basePrimes;
  std::vector<Prime> upperPrimes;
  double scaleOfResult = 0;
};

/// Appends the keys of `parameters.bootstrap`, and the special primes that they need. `special` is
/// all that security allows, and begins with those that `parameters` has. Fails if they are too
/// few.
bool addKeys(Parameters &parameters, std::span<const Prime> special);

} // namespace ringsmith::bootstrap
