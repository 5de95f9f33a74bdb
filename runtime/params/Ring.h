#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace ringsmith {

/// The ring Z[X]/Phi_m for a prime m. Its elements have m - 1 coefficients, and are multiplied by
/// a cyclic NTT long enough that the product does not wrap.
class Ring {
public:
  static constexpr unsigned kMinLogNttSize = 11;
  static constexpr unsigned kMaxLogNttSize = 18;
  /// Slots are fields GF(2^d), whose elements must fit a machine word.
  static constexpr unsigned kMaxSlotDegree = 63;

  /// Throws Error, with the reason, unless `index` is the m of a ring in `all()`.
  explicit Ring(uint32_t index);
  /// Every supported ring, by increasing m.
  static const std::vector<Ring> &all();

  [[nodiscard]] uint32_t index() const { return m; }
  [[nodiscard]] uint32_t dimension() const { return m - 1; }
  /// The order of 2 modulo m.
  [[nodiscard]] uint32_t slotDegree() const { return order; }
  [[nodiscard]] uint32_t slots() const { return dimension() / order; }
  [[nodiscard]] unsigned logNttSize() const;
  /// Words in one limb in NTT or product form.
  [[nodiscard]] size_t nttSize() const { return size_t{1} << logNttSize(); }
  /// Words in one limb in coefficient form, those past `dimension()` being zero. Buffer offsets
  /// and sizes are counted in this unit.
  [[nodiscard]] size_t unitWords() const { return nttSize() / 2; }

  bool operator==(const Ring &) const = default;

private:
  uint32_t m;
  uint32_t order;
};

} // namespace ringsmith
