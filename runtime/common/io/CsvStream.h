#pragma once

#include "runtime/common/io/Csv.h"
#include "runtime/common/io/DecimalMark.h"
#include "runtime/common/io/InputFile.h"

namespace ringsmith {

/// The records of a file of UTF-8 text, of which only a part is in memory at a time. The file must
/// outlive this. Failures throw Error.
class CsvStream {
public:
  CsvStream(InputFile &file, CsvReader::Comments comments);
  CsvStream(const CsvStream &) = delete; // The reader points into the text.

  /// Before `start`: what a first line `# decimal point` or `# decimal comma` states, which must
  /// not contradict `given`; or else that.
  [[nodiscard]] DecimalMark decimalMark(DecimalMark given) const;
  /// The separators of fields, the likeliest first. A file of one column is taken to have that one.
  [[nodiscard]] std::string separators(DecimalMark mark) const;
  /// Before `start`: the first records under one separator, at most `count`.
  std::vector<CsvRecord> peek(char separator, size_t count);
  void start(char separator) { reader = CsvReader(text, separator, comments); }
  /// As `CsvReader::next`.
  CsvRecord next();
  /// Throws if an empty row came just before the last record. The file has one column, or else
  /// only some of the ports.
  void refuseEmptyRow(bool hasOneColumn) const;

private:
  void readMore();

  InputFile &file;
  CsvReader::Comments comments;
  std::string text;
  std::string statedSeparator; ///< By a first line such as `sep=;`, which is for Excel.
  bool hasEnded = false;
  CsvReader reader{"", ',', comments};
};

} // namespace ringsmith
