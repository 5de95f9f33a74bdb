// ROWS for ports of numbers.
#pragma once

#include "runtime/common/io/Rows.h"
#include "runtime/common/netlist/Formula.h"

namespace ringsmith {

class FormulaEvaluator;

class NumberRows {
public:
  explicit NumberRows(size_t wires, size_t count = 0) : wireCount(wires) { resize(count); }

  [[nodiscard]] size_t wires() const { return wireCount; }
  [[nodiscard]] size_t count() const { return rowCount; }
  /// Grows or shrinks to `count` rows; new ones are zero.
  void resize(size_t count) {
    rowCount = count;
    values.resize(count * wireCount);
  }

  Number &at(size_t row, size_t wire) { return values[row * wireCount + wire]; }
  [[nodiscard]] const Number &at(size_t row, size_t wire) const {
    return values[row * wireCount + wire];
  }
  std::span<Number> row(size_t row) {
    return std::span(values).subspan(row * wireCount, wireCount);
  }
  [[nodiscard]] std::span<const Number> row(size_t row) const {
    return std::span(values).subspan(row * wireCount, wireCount);
  }

  /// Returns the given wires of every row.
  [[nodiscard]] NumberRows select(std::span<const size_t> chosen) const;
  /// As `Rows::pick`.
  [[nodiscard]] NumberRows pick(size_t first, size_t count, size_t step) const;

  /// Completes the totals over these rows.
  void addUp(FormulaEvaluator &evaluator) const;
  /// Returns a whole circuit's outputs, for these rows as its inputs. Unless `maxRows` is 0, the
  /// circuit sums over the rows: more than that many are refused, and the result may be one row.
  [[nodiscard]] NumberRows through(const Formula &formula, uint64_t maxRows) const;

  bool operator==(const NumberRows &) const = default;

private:
  size_t wireCount;
  size_t rowCount = 0;
  std::vector<Number> values; ///< [row][wire]
};

/// Noise may carry a real just past its range, where the true value cannot be.
Number intoRange(const Number &value, const NumberType &type);

/// The integer that a port writes, unless it is one of plain reals. Other reals are rounded.
Integer toWhole(const Number &value, const Port &port);

/// Throws if `maxRows` is not 0 and `count` exceeds it.
void checkRowCount(uint64_t count, uint64_t maxRows);

/// As `openRows`, and each value must be within its port's range. `RowFormat::Bits` is bad usage,
/// here and below.
std::function<NumberRows(size_t)> openNumberRows(InputFile &file, std::span<const Port> ports,
                                                 const RowOptions &options);
NumberRows parseNumberRows(std::string_view text, const std::string &name,
                           std::span<const Port> ports, const RowOptions &options = {});
/// Reals are rounded as `formatRounded` does, to their port's precision.
std::string formatNumberRows(const NumberRows &rows, std::span<const Port> ports,
                             RowFormat format = RowFormat::Csv);

} // namespace ringsmith
