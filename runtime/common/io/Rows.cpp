#include "runtime/common/io/Rows.h"

#include "runtime/common/io/Columns.h"

#include <algorithm>

namespace ringsmith {
namespace {

void appendHex(std::string &text, const Rows &rows, size_t row, std::span<const uint32_t> wires) {
  const size_t width = wires.size();
  text += "0x";
  for (size_t digit = (width + 3) / 4; digit-- > 0;) {
    unsigned value = 0;
    for (size_t bit = 4 * digit; bit < std::min(4 * digit + 4, width); ++bit)
      value |= static_cast<unsigned>(rows.bit(row, wires[bit])) << bit % 4;
    text += "0123456789abcdef"[value];
  }
}

void appendCsvRow(std::string &text, const Rows &rows, size_t row,
                  std::span<const Column> columns) {
  for (const Column &column : columns) {
    if (&column != columns.data())
      text += ',';
    appendHex(text, rows, row, column.wires);
  }
}

} // namespace

Rows Rows::through(const Netlist &netlist) const {
  Rows result(netlist.outputs.size(), rowCount);
  for (size_t block = 0; block < blocks(); ++block) {
    const size_t used = std::min(kBlockRows, rowCount - block * kBlockRows);
    const auto outputs = netlist.evaluate(std::span(words).subspan(block * wireCount, wireCount));
    for (size_t wire = 0; wire < outputs.size(); ++wire)
      result.words[block * outputs.size() + wire] =
          outputs[wire] & ~uint64_t{0} >> (kBlockRows - used);
  }
  return result;
}

Rows Rows::select(std::span<const size_t> chosen) const {
  Rows result(chosen.size(), rowCount);
  for (size_t block = 0; block < blocks(); ++block)
    for (size_t wire = 0; wire < chosen.size(); ++wire)
      result.words[block * chosen.size() + wire] = words[block * wireCount + chosen[wire]];
  return result;
}

Rows Rows::pick(size_t first, size_t count, size_t step) const {
  Rows result(wireCount, count);
  for (size_t row = 0; row < count; ++row)
    for (size_t wire = 0; wire < wireCount; ++wire)
      result.setBit(row, wire, bit((first + row * step) % rowCount, wire));
  return result;
}

std::string formatRows(const Rows &rows, std::span<const Port> ports, RowFormat format) {
  const std::vector<Column> columns = columnsOf(ports);
  std::string text = format == RowFormat::Csv ? formatHeader(columns) : "";
  for (size_t row = 0; row < rows.count(); ++row) {
    if (format == RowFormat::Csv)
      appendCsvRow(text, rows, row, columns);
    else
      for (size_t wire = 0; wire < rows.wires(); ++wire)
        text += static_cast<char>('0' + static_cast<int>(rows.bit(row, wire)));
    text += '\n';
  }
  return text;
}

} // namespace ringsmith
