#pragma once

#include "runtime/common/io/Cells.h"
#include "runtime/common/io/Columns.h"
#include "runtime/common/io/InputFile.h"
#include "runtime/common/io/RowOptions.h"

namespace ringsmith {

/// The values of some ports, row by row. Failures throw Error, beginning with the file's name.
class RowTable {
public:
  virtual ~RowTable() = default;

  /// Moves to the next row, if there is one. There must be a first. As with `CellReader`, the
  /// values are certain only once this has returned false.
  virtual bool nextRow() = 0;
  [[nodiscard]] virtual const std::vector<Column> &wanted() const = 0;
  /// The current row's value in one of those columns.
  virtual Number read(size_t column, const CellType &type) = 0;
};

/// CSV or NumPy's arrays, told apart by content. The file must outlive the result.
std::shared_ptr<RowTable> openTable(InputFile &file, std::span<const Port> ports,
                                    const RowOptions &options);

} // namespace ringsmith
