// Between rows as they are written, and the wires of ports that have a `PortForm`.
#pragma once

#include "runtime/common/io/NumberRows.h"

namespace ringsmith {

/// The wires of `ports`, for rows that have their written values. The rows must outlive this.
class PartRows {
public:
  PartRows(const NumberRows &rows, std::span<const Port> ports);

  /// Any row past the last has the wires of each port's `NumberType::padding`.
  [[nodiscard]] const Number &at(size_t row, size_t wire) const;
  [[nodiscard]] Rows toBits() const;
  [[nodiscard]] NumberRows toNumbers() const;

private:
  struct Wire {
    size_t column;       ///< In `rows`, or in `digits` if it has a value.
    uint32_t digitValue; ///< 0 if the wire is the number itself.
    size_t port;
  };

  void addParts(const PortForm &form, size_t column, size_t port);

  const NumberRows &rows;
  std::vector<Wire> wires;
  std::vector<std::vector<uint16_t>> digits; ///< Each for every row, and then for the padding.
  std::vector<Number> units;                 ///< For each port.
  std::vector<Number> paddings;
  Number zero;
};

/// The written values of the wires of `ports`. Throws Error if parts make no value of their type.
NumberRows joinParts(const NumberRows &wires, std::span<const Port> ports);
NumberRows joinParts(const Rows &wires, std::span<const Port> ports);

} // namespace ringsmith
