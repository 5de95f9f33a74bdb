#include "runtime/program/ClearRows.h"

#include "runtime/common/io/Parts.h"
#include "runtime/common/io/Reference.h"
#include "runtime/common/netlist/NumberText.h"
#include "runtime/common/support/Error.h"

namespace ringsmith {
namespace {

bool printsWithin(const Number &value, const Number &expected, const Number &precision) {
  if (precision == 0)
    return value == expected;
  return abs(parseDecimal(formatRounded(value, precision)).value() - expected) <= precision;
}

} // namespace

ClearRows ClearRows::withoutWires(const Program &program, uint64_t count) {
  return program.manifest.hasNumberRows() ? ClearRows(NumberRows(0, count))
                                          : ClearRows(Rows(0, count));
}

Rows ClearRows::toBits(std::span<const Port> ports) const {
  return bits() != nullptr ? *bits() : PartRows(*numbers(), ports).toBits();
}

size_t ClearRows::count() const {
  return std::visit([](const auto &held) { return held.count(); }, rows);
}

ClearRows ClearRows::select(std::span<const size_t> wires) const {
  return std::visit([&](const auto &held) { return ClearRows(held.select(wires)); }, rows);
}

ClearRows ClearRows::slice(size_t first, size_t count) const {
  return std::visit([&](const auto &held) { return ClearRows(held.pick(first, count, 1)); }, rows);
}

ClearRows ClearRows::repeatFirst(size_t count) const {
  return std::visit([&](const auto &held) { return ClearRows(held.pick(0, count, 0)); }, rows);
}

ClearRows ClearRows::cycle(size_t count) const {
  return std::visit([&](const auto &held) { return ClearRows(held.pick(0, count, 1)); }, rows);
}

bool ClearRows::matchesFirst(const ClearRows &other, size_t row, size_t wire) const {
  return bits() != nullptr ? bits()->bit(row, wire) == other.bits()->bit(0, wire)
                           : numbers()->at(row, wire) == other.numbers()->at(0, wire);
}

std::string ClearRows::format(std::span<const Port> ports, RowFormat format) const {
  return bits() != nullptr ? formatRows(*bits(), ports, format)
                           : formatNumberRows(*numbers(), writtenPorts(ports), format);
}

std::string ClearRows::formatHeader(std::span<const Port> ports, RowFormat rowFormat) const {
  return slice(0, 0).format(ports, rowFormat);
}

std::string ClearRows::formatLines(std::span<const Port> ports, RowFormat rowFormat) const {
  return format(ports, rowFormat).erase(0, formatHeader(ports, rowFormat).size());
}

void ClearRows::addTo(ArrayWriter &arrays, std::span<const Port> ports) const {
  std::visit([&](const auto &held) { arrays.add(held, writtenPorts(ports)); }, rows);
}

ClearRows ClearRows::throughReference(const Manifest &manifest) const {
  if (bits() != nullptr)
    return ClearRows(bits()->through(manifest.reference));
  return ClearRows(ringsmith::throughReference(manifest, *numbers()));
}

bool ClearRows::agreesWith(const ClearRows &expected, std::span<const Port> ports) const {
  if (bits() != nullptr || count() != expected.count())
    return rows == expected.rows;
  size_t wire = 0;
  for (const Port &port : ports)
    for (const size_t end = wire + port.wires(); wire < end; ++wire)
      for (size_t row = 0; row < count(); ++row)
        if (!printsWithin(numbers()->at(row, wire), expected.numbers()->at(row, wire),
                          port.number->precision))
          return false;
  return true;
}

double ClearRows::distanceTo(const ClearRows &expected) const {
  Number greatest;
  for (size_t row = 0; numbers() != nullptr && row < std::min(count(), expected.count()); ++row)
    for (size_t wire = 0; wire < numbers()->wires(); ++wire)
      greatest = std::max<Number>(
          greatest, abs(numbers()->at(row, wire) - expected.numbers()->at(row, wire)));
  return greatest.get_d();
}

void checkRowLimit(const Program &program, uint64_t count, const std::string &name) {
  try {
    checkRowCount(count, program.manifest.maxRows);
  } catch (const Error &failure) {
    throw Error(failure.status(), name + ": " + failure.what());
  }
}

} // namespace ringsmith
