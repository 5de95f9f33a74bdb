#pragma once

#include "runtime/ring/Transfer.h"
#include "runtime/rlwe/Scheme.h"
#include "runtime/schemes/ckks/RotationKernels.h"

namespace ringsmith::ckks {

/// `HoistedRotations::lifts` for keys with so many special primes.
Buffer uploadLifts(Backend &backend, const Parameters &parameters, uint32_t special);

/// Both ends of double hoisting (Bossuat et al., ePrint 2020/1203): rotations share one ModUp, stay
/// in NTT form with the special primes, and their sum takes one ModDown. It allocates nothing.
///
/// An item's scratch space is as `hoistingScratchUnits` says.
class Hoisting {
public:
  Hoisting(Backend &backend, const Parameters &parameters, const PrimeTable &primes,
           const KeyShape &key, uint32_t limbs, uint32_t kept);

  /// Leaves it to the caller to list the rotations.
  [[nodiscard]] HoistedRotations begin(std::span<const Ciphertext> from, const Word *lifts,
                                       const Items &items) const;
  /// Makes the digits those of a polynomial with the special primes, in product form.
  void decomposeAgain(uint32_t fromAt, const Items &items) const;
  template <Gathering Kernel>
  void launch(const Kernel &kernel) const {
    backend.run(overGrid(size_t{basis.limbs()} * kernel.items.count,
                         kernel.items.dimension / kTileWords, kernel));
  }
  /// From the first sum.
  void finish(std::span<const Ciphertext> to, const Items &items) const;

  [[nodiscard]] uint32_t sumAt(uint32_t index) const {
    return digitsAt() + (digits + 2 * index) * basis.limbs();
  }

  const Basis basis;
  const LimbPrimes primes;

private:
  /// From each item's c1 in coefficient form to its digits in NTT form.
  void decompose(const std::function<const Word *(size_t item)> &c1, const Items &items) const;

  // One polynomial of the operand's limbs comes first.
  [[nodiscard]] uint32_t roomAt() const { return basis.chain; }
  [[nodiscard]] uint32_t digitsAt() const { return roomAt() + digits * basis.limbs(); }

  Backend &backend;
  KeyShape key;
  uint32_t digits;
  Converter modUp;
  Converter modDown;
  Converter rescale; ///< ModDown too.
};

} // namespace ringsmith::ckks
