// Reads ROWS as people save them: any common separator, a title above the header, extra columns.
#include "runtime/io/Columns.h"
#include "runtime/io/Csv.h"
#include "runtime/io/Rows.h"
#include "runtime/support/Error.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <map>
#include <optional>

namespace ringsmith {
namespace {

constexpr size_t kMaxLinesAboveHeader = 20;
constexpr size_t kMaxQuotedLength = 70;

/// A line that may be the header: the reader just past it, and the field of each column.
struct Header {
  CsvReader reader;
  CsvRecord fields;
  std::vector<std::vector<size_t>> matches;
  std::vector<CsvRecord> linesAbove;

  [[nodiscard]] size_t found() const {
    return std::ranges::count_if(matches, [](const auto &match) { return !match.empty(); });
  }
};

std::string lowerCase(std::string text) {
  for (char &character : text)
    character = static_cast<char>(std::tolower(static_cast<unsigned char>(character)));
  return text;
}

std::string quoted(const std::string &text) {
  std::string shown = text.substr(0, kMaxQuotedLength);
  std::ranges::replace_if(shown, [](unsigned char byte) { return std::iscntrl(byte) != 0; }, '?');
  return "'" + shown + (text.size() > kMaxQuotedLength ? "...'" : "'");
}

/// Letter case is ignored, but only for a field that is not exactly some column's name.
std::vector<std::vector<size_t>> matchColumns(const CsvRecord &fields,
                                              std::span<const Column> columns) {
  std::map<std::string, size_t> exact;
  std::multimap<std::string, size_t> loose;
  for (size_t column = 0; column < columns.size(); ++column) {
    exact.emplace(columns[column].name, column);
    loose.emplace(lowerCase(columns[column].name), column);
  }
  std::vector<std::vector<size_t>> matches(columns.size());
  for (size_t field = 0; field < fields.size(); ++field) {
    const std::string lower = lowerCase(fields[field].text);
    if (const auto match = exact.find(fields[field].text); match != exact.end())
      matches[match->second].push_back(field);
    else if (loose.count(lower) == 1)
      matches[loose.find(lower)->second].push_back(field);
  }
  return matches;
}

/// Returns the digits' value in 32-bit words, lowest first, stopping once it exceeds `width` bits.
std::vector<uint32_t> parseDigits(std::string_view digits, unsigned base, uint32_t width) {
  std::vector<uint32_t> words{0};
  for (const char digit : digits) {
    uint64_t carry = digit <= '9' ? digit - '0' : digit - 'a' + 10;
    for (uint32_t &word : words) {
      carry += uint64_t{word} * base;
      word = static_cast<uint32_t>(carry);
      carry >>= 32;
    }
    if (carry != 0)
      words.push_back(static_cast<uint32_t>(carry));
    if (words.size() > width / 32 + 1)
      break;
  }
  return words;
}

bool looksLikeAnInteger(const std::string &text) {
  const std::string lower = lowerCase(text);
  if (lower.starts_with("0x") || lower.starts_with("0b"))
    return lower.find_first_not_of("0123456789abcdef", 2) == std::string::npos;
  return !lower.empty() && lower.find_first_not_of("0123456789") == std::string::npos;
}

std::string whyNotAnInteger(const std::string &text) {
  if (text.starts_with('-'))
    return "is negative, but a bit vector is unsigned";
  if (text.find_first_not_of("0123456789abcdef") == std::string::npos)
    return "is not a decimal number; write hex with 0x in front";
  if (text.find_first_not_of("0123456789.,e+") == std::string::npos)
    return "is not a plain integer; a spreadsheet may have changed it, so store the column as text";
  return "is not an integer in decimal, 0x hex or 0b binary";
}

class RowParser {
public:
  RowParser(std::string_view text, const std::string &name, std::span<const Port> ports)
      : text(text), name(name), columns(columnsOf(ports)), rows(countWires(ports)) {}

  Rows parseCsv() {
    Header header = findHeader();
    checkHeader(header);
    checkLinesAbove(header);
    for (CsvRecord record; !(record = header.reader.next()).empty();)
      addCsvRow(record, header);
    return finish();
  }

  Rows parseBits() {
    CsvReader reader(text, ',');
    for (CsvRecord record; !(record = reader.next()).empty();)
      if (!record.front().text.starts_with('#'))
        addBitsRow(record.front());
    return finish();
  }

private:
  [[noreturn]] void fail(const CsvField &at, const std::string &message, size_t offset = 0) const {
    throw Error(Status::BadInput, name + ":" + std::to_string(at.line) + ":" +
                                      std::to_string(at.column + offset) + ": " + message);
  }

  Rows finish() {
    if (rows.count() == 0)
      throw Error(Status::BadInput, name + ": there are no rows");
    return std::move(rows);
  }

