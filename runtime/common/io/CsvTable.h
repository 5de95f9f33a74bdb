// CSV as people save it: any common separator, a title above the header, extra columns.
#pragma once

#include "runtime/common/io/CsvStream.h"
#include "runtime/common/io/RowTable.h"

namespace ringsmith {

/// Its errors begin `name:line:column`. The file must outlive this.
class CsvTable : public RowTable {
public:
  CsvTable(InputFile &file, std::span<const Port> ports, const RowOptions &options);

  bool nextRow() override;
  [[nodiscard]] const std::vector<Column> &wanted() const override { return columns; }
  Number read(size_t column, const CellType &type) override;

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
