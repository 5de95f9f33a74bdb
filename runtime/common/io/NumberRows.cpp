#include "runtime/common/io/NumberRows.h"

#include "runtime/common/io/RowTable.h"
#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/netlist/NumberText.h"
#include "runtime/common/support/Error.h"

#include <algorithm>

namespace ringsmith {
namespace {

std::string formatCell(const Number &value, const Port &port) {
  const NumberType &type = port.number.value();
  if (port.notation.kind == Notation::Kind::Plain)
    return formatRounded(intoRange(value, type), type.precision);
  const std::string text = formatInteger(toWhole(value, port), port.notation);
  return port.notation.kind == Notation::Kind::Enum ? quoteCsvField(defuse(text)) : text;
}

void requireCsv(RowFormat format) {
  if (format != RowFormat::Csv)
    throw Error(Status::BadUsage, "--bits is for circuits of bits, but this one has numbers");
}

} // namespace

NumberRows NumberRows::select(std::span<const size_t> chosen) const {
  NumberRows result(chosen.size(), rowCount);
  for (size_t row = 0; row < rowCount; ++row)
    for (size_t wire = 0; wire < chosen.size(); ++wire)
      result.at(row, wire) = at(row, chosen[wire]);
  return result;
}

NumberRows NumberRows::pick(size_t first, size_t count, size_t step) const {
  NumberRows result(wireCount, count);
  for (size_t index = 0; index < count; ++index)
    std::ranges::copy(row((first + index * step) % rowCount), result.row(index).begin());
  return result;
}

void NumberRows::addUp(FormulaEvaluator &evaluator) const {
  evaluator.addUp([&](const FormulaEvaluator::RowVisitor &visit) {
    for (size_t index = 0; index < rowCount; ++index)
      visit(row(index));
  });
}

NumberRows NumberRows::through(const Formula &formula, uint64_t maxRows) const {
  checkRowCount(rowCount, maxRows);
  FormulaEvaluator evaluator(formula, rowCount);
  addUp(evaluator);
  NumberRows result(formula.outputs.size(), maxRows == 0 || hasRowResults(formula)
                                                ? rowCount
                                                : std::min<size_t>(rowCount, 1));
  for (size_t index = 0; index < result.count(); ++index)
    evaluator.evaluate(row(index), true, result.row(index));
  return result;
}

Number intoRange(const Number &value, const NumberType &type) {
  const Number &nearest = std::clamp(value, type.range.low, type.range.high);
  return abs(nearest - value) <= type.precision ? nearest : value;
}

Integer toWhole(const Number &value, const Port &port) {
  if (port.number.value().kind != NumberType::Kind::Real)
    return value.get_num();
  const Integer nearest(value + Number(value < 0 ? -1 : 1, 2));
  return port.notation.kind == Notation::Kind::Enum
             ? std::clamp<Integer>(nearest, 0, port.notation.names.size() - 1)
             : nearest;
}

void checkRowCount(uint64_t count, uint64_t maxRows) {
  if (maxRows != 0 && count > maxRows)
    throw Error(Status::BadInput, "there are " + std::to_string(count) +
                                      " rows, but the circuit declares at most " +
                                      std::to_string(maxRows));
}

std::function<NumberRows(size_t)> openNumberRows(InputFile &file, std::span<const Port> ports,
                                                 const RowOptions &options) {
  requireCsv(options.format);
  const auto table = openTable(file, ports, options);
  const auto kept = std::make_shared<const std::vector<Port>>(ports.begin(), ports.end());
  std::vector<CellType> types; // They point into `kept`.
  for (const Port &port : *kept)
    types.push_back(CellType::of(port.number.value(), port.notation));
  return [table, kept, types = std::move(types)](size_t most) {
    NumberRows rows(table->wanted().size());
    while (rows.count() < most && table->nextRow()) {
      rows.resize(rows.count() + 1);
      size_t column = 0;
      for (size_t port = 0; port < types.size(); ++port)
        for (const size_t end = column + (*kept)[port].elements(); column < end; ++column)
          rows.at(rows.count() - 1, column) = table->read(column, types[port]);
    }
    return rows;
  };
}

NumberRows parseNumberRows(std::string_view text, const std::string &name,
                           std::span<const Port> ports, const RowOptions &options) {
  InputFile file(name, std::as_bytes(std::span(text)));
  return openNumberRows(file, ports, options)(SIZE_MAX);
}

std::string formatNumberRows(const NumberRows &rows, std::span<const Port> ports,
                             RowFormat format) {
  requireCsv(format);
  std::string text = formatHeader(columnsOf(ports));
  for (size_t row = 0; row < rows.count(); ++row) {
    size_t wire = 0;
    for (const Port &port : ports)
      for (const size_t end = wire + port.elements(); wire < end; ++wire) {
        text += wire == 0 ? "" : ",";
        text += formatCell(rows.at(row, wire), port);
      }
    text += '\n';
  }
  return text;
}

} // namespace ringsmith
