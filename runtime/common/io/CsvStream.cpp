#include "runtime/common/io/CsvStream.h"

namespace ringsmith {
namespace {

constexpr size_t kLeastRead = size_t{1} << 16;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

} // namespace

CsvStream::CsvStream(InputFile &file, CsvReader::Comments comments)
    : file(file), comments(comments) {
  readMore();
  if (text.starts_with(kByteOrderMark))
    text.erase(0, kByteOrderMark.size());
  for (const std::string separator : {",", ";", "\t", "|"})
    if (const std::string line = "sep=" + separator;
        text.starts_with(line + '\n') || text.starts_with(line + '\r')) {
      statedSeparator = separator;
      text.erase(0, line.size());
    }
}

/// Doubles the text, so that a long record is not split again and again.
void CsvStream::readMore() {
  const size_t known = text.size();
  const size_t wanted = std::max(known, kLeastRead);
  text.resize(known + wanted);
  const size_t count = file.read(std::as_writable_bytes(std::span(text).subspan(known)));
  text.resize(known + count);
  hasEnded = count < wanted;
  if (text.find('\0', known) != std::string::npos)
    throw Error(Status::BadInput,
                file.name() + ": this is UTF-16 or not text; save it as UTF-8 CSV");
}

DecimalMark CsvStream::decimalMark(DecimalMark given) const {
  std::string line = lowerCase(text.substr(0, text.find_first_of("\r\n")));
  // A spreadsheet may have quoted and padded it.
  std::erase_if(line, [](char each) {
    return std::string_view("\" \t,;|").find(each) != std::string_view::npos;
  });
  if (line != "#decimalpoint" && line != "#decimalcomma")
    return given;
  const DecimalMark stated = line == "#decimalpoint" ? DecimalMark::Point : DecimalMark::Comma;
  if (given != DecimalMark::Unstated && given != stated)
    throw CsvError(file.name(), 1, 1, "this line contradicts --decimal");
  return stated;
}

std::vector<CsvRecord> CsvStream::peek(char separator, size_t count) {
  for (;; readMore()) {
    CsvReader attempt(text, separator, comments);
    std::vector<CsvRecord> records;
    for (CsvRecord record; records.size() < count && !(record = attempt.next()).empty();)
      records.push_back(record);
    if (hasEnded || !attempt.atEnd())
      return records;
  }
}

CsvRecord CsvStream::next() {
  for (;;) {
    CsvReader attempt = reader;
    // A record that reaches the end of the text may go on in the file.
    if (CsvRecord record = attempt.next(); hasEnded || !attempt.atEnd()) {
      reader = attempt;
      return record;
    }
    text.erase(0, reader.passed());
    readMore();
    reader.continueIn(text);
  }
}

void CsvStream::refuseEmptyRow(bool hasOneColumn) const {
  if (reader.skippedLine() != 0)
    throw CsvError(file.name(), reader.skippedLine(), 1,
                   std::string("this row is empty; fill it in or delete it, since ") +
                       (hasOneColumn ? "in a file of one column it may be a missing value"
                                     : "the rows of a file with only some of the ports pair up "
                                       "with the others' by position"));
}

std::string CsvStream::separators(DecimalMark mark) const {
  return statedSeparator + (mark == DecimalMark::Comma ? ";\t|," : ",;\t|");
}

} // namespace ringsmith
