#include "runtime/common/io/Parts.h"

#include "runtime/common/support/Error.h"

namespace ringsmith {
namespace {

/// `isSet` is asked for each part of a digit, by its position among the parts of all digits.
template <typename IsSet>
Number joinDigits(const Port &port, std::span<const PortForm::Digit> digits, const IsSet &isSet) {
  const PortForm &form = port.form.value();
  Integer key = form.base;
  size_t part = 0;
  for (const auto [shift, parts] : digits)
    for (uint32_t value = 1; value <= parts; ++value)
      if (isSet(part++))
        key += Integer(value) << shift;
  if (key < form.keyOf(form.value.range.low) || key > form.keyOf(form.value.range.high))
    throw Error(Status::BadInput, "port '" + port.name + "' is outside its range");
  return form.numberOf(key);
}

/// `valueOf` gets a port, its digits, a row, and the first wire of an element.
template <typename ValueOf>
NumberRows joinElements(size_t count, std::span<const Port> ports, const ValueOf &valueOf) {
  NumberRows values(countPortWires(writtenPorts(ports)), count);
  size_t wire = 0;
  size_t column = 0;
  for (const Port &port : ports) {
    const std::vector<PortForm::Digit> digits =
        port.form ? port.form->digits() : std::vector<PortForm::Digit>();
    const size_t parts = port.form ? port.form->parts() : 1;
    for (const size_t end = wire + port.wires(); wire < end; wire += parts, ++column)
      for (size_t row = 0; row < count; ++row)
        values.at(row, column) = valueOf(port, digits, row, wire);
  }
  return values;
}

} // namespace

PartRows::PartRows(const NumberRows &rows, std::span<const Port> ports) : rows(rows) {
  size_t column = 0;
  for (const Port &port : ports) {
    const Port written = port.written();
    const size_t index = units.size();
    units.push_back(port.form ? port.form->unit() : Number(1));
    paddings.push_back(written.number.value().padding());
    for (const size_t end = column + written.wires(); column < end; ++column) {
      if (!port.form || port.form->hasWord)
        wires.push_back({column, 0, index});
      if (port.form)
        addParts(*port.form, column, index);
    }
  }
}

void PartRows::addParts(const PortForm &form, size_t column, size_t port) {
  const size_t first = digits.size();
  for (const PortForm::Digit &digit : form.digits()) {
    for (uint32_t value = 1; value <= digit.parts; ++value)
      wires.push_back({digits.size(), value, port});
    digits.emplace_back(rows.count() + 1);
  }
  Integer rest;
  for (size_t row = 0; row <= rows.count(); ++row) {
    rest = form.keyOf(row < rows.count() ? rows.at(row, column) : paddings[port]) - form.base;
    for (size_t digit = first; digit < digits.size(); ++digit, rest >>= form.digitBits)
      digits[digit][row] = rest.get_ui() & ((1U << form.digitBits) - 1);
  }
}

const Number &PartRows::at(size_t row, size_t wire) const {
  const auto &[column, digitValue, port] = wires[wire];
  if (digitValue == 0)
    return row < rows.count() ? rows.at(row, column) : paddings[port];
  return digits[column][std::min(row, rows.count())] == digitValue ? units[port] : zero;
}

Rows PartRows::toBits() const {
  Rows bits(wires.size(), rows.count());
  for (size_t wire = 0; wire < wires.size(); ++wire)
    for (size_t row = 0; row < rows.count(); ++row)
      bits.setBit(row, wire, sgn(at(row, wire)) != 0);
  return bits;
}

NumberRows PartRows::toNumbers() const {
  NumberRows numbers(wires.size(), rows.count());
  for (size_t row = 0; row < rows.count(); ++row)
    for (size_t wire = 0; wire < wires.size(); ++wire)
      numbers.at(row, wire) = at(row, wire);
  return numbers;
}

NumberRows joinParts(const NumberRows &wires, std::span<const Port> ports) {
  return joinElements(
      wires.count(), ports,
      [&](const Port &port, std::span<const PortForm::Digit> digits, size_t row, size_t first) {
        if (!port.form || port.form->hasWord)
          return wires.at(row, first);
        return joinDigits(port, digits,
                          [&](size_t part) { return sgn(wires.at(row, first + part)) != 0; });
      });
}

NumberRows joinParts(const Rows &wires, std::span<const Port> ports) {
  return joinElements(
      wires.count(), ports,
      [&](const Port &port, std::span<const PortForm::Digit> digits, size_t row, size_t first) {
        return joinDigits(port, digits, [&](size_t part) { return wires.bit(row, first + part); });
      });
}

} // namespace ringsmith
