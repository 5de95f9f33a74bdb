#pragma once

#include "runtime/common/params/Primes.h"
#include "runtime/common/params/Ring.h"
#include "runtime/common/support/HostDevice.h"

#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace ringsmith {

/// The primes of a polynomial's limbs: the first `chain` primes of Q, then the first `special`
/// primes of P. Limbs lie one after another in that order.
struct Basis {
  uint32_t chain = 0;
  uint32_t special = 0;

  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t limbs() const { return chain + special; }
  /// Where limb `limb` lies in a basis that has `wider` primes of Q.
  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t position(uint32_t limb, uint32_t wider) const {
    return limb < chain ? limb : limb - chain + wider;
  }
  auto operator<=>(const Basis &) const = default;
};

/// One key-switching key. It serves any basis within its own: digit j is the chain limbs from
/// j * digitLimbs on, and a ciphertext with fewer limbs has fewer digits.
///
/// On a back end it is stored in NTT form as [digit][b, a][limb of `basis`]. With P the product of
/// the key's special primes, b + a s' is an error, plus P r on the limbs of that digit:
///  - to relinearize, r is s^2 and s' is s;
///  - for the automorphism X -> X^g, r is s and s'(X^g) is s. So the key switch comes before the
///    automorphism, and several automorphisms of one ciphertext share its digits.
///
/// NTRU's digit is one polynomial: an encryption of 0, plus P times the secret on those limbs.
struct KeyShape {
  /// ModRaise works under a sparse secret, which exists only in such keys. To reach it, r is s
  /// and s' is the sparse secret. To leave it, with any automorphism, r is the sparse secret.
  enum class Sparse : uint8_t { No, To, From };

  Basis basis;
  uint32_t digitLimbs = 0;
  uint32_t galois = 0; ///< g, as `Automorphism` takes it; 0 to relinearize.
  Sparse sparse = Sparse::No;

  [[nodiscard]] uint32_t digits(uint32_t chainLimbs) const {
    return (chainLimbs + digitLimbs - 1) / digitLimbs;
  }
  /// Its size on a back end, in units of `Ring::unitWords`, if each digit is a pair.
  [[nodiscard]] uint32_t units(const Ring &ring) const {
    return digits(basis.chain) * 2 * basis.limbs() * ring.nttUnits();
  }
  auto operator<=>(const KeyShape &) const = default;
};

/// With T the plaintext modulus, Q a ciphertext's modulus and f its scaling factor, c0 + c1 s is:
enum class SchemeKind : uint8_t {
  Bgv,  ///< f times the message, plus T times a noise.
  Bfv,  ///< Q / T times the message, plus a noise. f is 1.
  Ckks, ///< f times the message, plus a noise.
  Ntru, ///< As under BGV with T = 2. But a ciphertext of degree d is one c, with the phase c s^d.
};

/// "bgv", "bfv", "ckks" or "ntru".
std::string_view schemeName(SchemeKind scheme);
std::optional<SchemeKind> findScheme(std::string_view name);
/// Whether the scheme works on odd rings, and whether on power-of-two rings.
bool computesOnBits(SchemeKind scheme);
bool computesOnNumbers(SchemeKind scheme);
/// Whether a value is a real at a scale, and not a residue modulo T.
constexpr bool isApproximate(SchemeKind scheme) { return scheme == SchemeKind::Ckks; }
/// Whether a ciphertext keeps its message when it loses limbs, with no modulus switch.
constexpr bool dropsLimbs(SchemeKind scheme) { return scheme != SchemeKind::Bfv; }
/// Whether a modulus switch multiplies the message by a correction factor.
constexpr bool hasCorrectionFactor(SchemeKind scheme) { return scheme == SchemeKind::Bgv; }
/// Whether a product is taken on auxiliary limbs too, and then scaled down.
constexpr bool widensProducts(SchemeKind scheme) { return scheme == SchemeKind::Bfv; }
constexpr bool runsOnDecompositionRings(SchemeKind scheme) { return scheme == SchemeKind::Bgv; }

/// CKKS bootstrapping, from which bootstrap/Plan.h derives all the rest. Both lists are the limbs
/// between its levels, rising.
struct BootstrapParameters {
  uint32_t precisionBits = 0;  ///< The error is at most the operand's bound over 2 to this power.
  uint32_t inputBits = 0;      ///< log2 of the scale at which it takes a value from -1 to 1.
  std::vector<uint32_t> lower; ///< From the modulus that is raised, up to that of an operand.
  std::vector<uint32_t> upper; ///< From the modulus of a result, up to the whole chain.
  uint32_t firstKey = 0;       ///< Its keys are the last of `Parameters::keys`, from this one on.
  uint32_t period = 0;         ///< The slots of every operand repeat after so many.

  bool operator==(const BootstrapParameters &) const = default;
};

/// All that keys and ciphertexts depend on. A modulus switch drops primes from the chain's end.
struct Parameters {
  /// Base conversion sums one fraction for each limb in two words.
  static constexpr uint32_t kMaxLimbs = 250;

