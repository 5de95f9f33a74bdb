// CSV as people save it: any common separator, a title above the header, extra columns.
#pragma once

#include "runtime/common/io/Cells.h"
#include "runtime/common/io/Columns.h"
#include "runtime/common/io/CsvStream.h"
#include "runtime/common/io/RowOptions.h"

namespace ringsmith {

/// The values of some ports, row by row. Failures throw Error, beginning `name:line:column`. The
/// file must outlive this.
class CsvTable {
public:
  CsvTable(InputFile &file, std::span<const Port> ports, const RowOptions &options);

  /// Moves to the next row, if there is one. There must be a first. As with `CellReader`, the
  /// values are certain only once this has returned false.
  bool nextRow();
  [[nodiscard]] const std::vector<Column> &wanted() const { return columns; }
  /// The current row's value in one of those columns.
  Number read(size_t column, const CellType &type);

private:
  /// A line that may be the header, and the fields of each column.
  struct Header {
    char separator;
    CsvRecord fields;
    std::vector<std::vector<size_t>> matches;
    bool hasOtherInputs = false; ///< Whether it names all those that are not wanted too.
    std::vector<CsvRecord> linesAbove = {};

    [[nodiscard]] size_t found() const;
  };

  [[nodiscard]] Header findHeader(const RowOptions &options);
  void checkHeader(bool hasBits) const;
  void checkLinesAbove() const;
  void checkRow() const;

  std::string name;
  std::vector<Column> columns;
  CsvStream stream;
  DecimalMark mark;
  Header header;
  size_t namedFields; ///< The fields of the header, without empty ones at its end.
  CellReader cells;
  CsvRecord record;
  size_t rowsRead = 0;
};

} // namespace ringsmith
