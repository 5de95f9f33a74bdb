#pragma once

#include "runtime/common/manifest/SlotLayout.h"

#include <span>
#include <vector>

namespace ringsmith {

/// How rows are cut into batches. They come in *runs*, such as the files of several parties, and
/// each run begins a batch. With 4 rows in a batch, runs of 5 and 2 give batches of 4, 1 and 2.
class RowRuns {
public:
  RowRuns(const SlotLayout &layout, std::span<const uint64_t> runs) : batchRows(layout.rows()) {
    for (const uint64_t rows : runs)
      append(rows);
  }
  RowRuns(const SlotLayout &layout, uint64_t rows) : RowRuns(layout, std::span(&rows, 1)) {}

  /// A run that fills its last batch merges with the next, so equal cuts have equal runs.
  void append(uint64_t count) {
    if (ends.empty() || (rows() - startOf(ends.size() - 1).row) % batchRows != 0)
      ends.push_back({rows(), batches()});
    ends.back().row += count;
    ends.back().batch += (count + batchRows - 1) / batchRows;
  }

  [[nodiscard]] uint64_t rows() const { return startOf(ends.size()).row; }
  [[nodiscard]] uint64_t batches() const { return startOf(ends.size()).batch; }
  /// The rows of each run.
  [[nodiscard]] std::vector<uint64_t> lengths() const {
    std::vector<uint64_t> all(ends.size());
    for (size_t run = 0; run < ends.size(); ++run)
      all[run] = ends[run].row - startOf(run).row;
    return all;
  }

  /// `index` is below `batches`.
  [[nodiscard]] Batch batch(uint64_t index) const {
    const size_t run = std::ranges::upper_bound(ends, index, {}, &Position::batch) - ends.begin();
    const uint64_t first = startOf(run).row + (index - startOf(run).batch) * batchRows;
    return {index, batches(), first,
            static_cast<uint32_t>(std::min(batchRows, ends.at(run).row - first))};
  }

private:
  struct Position {
    uint64_t row;
    uint64_t batch;
  };

  [[nodiscard]] Position startOf(size_t run) const {
    return run == 0 ? Position{0, 0} : ends[run - 1];
  }

  uint64_t batchRows;
  std::vector<Position> ends;
};

} // namespace ringsmith