  Ring ring{257};
  std::vector<Prime> chain;
  std::vector<Prime> special;
  std::vector<KeyShape> keys;
  SchemeKind scheme = SchemeKind::Bgv;
  /// The factors of T: 2 for bits, and none for CKKS. On a power-of-two ring, distinct primes that
  /// suit its NTT give a slot for each coefficient. Any other factors give one slot, which is the
  /// constant coefficient. On a decomposition ring T is a power of two, up to 2^64.
  std::vector<uint64_t> plain{2};
  /// How many primes at the chain's end only widen BFV's products. No key or ciphertext has them.
  uint32_t auxiliary = 0;
  /// The bits of each word of a limb: 32, or on a power-of-two ring 64. It selects the runtime.
  uint32_t wordBits = 32;
  /// If not 0, the ring of the set of TFHE under which CKKS looks up tables. See Lookup.h.
  uint32_t lookupRing = 0;
  std::optional<BootstrapParameters> bootstrap = std::nullopt;

  [[nodiscard]] bool holdsNumbers() const {
    return ring.isPowerOfTwo() || (ring.isDecomposition() && plain != std::vector<uint64_t>{2});
  }
  [[nodiscard]] unsigned primeBits() const { return primeBitsFor(wordBits); }
  [[nodiscard]] uint64_t wordBytes() const { return wordBits / 8; }
  [[nodiscard]] uint64_t unitBytes() const { return ring.unitWords() * wordBytes(); }
  [[nodiscard]] uint32_t slots() const;
  /// The most limbs that a ciphertext or the public key has.
  [[nodiscard]] uint32_t ciphertextLimbs() const { return fullBasis().chain - auxiliary; }
  /// The polynomials of a ciphertext of this degree. A digit of a key has as many as degree 1.
  [[nodiscard]] uint32_t polys(uint32_t degree = 1) const {
    return scheme == SchemeKind::Ntru ? 1 : degree + 1;
  }
  /// The size of a key on a back end, in units.
  [[nodiscard]] uint32_t keyUnits(const KeyShape &key) const {
    return key.units(ring) / 2 * polys();
  }
  /// T modulo q.
  [[nodiscard]] uint64_t plainModulo(Prime q) const;
  /// What every error and rounding is a multiple of, modulo q: T for BGV and NTRU, else 1.
  [[nodiscard]] uint64_t noiseStep(Prime q) const {
    return scheme == SchemeKind::Bgv || scheme == SchemeKind::Ntru ? plainModulo(q) : 1;
  }
  /// The keys that are not those of bootstrapping.
  [[nodiscard]] std::span<const KeyShape> circuitKeys() const {
    return std::span(keys).first(bootstrap ? bootstrap->firstKey : keys.size());
  }
  /// The index in `keys` of the automorphism's key, among those.
  [[nodiscard]] std::optional<uint32_t> findKey(uint32_t galois) const;
  [[nodiscard]] Basis fullBasis() const;
  [[nodiscard]] std::vector<Prime> primes(Basis basis) const;
  [[nodiscard]] double log2QP() const;
  /// The bits of security that the modulus and any sparse secret reach.
  [[nodiscard]] unsigned securityBits() const;
  /// Throws Error unless the primes are distinct and suit the ring, and the keys fit them.
  void validate() const;

  bool operator==(const Parameters &) const = default;
};

/// Scratch space, in units, for one ciphertext of `Backend::switchKey`: the digits in coefficient
/// form, then in NTT form, which the two sums overwrite.
inline uint32_t keySwitchScratchUnits(const Ring &ring, const KeyShape &key, Basis basis) {
  const uint32_t digits = key.digits(basis.chain);
  const uint32_t polys = digits > 2 ? digits : 2;
  // Neither pass of a decomposition ring's transform leaves the sums where it found them.
  return ((ring.isDecomposition() ? polys : digits) + ring.nttUnits() * polys) * basis.limbs();
}

/// Scratch space for `Backend::switchCoefficients`: the digits in both forms, and two sums for each
/// key.
inline uint32_t sharedSwitchScratchUnits(const KeyShape &key, Basis basis, uint32_t keys) {
  return 2 * (key.digits(basis.chain) + keys) * basis.limbs();
}

/// Scratch space for `ckks::Hoisting`: c0, the digits in both forms, and so many pairs of sums.
inline uint32_t hoistingScratchUnits(const KeyShape &key, uint32_t limbs, uint32_t sums) {
  return limbs + 2 * (key.digits(limbs) + sums) * (limbs + key.basis.special);
}

/// On a power-of-two ring of dimension N, slot j < N/2 is the value at z^(5^j), and for integers
/// slot N/2 + j is that at z^-(5^j). Returns the g that brings slot j + `steps` of each half to j.
inline uint32_t rotationElement(const Ring &ring, uint32_t steps) {
  return static_cast<uint32_t>(powerModulo(5, steps, ring.index()));
}
/// The g that swaps the two halves.
inline uint32_t swapElement(const Ring &ring) { return ring.index() - 1; }

/// One step of a sum over all slots: the total so far is moved by each of `galois`, and the results
/// are added to it, or else to the value that its run of steps began with.
struct SummingStep {
  std::vector<uint32_t> galois;
  bool addsFirst = false;
};
/// A run for each axis of the slots, which leaves the sum along that axis in every slot. With
/// `lanes`, each slot gets the sum of only two lanes' worth. Such sums come many at a time, so
/// their steps are hoisted, at the price of more keys.
std::vector<std::vector<SummingStep>> planSlotSum(const Parameters &parameters, uint32_t lanes = 1);

} // namespace ringsmith
