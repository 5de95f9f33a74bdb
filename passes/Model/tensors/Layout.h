// Where the elements of a tensor lie in the lanes of its ciphertexts.
//
// A convolution leaves each output in the lanes of its window, so that a tap is one rotation for
// all windows. A stride then leaves gaps, which further channels fill: *multiplexed packing* (Lee
// et al., 2022). After a stride of 2 over an image of 4 x 4, the channels a to d lie as
//
//   a b a b
//   c d c d
//   a b a b
//   c d c d
//
// Every gap that is filled multiplies the distances between inputs and outputs, and so the next
// layer's diagonals. So the narrowest gaps may stay empty where a row has lanes to spare.
#pragma once

#include "runtime/common/netlist/LinearMap.h"

namespace ringsmith::tensors {

enum class Gaps : uint8_t { Filled, EmptyIfSpare };

struct Layout {
  /// A power of two. A ciphertext repeats its first so many lanes until they fill a row.
  uint32_t period = 1;
  /// For each element, its ciphertext times the period, plus its lane. Other lanes hold padding.
  std::vector<uint32_t> places;

  static Layout inOrder(size_t elements, uint32_t period);
  /// For the output of `map`, on at most `lanes` lanes.
  static Layout after(const LinearMap &map, const Layout &input, uint32_t lanes, Gaps gaps);

  [[nodiscard]] uint32_t vectorOf(size_t element) const { return places[element] / period; }
  [[nodiscard]] uint32_t laneOf(size_t element) const { return places[element] % period; }
  /// The ciphertexts that hold any element, rising.
  [[nodiscard]] std::vector<uint32_t> vectors() const;
};

} // namespace ringsmith::tensors
