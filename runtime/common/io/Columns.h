#pragma once

#include "runtime/common/netlist/Netlist.h"

#include <unordered_map>

namespace ringsmith {

/// One number in a row of CSV.
struct Column {
  std::string name;
  std::vector<uint32_t> wires; ///< From bit 0 up.
  bool isSecret = true;        ///< Then no message shows its values.
  Notation notation = {};
};

/// A column for each element of each port. A netlist that declares the wires `a[0]`, `a[1]`, ...
/// out of order has a port for each, to keep its order of wires; here they join in the column `a`.
std::vector<Column> columnsOf(std::span<const Port> ports);

/// The consecutive columns that one of NumPy's arrays holds: a port's, or a single one.
struct ColumnGroup {
  std::string name;
  std::vector<uint64_t> shape;
  size_t columns;
};

/// `columns` are those of `ports`.
std::vector<ColumnGroup> groupColumns(std::span<const Column> columns, std::span<const Port> ports);

/// Each name is defused.
std::string formatHeader(std::span<const Column> columns);

/// Finds columns by the fields of a header, as `formatHeader` or a person writes them.
class ColumnIndex {
public:
  static constexpr size_t kNone = SIZE_MAX;

  /// Of several columns with one name, the first is found.
  explicit ColumnIndex(std::span<const Column> columns);

  /// Letter case is ignored if no name fits exactly, and only one fits without it.
  [[nodiscard]] size_t find(const std::string &field) const;

private:
  std::unordered_map<std::string, size_t> exact;
  std::unordered_map<std::string, size_t> loose;
};

} // namespace ringsmith
