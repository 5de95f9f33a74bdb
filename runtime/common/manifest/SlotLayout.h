#pragma once

#include "runtime/common/params/GateParameters.h"
#include "runtime/common/params/Parameters.h"

#include <algorithm>
#include <ranges>

namespace ringsmith {

/// One of the `count` batches of an evaluation.
struct Batch {
  uint64_t index;
  uint64_t count;
  uint64_t firstRow;
  uint32_t rows;     ///< Only the last of a run may be short.
  uint32_t pass = 0; ///< Of `passes` over all the batches.
  uint32_t passes = 1;

  [[nodiscard]] uint64_t endRow() const { return firstRow + rows; }
};

/// Where the rows of a batch lie in the slots, as `Manifest::lanes` describes.
class SlotLayout {
public:
  SlotLayout(const Parameters &parameters, uint32_t lanes)
      : laneCount(lanes), rowCount(parameters.slots() / lanes),
        half(parameters.ring.dimension() / 2) {}
  explicit SlotLayout(const GateParameters &gates)
      : laneCount(1), rowCount(gates.rows), half(gates.rows) {}

  [[nodiscard]] uint32_t lanes() const { return laneCount; }
  /// The rows of one batch.
  [[nodiscard]] uint32_t rows() const { return rowCount; }
  [[nodiscard]] uint64_t batches(uint64_t allRows) const {
    return (allRows + rowCount - 1) / rowCount;
  }
  [[nodiscard]] Batch batch(uint64_t index, uint64_t allRows) const {
    const uint64_t first = index * rowCount;
    return {index, batches(allRows), first,
            static_cast<uint32_t>(std::min<uint64_t>(rowCount, allRows - first))};
  }
  [[nodiscard]] auto eachBatch(uint64_t allRows) const {
    return std::views::iota(uint64_t{0}, batches(allRows)) |
           std::views::transform(
               [*this, allRows](uint64_t index) { return batch(index, allRows); });
  }
  [[nodiscard]] size_t ciphertexts(size_t wires) const {
    return (wires + laneCount - 1) / laneCount;
  }
  [[nodiscard]] uint32_t slot(uint32_t row, uint32_t lane) const {
    const uint32_t stride = half / laneCount;
    return row / stride * half + lane * stride + row % stride;
  }

private:
  uint32_t laneCount;
  uint32_t rowCount;
  uint32_t half;
};

} // namespace ringsmith
