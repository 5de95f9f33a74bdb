// A constant that a file holds: CSV without a header, in which `#` begins a comment line.
#pragma once

#include "runtime/common/io/Cells.h"
#include "runtime/common/io/InputFile.h"

namespace ringsmith {

struct MatrixType {
  size_t rows;
  size_t columns;
  CellType cells;
  std::string name; ///< For messages, such as `real[2][3]`.
};

/// The values, row by row. A matrix of one row may be written as a column. Failures throw Error,
/// which is a CsvError unless the file is not text.
std::vector<Number> readMatrix(InputFile &file, const MatrixType &type);

} // namespace ringsmith
