#pragma once

#include "runtime/common/arrays/ArrayWriter.h"
#include "runtime/program/Program.h"

#include <variant>

namespace ringsmith {

/// Rows of bits or of numbers, as they are written.
class ClearRows {
public:
  explicit ClearRows(Rows bits) : rows(std::move(bits)) {}
  explicit ClearRows(NumberRows numbers) : rows(std::move(numbers)) {}
  static ClearRows withoutWires(const Program &program, uint64_t count);

  /// One of the two is null.
  [[nodiscard]] const Rows *bits() const { return std::get_if<Rows>(&rows); }
  [[nodiscard]] const NumberRows *numbers() const { return std::get_if<NumberRows>(&rows); }

  /// The wires of `ports`, which hold bits.
  [[nodiscard]] Rows toBits(std::span<const Port> ports) const;

  [[nodiscard]] size_t count() const;
  [[nodiscard]] ClearRows select(std::span<const size_t> wires) const;
  [[nodiscard]] ClearRows slice(size_t first, size_t count) const;
  [[nodiscard]] ClearRows repeatFirst(size_t count) const;
  /// Its rows in turn, until there are so many.
  [[nodiscard]] ClearRows cycle(size_t count) const;
  /// Whether one of its rows has the same value on a wire as the first row of `other`.
  [[nodiscard]] bool matchesFirst(const ClearRows &other, size_t row, size_t wire) const;
  /// What comes before the rows in a file, and the rows.
  [[nodiscard]] std::string formatHeader(std::span<const Port> ports, RowFormat format) const;
  [[nodiscard]] std::string formatLines(std::span<const Port> ports, RowFormat format) const;
  void addTo(ArrayWriter &arrays, std::span<const Port> ports) const;
  /// The outputs of the circuit as written, for these rows as its inputs.
  [[nodiscard]] ClearRows throughReference(const Manifest &manifest) const;
  /// Whether every value, as printed, is within its port's precision of the expected one.
  [[nodiscard]] bool agreesWith(const ClearRows &expected, std::span<const Port> ports) const;
  /// The greatest difference between two numbers in the same place; 0 for bits.
  [[nodiscard]] double distanceTo(const ClearRows &expected) const;

private:
  [[nodiscard]] std::string format(std::span<const Port> ports, RowFormat format) const;

  std::variant<Rows, NumberRows> rows;
};

/// Throws Error if the file `name` has more rows than the program may sum over.
void checkRowLimit(const Program &program, uint64_t count, const std::string &name);

} // namespace ringsmith
