#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace ringsmith {

/// The ring Z[X]/Phi_m, in one of two families:
///  - m is odd, for bits. Elements are multiplied by a cyclic NTT long enough that the product does
///    not wrap. It is then folded if m is prime, and otherwise reduced as in ring/Barrett.h.
///  - m is a power of two, for numbers. Phi_m is X^(m/2) + 1, and the NTT is negacyclic.
class Ring {
public:
  static constexpr unsigned kMinLogNttSize = 11;
  static constexpr unsigned kMaxLogNttSize = 18;
  /// Slots are fields GF(2^d), whose elements must fit a machine word.
  static constexpr unsigned kMaxSlotDegree = 63;

  /// Throws Error, with the reason, unless the ring is supported.
  explicit Ring(uint32_t index);
  /// The rings of a family that the compiler chooses from, by increasing m.
  static const std::vector<Ring> &primeRings();
  /// Those, and then the composite rings whose dimension is a power of two.
  static const std::vector<Ring> &bitRings();
  static std::vector<Ring> powerOfTwoRings();

  [[nodiscard]] uint32_t index() const { return m; }
  [[nodiscard]] bool isPowerOfTwo() const { return m % 2 == 0; }
  /// Whether m is odd, and not a prime.
  [[nodiscard]] bool isComposite() const { return !isPowerOfTwo() && totient != m - 1; }
  /// The distinct primes that divide m, in increasing order.
  [[nodiscard]] std::vector<uint32_t> primeFactors() const;
  [[nodiscard]] uint32_t dimension() const { return totient; }
  /// The order of 2 modulo an odd m; otherwise 1.
  [[nodiscard]] uint32_t slotDegree() const { return order; }
  /// The most that a plaintext can have. `Parameters::slots` has those of a scheme.
  [[nodiscard]] uint32_t slots() const { return dimension() / order; }
  [[nodiscard]] unsigned logNttSize() const;
  /// Words in one limb in NTT or product form. They exceed an odd m.
  [[nodiscard]] size_t nttSize() const { return size_t{1} << logNttSize(); }
  /// Words in one limb in coefficient form, those past `dimension()` being zero. Buffer offsets
  /// and sizes are counted in this unit.
  [[nodiscard]] size_t unitWords() const { return nttSize() / nttUnits(); }
  [[nodiscard]] uint32_t nttUnits() const { return isPowerOfTwo() ? 1 : 2; }
  /// The NTT needs a root of unity of order 2 to this power, so primes are 1 modulo that.
  [[nodiscard]] unsigned logRootOrder() const { return logNttSize() + (isPowerOfTwo() ? 1 : 0); }

  bool operator==(const Ring &) const = default;

private:
  uint32_t m;
  uint32_t order;
  uint32_t totient;
};

} // namespace ringsmith
