// ROWS as NumPy saves them: an `.npy` file for one port, or an `.npz` file with an array for each.
#pragma once

#include "runtime/common/arrays/Npy.h"
#include "runtime/common/io/RowTable.h"

namespace ringsmith {

/// Whether the file begins as one of those does. Nothing of it is used up.
bool holdsArrays(InputFile &file);

/// The first axis of an array is the rows, and one without that axis is the same in all. In place
/// of a port's array, an archive may have one for each of its columns, such as `x[0]`.
class ArrayTable : public RowTable {
public:
  /// Reads the whole file.
  ArrayTable(InputFile &file, std::span<const Port> ports, const RowOptions &options);

  bool nextRow() override { return row++ < rowCount; }
  [[nodiscard]] const std::vector<Column> &wanted() const override { return columns; }
  Number read(size_t column, const CellType &type) override;

private:
  /// A column's value in a row is the element `first + row * stride`.
  struct Source {
    size_t array;
    size_t first;
    size_t stride;
  };

  void readArchive(std::string bytes, std::span<const Port> ports, const RowOptions &options);
  void add(NpyArray array, const ColumnGroup &group);
  [[noreturn]] void fail(const std::string &reason) const;

  std::string name;
  std::vector<Column> columns;
  std::vector<NpyArray> arrays;
  std::vector<Source> sources;
  std::optional<std::string> firstWithRows; ///< The name of the array that gave `rowCount`.
  uint64_t rowCount = 1;
  uint64_t row = 0; ///< Counts from 1.
};

} // namespace ringsmith
