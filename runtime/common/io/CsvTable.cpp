#include "runtime/common/io/CsvTable.h"

#include <algorithm>

namespace ringsmith {
namespace {

constexpr size_t kMaxLinesAboveHeader = 20;

std::vector<Column> allColumns(std::vector<Column> wanted, std::span<const Column> otherInputs,
                               std::span<const Port> outputs) {
  wanted.insert(wanted.end(), otherInputs.begin(), otherInputs.end());
  std::ranges::move(columnsOf(outputs), std::back_inserter(wanted));
  return wanted;
}

} // namespace

size_t CsvTable::Header::found() const {
  return std::ranges::count_if(matches, [](const auto &match) { return !match.empty(); });
}

CsvTable::CsvTable(InputFile &file, std::span<const Port> ports, const RowOptions &options)
    : name(file.name()), columns(columnsOf(ports)), stream(file, CsvReader::Comments::None),
      mark(stream.decimalMark(options.decimal)), header(findHeader(options)),
      namedFields(header.fields.size()), cells(name, header.separator, mark) {
  checkHeader(ports.empty() || !ports.front().number);
  checkLinesAbove();
  while (namedFields > 1 && header.fields[namedFields - 1].text.empty())
    --namedFields;
  stream.start(header.separator);
  for (size_t line = 0; line <= header.linesAbove.size(); ++line)
    stream.next();
}

/// The header is the first line, under any separator, that names the most columns.
CsvTable::Header CsvTable::findHeader(const RowOptions &options) {
  const std::vector<Column> others = columnsOf(options.otherInputs);
  const size_t inputs = columns.size() + others.size();
  const ColumnIndex index(allColumns(columns, others, options.outputs));
  std::optional<Header> best;
  for (const char separator : stream.separators(mark)) {
    const std::vector<CsvRecord> lines = stream.peek(separator, kMaxLinesAboveHeader + 1);
    for (auto line = lines.begin(); line != lines.end(); ++line) {
      Header candidate{separator, {}, std::vector<std::vector<size_t>>(inputs)};
      for (size_t field = 0; field < line->size(); ++field)
        if (const size_t column = index.find((*line)[field].text); column < inputs)
          candidate.matches[column].push_back(field);
      const size_t foundOfAll = candidate.found();
      candidate.matches.resize(columns.size());
      if (best && candidate.found() <= best->found())
        continue;
      candidate.fields = *line;
      candidate.hasOtherInputs = foundOfAll == inputs;
      candidate.linesAbove.assign(lines.begin(), line);
      best = std::move(candidate);
      if (best->found() == columns.size())
        return std::move(*best);
    }
  }
  if (!best)
    throw Error(Status::BadInput, name + ": there is no header and there are no rows");
  return std::move(*best);
}

void CsvTable::checkHeader(bool hasBits) const {
  for (size_t column = 0; column < columns.size(); ++column) {
    const std::vector<size_t> &match = header.matches[column];
    if (match.empty())
      throw CsvError(name, header.fields.front(),
                     "the header has no column " + inQuotes(columns[column].name) +
                         (header.found() != 0 ? ""
                          : hasBits ? "; the first line must name the ports, unless --bits is given"
                                    : "; the first line must name the ports"));
    if (match.size() > 1)
      throw CsvError(name, header.fields[match[1]],
                     "the header names " + inQuotes(columns[column].name) + " twice");
  }
}

/// A title is skipped, but a row must not be.
void CsvTable::checkLinesAbove() const {
  for (const CsvRecord &line : header.linesAbove)
    if (!columns.empty() &&
        std::ranges::equal(header.matches, columns, [&](const auto &match, const Column &column) {
          return match.front() < line.size() &&
                 looksLikeAValue(line[match.front()].text, column.notation);
        }))
      throw CsvError(name, line.front(),
                     "this looks like a row, but is above the header on line " +
                         std::to_string(header.fields.front().line));
}

bool CsvTable::nextRow() {
  record = stream.next();
  if (record.empty()) {
    if (rowsRead == 0)
      throw Error(Status::BadInput, name + ": there are no rows");
    cells.finish();
    return false;
  }
  if (namedFields == 1 || !header.hasOtherInputs)
    stream.refuseEmptyRow(namedFields == 1);
  checkRow();
  ++rowsRead;
  return true;
}

void CsvTable::checkRow() const {
  checkQuotes(name, record);
  // Even an empty field too many shows that a comma within a value has moved the rest along.
  for (size_t field = namedFields; field < record.size(); ++field)
    if (field >= header.fields.size() || !record[field].text.empty())
      throw CsvError(name, record[field],
                     "this row has " + std::to_string(record.size()) +
                         " fields, but the header names " + std::to_string(namedFields) +
                         (header.separator == ','
                              ? "; if it has decimal commas, write points, and if commas separate "
                                "its thousands, leave them out"
                              : ""));
}

Number CsvTable::read(size_t column, const CellType &type) {
  const size_t field = header.matches[column].front();
  if (field >= record.size() || record[field].text.empty())
    throw CsvError(name, record[std::min(field, record.size() - 1)],
                   "this row has no value for " + inQuotes(columns[column].name));
  return cells.read({record[field], columns[column].name, rowsRead, columns[column].isSecret},
                    type);
}

} // namespace ringsmith
