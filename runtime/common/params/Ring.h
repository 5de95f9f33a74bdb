#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace ringsmith {

/// One factor of a decomposition ring: the part of Z[X]/Phi_m, for a prime m, that X -> X^2 fixes.
/// Its basis is the Gaussian periods, each the sum of `order` roots of unity.
struct Axis {
  uint32_t prime;   ///< m.
  uint32_t order;   ///< d, that of 2 modulo m.
  uint32_t periods; ///< g = (m - 1) / d.
};

/// A ring of one of three kinds:
///  - Z[X]/Phi_m for an odd m, for bits. It is *padded*: elements are multiplied by a cyclic NTT
///    long enough that the product does not wrap. That is then folded if m is prime, and otherwise
///    reduced as in ring/Barrett.h.
///  - Z[X]/Phi_m for a power of two, for numbers. Phi_m is X^(m/2) + 1, and the NTT is negacyclic.
///  - A *decomposition ring*, the tensor product of two axes, in which every dimension is a slot
///    modulo any power of 2. An element is a row of g1 coefficients for each period of the second
///    axis. docs/rings.md has the mathematics.
class Ring {
public:
  static constexpr unsigned kMinLogNttSize = 11;
  static constexpr unsigned kMaxLogNttSize = 18;
  /// Slots are fields GF(2^d), whose elements must fit a machine word.
  static constexpr unsigned kMaxSlotDegree = 63;

  /// Throws Error, with the reason, unless the ring is supported.
  explicit Ring(uint32_t id);
  /// The rings of a kind that the compiler chooses from, by increasing m.
  static const std::vector<Ring> &primeRings();
  /// Those, and then the composite rings whose dimension is a power of two.
  static const std::vector<Ring> &paddedRings();
  static std::vector<Ring> powerOfTwoRings();
  static const std::vector<Ring> &decompositionRings();

  static bool namesDecomposition(uint32_t id);
  /// The id of the decomposition ring of two primes. Throws Error if there is none.
  static uint32_t decompositionId(uint64_t first, uint64_t second);
  /// An id as `--ring` spells it, such as 65537 or 8191x2731, and back. Text that is neither a
  /// positive number nor a decomposition ring throws Error.
  static std::string spell(uint32_t id);
  /// For messages: "the ring m = 257", or "the decomposition ring 127x31".
  static std::string describe(uint32_t id);
  static uint32_t parseId(std::string_view text);

  /// One word that names it: m, or the two primes of a decomposition ring in its halves.
  [[nodiscard]] uint32_t id() const { return identity; }
  [[nodiscard]] std::string name() const { return spell(identity); }
  /// m. For a decomposition ring it is m1 m2, the index of the cyclotomic ring that holds it.
  [[nodiscard]] uint32_t index() const { return m; }

  [[nodiscard]] bool isPowerOfTwo() const { return m % 2 == 0; }
  [[nodiscard]] bool isDecomposition() const { return identity != m; }
  [[nodiscard]] bool isPadded() const { return !isPowerOfTwo() && !isDecomposition(); }
  /// Whether it is padded, and m is not a prime.
  [[nodiscard]] bool isComposite() const { return isPadded() && degree != m - 1; }
  /// The distinct primes that divide m, in increasing order.
  [[nodiscard]] std::vector<uint32_t> primeFactors() const;
  /// The axes of a decomposition ring. The first is the long one, along which coefficients are
  /// adjacent.
  [[nodiscard]] std::array<Axis, 2> axes() const;

  [[nodiscard]] uint32_t dimension() const { return degree; }
  /// The order of 2 modulo m on a padded ring; otherwise 1.
  [[nodiscard]] uint32_t slotDegree() const { return order; }
  /// The most that a plaintext can have. `Parameters::slots` has those of a scheme.
  [[nodiscard]] uint32_t slots() const { return dimension() / order; }
  /// The most slots that one row of numbers may take.
  [[nodiscard]] uint32_t mostLanes() const { return isPowerOfTwo() ? dimension() / 2 : 1; }

  /// Words in one limb in NTT or product form. They exceed a padded ring's m.
  [[nodiscard]] size_t nttSize() const { return limbWords; }
  /// Words in one limb in coefficient form. Buffer offsets and sizes are counted in this unit.
  /// The words past `dimension()` are zero on a padded ring, and mean nothing on a decomposition
  /// ring.
  [[nodiscard]] size_t unitWords() const { return nttSize() / nttUnits(); }
  [[nodiscard]] uint32_t nttUnits() const { return isPadded() ? 2 : 1; }
  /// The coefficients in a row of a decomposition ring; 0 on any other.
  [[nodiscard]] uint32_t rowLength() const { return isDecomposition() ? axes()[0].periods : 0; }
  /// On a decomposition ring a unit has room for rows this far apart, which start on 32 bytes.
  [[nodiscard]] uint32_t alignedRowWords() const { return alignRow(axes()[0].periods); }
  static constexpr uint32_t alignRow(uint32_t length) { return (length + 7) / 8 * 8; }

  /// This and the next are for the rings whose NTT has a power-of-two size.
  [[nodiscard]] unsigned logNttSize() const;
  /// The NTT needs a root of unity of order 2 to this power, so primes are 1 modulo that.
  [[nodiscard]] unsigned logRootOrder() const { return logNttSize() + (isPowerOfTwo() ? 1 : 0); }

  bool operator==(const Ring &) const = default;

private:
  uint32_t identity;
  uint32_t m;
  uint32_t order;
  uint32_t degree;
  uint32_t limbWords = 0;
};

} // namespace ringsmith
