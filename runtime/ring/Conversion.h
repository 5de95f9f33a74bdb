// RNS base conversion, as tables that every back end applies to the same effect.
#pragma once

#include "runtime/common/params/Parameters.h"
#include "runtime/ring/Modular.h"

#include <span>
#include <vector>

namespace ringsmith {

/// Fractions of a prime are summed with this many bits after the point.
inline constexpr unsigned kFractionBits = 2 * kWordBits - 8;

struct ConversionSource {
  uint32_t limb;
  Word prime;
  ShoupFactor scale;
  DoubleWord reciprocal; ///< floor(2^kFractionBits / prime).
};

struct ConversionTarget {
  Modulus prime;
  Word own;      ///< Factor of the input's own limb; if 0, that limb need not exist.
  Word overflow; ///< Factor of v; if 0, the target's row of the matrix is zero too.
};

/// A map on each coefficient x, given by its limbs x[i] in [0, q_i):
///
///   y[s] = x[sources[s].limb] * scale mod prime, in [0, prime)
///   v    = sum of y[s] * reciprocal / 2^kFractionBits, rounded
///   result[t] = (x[firstOwn + t] * own + sum of y[s] * matrix[t][s] + v * overflow) / 2^32 mod
///   prime
///
/// With D the product of the source primes, sum(y[s] D / prime) - v D is the representative in
/// about (-D/2, D/2). Integers alone decide v, so all back ends round alike.
struct Conversion {
  std::vector<ConversionSource> sources; ///< The sources of consecutive limbs.
  std::vector<ConversionTarget> targets; ///< The targets with an `own` factor are consecutive.
  std::vector<Word> matrix;              ///< targets x sources, by rows.
  uint32_t firstOwn = 0;
};

/// Builds a conversion whose sources are limbs [first, last) of `primes`, each times its `scales`.
class ConversionBuilder {
public:
  ConversionBuilder(std::span<const Prime> primes, uint32_t first, uint32_t last,
                    std::span<const Word> scales);

  /// Adds the target own * x + converted * (the centred value of the sources), modulo q.
  void addTarget(Word q, Word own, Word converted);
  [[nodiscard]] Word sourceProduct(Word q) const;
  Conversion take() { return std::move(conversion); }

private:
  std::span<const Prime> sourcePrimes;
  Conversion conversion;
};

/// Divides by the primes from `kept` up to `limbs`, after subtracting the least multiple of
/// `Parameters::noiseStep` that allows it.
Conversion makeModSwitch(const Parameters &parameters, uint32_t limbs, uint32_t kept);

/// The same from any basis, by its special primes too.
Conversion makeModDown(const Parameters &parameters, Basis basis, uint32_t kept);
/// Gives the centred value modulo the first `limbs` primes on the first `raised`.
Conversion makeModRaise(const Parameters &parameters, uint32_t limbs, uint32_t raised);

/// Takes the folded output of an unscaled inverse NTT of a product to coefficient form.
Conversion makeProductScaling(const Parameters &parameters, Basis basis);

/// What selects a key switch: the key, the limbs of the ciphertext and the special primes that it
/// uses, and how many limbs the result keeps. Keeping fewer merges a modulus switch into it.
struct KeySwitchShape {
  KeyShape key;
  Basis basis;
  uint32_t kept = 0;
  bool fromCoefficients = false; ///< Whether c2 is in coefficient form already.
  bool toNtt = false; ///< Whether the result is in NTT form, as it may be on a decomposition ring.
  auto operator<=>(const KeySwitchShape &) const = default;
};

/// Hybrid key switching of (c0, c1, c2) in product form, with `unscaled` for an inverse NTT that
/// does not divide by its size:
///
///   digit[j]  = NTT(modUp[j](fold(unscaled(c2))))
///   sum[k]    = (sum of digit[j] * key[j][k] + ck * lift) / 2^32    (lift is 0 on special limbs)
///   result[k] = modDown(fold(unscaled(sum[k])))
struct KeySwitchPlan {
  std::vector<Conversion> modUp; ///< ModUp: extends each digit to all the primes.
  std::vector<Word> lift;
  /// If nothing is folded, digit[j] is c2 times this on the digit's own limbs.
  std::vector<Word> ownScale;
  Conversion modDown; ///< ModDown: divides by the special primes.
};

KeySwitchPlan makeKeySwitchPlan(const Parameters &parameters, const KeySwitchShape &shape);

} // namespace ringsmith
