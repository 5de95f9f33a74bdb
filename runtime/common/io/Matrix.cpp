#include "runtime/common/io/Matrix.h"

#include "runtime/common/io/CsvStream.h"

#include <algorithm>

namespace ringsmith {
namespace {

constexpr size_t kMaxCellLength = 16000;

/// A spreadsheet pads every line to the length of its longest.
void dropPadding(CsvRecord &line) {
  while (!line.empty() && line.back().text.empty())
    line.pop_back();
}

/// The first that leaves only values on the first line, or else the one that leaves the most.
char findSeparator(CsvStream &stream, DecimalMark mark) {
  char best = ',';
  size_t most = 0;
  for (const char separator : stream.separators(mark))
    for (CsvRecord &line : stream.peek(separator, 1)) {
      dropPadding(line);
      const size_t values = std::ranges::count_if(line, [](const CsvField &field) {
        return field.text.size() <= kMaxCellLength && looksLikeAValue(field.text);
      });
      if (values == line.size())
        return separator;
      if (values > most)
        std::tie(best, most) = std::pair(separator, values);
    }
  return best;
}

} // namespace

std::vector<Number> readMatrix(InputFile &file, const MatrixType &type) {
  CsvStream stream(file, CsvReader::Comments::Hash);
  const DecimalMark mark = stream.decimalMark(DecimalMark::Unstated);
  const char separator = findSeparator(stream, mark);
  stream.start(separator);
  CellReader cells(file.name(), separator, mark);
  const auto refuseShape = [&](size_t line, const std::string &what, size_t found, size_t needed) {
    throw CsvError(file.name(), line, 1,
                   "the number of " + what + " is " + std::to_string(found) + ", but " + type.name +
                       " needs " + std::to_string(needed));
  };

  std::vector<Number> values;
  size_t width = type.columns;
  size_t lines = 0;
  size_t lastLine = 1;
  // No empty line can hide a missing value, since the type gives their number.
  for (CsvRecord line; !(line = stream.next()).empty();) {
    checkQuotes(file.name(), line);
    dropPadding(line);
    if (line.empty())
      continue;
    for (const CsvField &field : line) {
      if (field.text.empty())
        throw CsvError(file.name(), field, "a value is missing here");
      if (field.text.size() > kMaxCellLength)
        throw CsvError(file.name(), field,
                       "a number has at most " + std::to_string(kMaxCellLength) + " digits");
      if (Number value = cells.read({field}, type.cells); values.size() < type.rows * type.columns)
        values.push_back(std::move(value));
    }
    if (lines++ == 0 && type.rows == 1 && line.size() == 1)
      width = 1;
    lastLine = line.front().line;
    if (line.size() != width)
      refuseShape(lastLine, "values on this line", line.size(), width);
  }
  if (const size_t needed = type.rows * type.columns / width; lines != needed)
    refuseShape(lastLine, "lines with values", lines, needed);
  cells.finish();
  return values;
}

} // namespace ringsmith
