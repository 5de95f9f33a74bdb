// Reads ROWS of bit vectors.
#include "runtime/common/arrays/ArrayTable.h"
#include "runtime/common/io/CsvStream.h"
#include "runtime/common/io/Rows.h"

#include <utility>

namespace ringsmith {
namespace {

void addValue(Rows &rows, RowTable &table, size_t column) {
  const std::vector<uint32_t> &wires = table.wanted()[column].wires;
  const Number value = table.read(column, CellType::ofBits(wires.size()));
  for (size_t bit = 0; bit < wires.size(); ++bit)
    rows.setBit(rows.count() - 1, wires[bit], mpz_tstbit(value.get_num_mpz_t(), bit) != 0);
}

void addBitsRow(Rows &rows, const std::string &name, const CsvField &field) {
  const std::string bits = field.text.substr(0, field.text.find_first_of(" \t;"));
  if (const size_t bad = bits.find_first_not_of("01"); bad != std::string::npos)
    throw CsvError(name, field.line, field.column + bad,
                   "expected 0 or 1, found " + inQuotes(bits.substr(bad, 1)));
  if (bits.size() != rows.wires())
    throw CsvError(name, field,
                   "expected " + std::to_string(rows.wires()) + " bits, found " +
                       std::to_string(bits.size()));
  rows.resize(rows.count() + 1);
  for (size_t wire = 0; wire < bits.size(); ++wire)
    rows.setBit(rows.count() - 1, wire, bits[wire] == '1');
}

std::function<Rows(size_t)> openColumns(InputFile &file, std::span<const Port> ports,
                                        const RowOptions &options) {
  const auto table = openTable(file, ports, options);
  return [table, wires = countPortWires(ports)](size_t most) {
    Rows rows(wires);
    while (rows.count() < most && table->nextRow()) {
      rows.resize(rows.count() + 1);
      for (size_t column = 0; column < table->wanted().size(); ++column)
        addValue(rows, *table, column);
    }
    return rows;
  };
}

std::function<Rows(size_t)> openBits(InputFile &file, std::span<const Port> ports,
                                     const RowOptions &options) {
  const auto stream = std::make_shared<CsvStream>(file, CsvReader::Comments::Hash);
  stream->start(',');
  return [stream, name = file.name(), wires = countPortWires(ports),
          isPaired = !options.otherInputs.empty(), hasRows = false](size_t most) mutable {
    Rows rows(wires);
    for (CsvRecord record; rows.count() < most && !(record = stream->next()).empty();) {
      if (std::exchange(hasRows, true) && isPaired)
        stream->refuseEmptyRow(false);
      addBitsRow(rows, name, record.front());
    }
    if (!hasRows)
      throw Error(Status::BadInput, name + ": there are no rows");
    return rows;
  };
}

} // namespace

std::function<Rows(size_t)> openRows(InputFile &file, std::span<const Port> ports,
                                     const RowOptions &options) {
  const bool isBits = options.format == RowFormat::Bits && !holdsArrays(file);
  return (isBits ? openBits : openColumns)(file, ports, options);
}

Rows parseRows(std::string_view text, const std::string &name, std::span<const Port> ports,
               const RowOptions &options) {
  InputFile file(name, std::as_bytes(std::span(text)));
  return openRows(file, ports, options)(SIZE_MAX);
}

} // namespace ringsmith
