#include "runtime/common/io/Csv.h"

#include <algorithm>
#include <cctype>

namespace ringsmith {

constexpr size_t kMaxQuotedLength = 70;

CsvError::CsvError(const std::string &file, size_t line, size_t column, std::string reason)
    : Error(Status::BadInput,
            file + ":" + std::to_string(line) + ":" + std::to_string(column) + ": " + reason),
      line(line), column(column), reason(std::move(reason)) {}

bool CsvReader::atFieldEnd() const {
  return position == text.size() || text[position] == separator || text[position] == '\n' ||
         text[position] == '\r';
}

bool CsvReader::isBlank(char character) const {
  return character != separator && (character == ' ' || character == '\t');
}

/// Consumes one character, giving any line ending as LF.
char CsvReader::take() {
  const char character = text[position++];
  if (character != '\r' && character != '\n')
    return character;
  // A CRLF that is written in text mode on Windows gets a second CR.
  if (character == '\r' && text.substr(position).starts_with("\r\n"))
    ++position;
  if (character == '\r' && text.substr(position).starts_with('\n'))
    ++position;
  ++line;
  lineStart = position;
  return '\n';
}

void CsvReader::readQuoted(CsvField &field) {
  take();
  while (position < text.size()) {
    const char character = take();
    if (character == '"' && !text.substr(position).starts_with('"'))
      return;
    field.text += character == '"' ? take() : character;
  }
  field.unclosed = true;
}

bool CsvReader::skipComment() {
  const size_t first = text.find_first_not_of(" \t", position);
  if (comments == Comments::None || first == std::string_view::npos || text[first] != '#')
    return false;
  while (position < text.size() && take() != '\n') {
  }
  return true;
}

CsvField CsvReader::readField() {
  while (position < text.size() && isBlank(text[position]))
    take();
  CsvField field{.text = "", .line = line, .column = position - lineStart + 1};
  const bool isQuoted = text.substr(position).starts_with('"');
  if (isQuoted)
    readQuoted(field);
  while (!atFieldEnd()) {
    field.text += take();
    field.hasTail |= isQuoted && !isBlank(field.text.back());
  }
  field.text.erase(field.text.find_last_not_of(" \t") + 1);
  field.text.erase(0, field.text.find_first_not_of(" \t"));
  return field;
}

CsvRecord CsvReader::next() {
  skipped = 0;
  while (position < text.size()) {
    if (skipComment())
      continue;
    const bool isQuoted = text[position] == '"';
    CsvRecord record{readField()};
    while (position < text.size() && take() == separator)
      record.push_back(readField());
    if ((isQuoted && record.size() == 1) ||
        std::ranges::any_of(record, [](const CsvField &field) { return !field.text.empty(); }))
      return record;
    skipped = skipped != 0 ? skipped : record.front().line;
  }
  return {};
}

void checkQuotes(const std::string &file, const CsvRecord &record) {
  if (record.back().unclosed)
    throw CsvError(file, record.back(), "this quote is never closed");
  // A quote that opens by mistake is closed by the next one, and would swallow the rows between.
  for (const CsvField &field : record)
    if (field.hasTail && field.text.find('\n') != std::string::npos)
      throw CsvError(file, field, "this quote is closed in the middle of a field on a later line");
}

std::string inQuotes(std::string_view text) {
  std::string shown(text.substr(0, kMaxQuotedLength));
  std::ranges::replace_if(shown, [](unsigned char byte) { return std::iscntrl(byte) != 0; }, '?');
  return "'" + shown + (text.size() > kMaxQuotedLength ? "...'" : "'");
}

std::string lowerCase(std::string text) {
  for (char &character : text)
    character = static_cast<char>(std::tolower(static_cast<unsigned char>(character)));
  return text;
}

std::string defuse(const std::string &text) {
  const size_t first = text.find_first_not_of("' \t\r\n");
  const bool isFormula = first != std::string::npos &&
                         std::string_view("=+-@").find(text[first]) != std::string_view::npos;
  return isFormula ? "'" + text : text;
}

std::string quoteCsvField(const std::string &text) {
  if (text.find_first_of(",;\"\t\r\n ") == std::string::npos)
    return text;
  std::string quoted = "\"";
  for (const char character : text)
    quoted.append(character == '"' ? 2 : 1, character);
  return quoted + '"';
}

} // namespace ringsmith
