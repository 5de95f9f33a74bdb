#pragma once

#include "runtime/common/support/Error.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ringsmith {

/// A cell without its quotes and surrounding blanks, and where it starts, counting from 1.
struct CsvField {
  std::string text;
  size_t line = 1;
  size_t column = 1;
  bool unclosed = false; ///< Its opening quote has no partner.
  bool hasTail = false;  ///< Text follows its closing quote.
};

using CsvRecord = std::vector<CsvField>;

/// Bad input at a place in a file.
struct CsvError : Error {
  CsvError(const std::string &file, size_t line, size_t column, std::string reason);
  CsvError(const std::string &file, const CsvField &field, std::string reason)
      : CsvError(file, field.line, field.column, std::move(reason)) {}

  size_t line;
  size_t column;
  std::string reason;
};

/// Splits text into records. Lines end in LF, CRLF or CR; a quoted field may span them.
class CsvReader {
public:
  enum class Comments : uint8_t { None, Hash };

  CsvReader(std::string_view text, char separator, Comments comments)
      : text(text), separator(separator), comments(comments) {}

  /// Returns the next record that has something in it, or is a lone `""`, as a missing value is
  /// written in a file of one column. At the end, it returns one without fields.
  CsvRecord next();
  /// The line of the first empty record that the last call of `next` passed over, or 0.
  [[nodiscard]] size_t skippedLine() const { return skipped; }

  /// Whether more text could change the last record, or the ending of its line.
  [[nodiscard]] bool atEnd() const { return position + 1 >= text.size(); }
  /// How much of the text lies before the line in hand.
  [[nodiscard]] size_t passed() const { return lineStart; }
  /// Goes on in a text that begins with the line in hand.
  void continueIn(std::string_view rest) {
    text = rest;
    position -= lineStart;
    lineStart = 0;
  }

private:
  [[nodiscard]] bool atFieldEnd() const;
  [[nodiscard]] bool isBlank(char character) const;
  char take();
  bool skipComment();
  void readQuoted(CsvField &field);
  CsvField readField();

  std::string_view text;
  char separator;
  Comments comments;
  size_t skipped = 0;
  size_t position = 0;
  size_t line = 1;
  size_t lineStart = 0;
};

/// Throws CsvError if a quote has swallowed more than its field.
void checkQuotes(const std::string &file, const CsvRecord &record);

/// For a message: in quotes, shortened, and without control characters.
std::string inQuotes(std::string_view text);
std::string lowerCase(std::string text);

/// Text that a spreadsheet would take for a formula, such as `=1+1`, gets an apostrophe in front.
/// Text that already has apostrophes before such a start gets one more, so no two become equal.
std::string defuse(const std::string &text);
/// Quotes `text` if a reader would otherwise split or trim it.
std::string quoteCsvField(const std::string &text);

} // namespace ringsmith