  /// The header is the first line, under any separator, that names the most columns.
  [[nodiscard]] Header findHeader() const {
    std::optional<Header> best;
    for (const char separator : {',', ';', '\t', '|'}) {
      CsvReader reader(text, separator);
      for (std::vector<CsvRecord> above; above.size() <= kMaxLinesAboveHeader;) {
        const CsvRecord fields = reader.next();
        if (fields.empty())
          break;
        Header header{reader, fields, matchColumns(fields, columns), above};
        if (!best || header.found() > best->found())
          best = std::move(header);
        above.push_back(fields);
      }
    }
    if (!best)
      throw Error(Status::BadInput, name + ": there is no header and there are no rows");
    return *best;
  }

  void checkHeader(const Header &header) const {
    for (size_t column = 0; column < columns.size(); ++column) {
      const std::vector<size_t> &match = header.matches[column];
      if (match.empty())
        fail(header.fields.front(),
             "the header has no column " + quoted(columns[column].name) +
                 (header.found() == 0
                      ? "; the first line must name the ports, unless --bits is given"
                      : ""));
      if (match.size() > 1)
        fail(header.fields[match[1]],
             "the header names " + quoted(columns[column].name) + " twice");
    }
  }

  /// A title is skipped, but a row must not be.
  void checkLinesAbove(const Header &header) const {
    for (const CsvRecord &record : header.linesAbove)
      if (!columns.empty() &&
          std::ranges::all_of(header.matches, [&](const std::vector<size_t> &match) {
            return match.front() < record.size() && looksLikeAnInteger(record[match.front()].text);
          }))
        fail(record.front(), "this looks like a row, but is above the header on line " +
                                 std::to_string(header.fields.front().line));
  }

  void addCsvRow(const CsvRecord &record, const Header &header) {
    if (record.back().unclosed)
      fail(record.back(), "this quote is never closed");
    for (size_t field = header.fields.size(); field < record.size(); ++field)
      if (!record[field].text.empty())
        fail(record[field], "this row has " + std::to_string(record.size()) +
                                " fields, but the header has " +
                                std::to_string(header.fields.size()));
    rows.resize(rows.count() + 1);
    for (size_t column = 0; column < columns.size(); ++column) {
      const size_t field = header.matches[column].front();
      if (field >= record.size() || record[field].text.empty())
        fail(record[std::min(field, record.size() - 1)],
             "this row has no value for " + quoted(columns[column].name));
      addValue(record[field], columns[column]);
    }
  }

  void addValue(const CsvField &field, const Column &column) {
    const uint32_t width = column.wires.size();
    auto refuse = [&](const std::string &reason) {
      fail(field, "column " + quoted(column.name) + ": " + quoted(field.text) + " " + reason);
    };
    const std::string lower = lowerCase(field.text);
    unsigned base = lower.starts_with("0x") ? 16 : 10;
    if (lower.starts_with("0b"))
      base = 2;
    const std::string_view digits = std::string_view(lower).substr(base == 10 ? 0 : 2);
    const std::string_view allowed = std::string_view("0123456789abcdef").substr(0, base);
    if (digits.empty() || digits.find_first_not_of(allowed) != std::string_view::npos)
      refuse(whyNotAnInteger(lower));
    if (base == 10 && digits.size() > 1 && digits.starts_with('0'))
      refuse("has a leading zero; write hex with 0x in front, and decimal without the zero");
    const std::vector<uint32_t> words = parseDigits(digits, base, width);
    const size_t bits = 32 * (words.size() - 1) + std::bit_width(words.back());
    if (bits > width)
      refuse("does not fit " + std::to_string(width) + (width == 1 ? " bit" : " bits"));
    for (size_t bit = 0; bit < bits; ++bit)
      rows.setBit(rows.count() - 1, column.wires[bit], (words[bit / 32] >> bit % 32 & 1) != 0);
  }

  void addBitsRow(const CsvField &field) {
    const std::string bits = field.text.substr(0, field.text.find_first_of(" \t;"));
    if (const size_t bad = bits.find_first_not_of("01"); bad != std::string::npos)
      fail(field, "expected 0 or 1, found " + quoted(bits.substr(bad, 1)), bad);
    if (bits.size() != rows.wires())
      fail(field, "expected " + std::to_string(rows.wires()) + " bits, found " +
                      std::to_string(bits.size()));
    rows.resize(rows.count() + 1);
    for (size_t wire = 0; wire < bits.size(); ++wire)
      rows.setBit(rows.count() - 1, wire, bits[wire] == '1');
  }

  std::string_view text;
  const std::string &name;
  std::vector<Column> columns;
  Rows rows;
};

} // namespace

Rows parseRows(std::string_view text, const std::string &name, std::span<const Port> ports,
               RowFormat format) {
  if (text.find('\0') != std::string_view::npos)
    throw Error(Status::BadInput,
                name + ": this is UTF-16 or not text; save the rows as UTF-8 CSV");
  if (constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF"; text.starts_with(kByteOrderMark))
    text.remove_prefix(kByteOrderMark.size());
  RowParser parser(text, name, ports);
  return format == RowFormat::Csv ? parser.parseCsv() : parser.parseBits();
}

} // namespace ringsmith
