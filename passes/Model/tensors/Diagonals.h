// A linear map between two layouts, as a sum of rotated ciphertexts times diagonals (Halevi and
// Shoup, 2014). A rotation is split into a baby step before the product and a giant step after it.
//
// If the output has a shorter period than the input, there are only that many diagonals. They give
// partial sums, which rotations by multiples of that period then fold together (Juvekar et al.,
// 2018).
#pragma once

#include "passes/Model/tensors/Layout.h"

#include <optional>

namespace ringsmith::tensors {

class Diagonals {
public:
  struct Diagonal {
    uint32_t target; ///< The ciphertext of the output.
    uint32_t giant;  ///< In units of `babySteps`.
    uint32_t source; ///< The ciphertext of the input.
    int32_t baby;    ///< From minus half of `babySteps` up to half.
    uint32_t index;  ///< Of its entries.
    auto operator<=>(const Diagonal &) const = default;
  };

  /// Lane i of a diagonal is `weights[pattern[i]]`, as it must be before the giant step.
  struct Lanes {
    std::vector<double> weights;
    std::vector<int32_t> pattern;
  };

  /// Nothing if they would not fit the memory.
  static std::optional<Diagonals> find(const LinearMap &map, const Layout &from, const Layout &to);
  /// How many there are, by a few of the windows.
  static size_t estimate(const LinearMap &map, const Layout &from, const Layout &to);

  /// Numbers the weights as they first occur, so that alike diagonals have one pattern.
  void read(const Diagonal &diagonal, Lanes &lanes);

  std::vector<Diagonal> all; ///< Sorted.
  uint32_t babySteps = 1;    ///< A power of two.

private:
  Diagonals(const LinearMap &map, const Layout &from, const Layout &to);

  bool collect(const LinearMap &map, const Layout &from, const Layout &to);
  [[nodiscard]] Diagonal split(Diagonal whole, uint32_t babies) const;
  [[nodiscard]] double countRotations(uint32_t babies) const;

  uint32_t offsets; ///< The shorter of the two periods.
  uint32_t period;  ///< The longer.
  bool isFolded;
  std::vector<double> weights;     ///< 0, then the map's, then any sums of those.
  std::vector<uint32_t> entries;   ///< [diagonal][lane], as positions in `weights`.
  std::vector<int32_t> renumbered; ///< For each weight; negative between calls of `read`.
};

} // namespace ringsmith::tensors
