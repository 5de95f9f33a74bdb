// Rows in the clear, of which only a batch is in memory at a time.
#pragma once

#include "runtime/common/io/InputFile.h"
#include "runtime/program/ClearRows.h"

namespace ringsmith {

struct RowSource {
  std::string name;
  uint64_t count = 0;
  /// Quickest if batches come in order. Failures throw Error.
  std::function<ClearRows(Batch)> read;

  /// The given wires of every row.
  [[nodiscard]] RowSource select(std::vector<size_t> wires) const;
};

/// Reads the whole file once, to count and to check its rows, so that no work is spent on a bad
/// one. A uniform port must have the same value in all. The program must outlive the result.
RowSource openRowFile(const Program &program, InputFile file, std::span<const Port> ports,
                      const RowOptions &options);

RowSource rowsWithoutWires(const Program &program, uint64_t count);

} // namespace ringsmith
