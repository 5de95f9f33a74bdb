#pragma once

#include "runtime/common/io/Columns.h"
#include "runtime/common/io/NumberRows.h"

namespace ringsmith {

/// Gathers rows, batch by batch, into an `.npy` or `.npz` file. Failures throw Error.
///
/// An array's type follows from its port alone: `uint64`, `int64`, `float64` or `datetime64[D]`,
/// and strings as CSV has them for all that those cannot hold.
class ArrayWriter {
public:
  explicit ArrayWriter(RowFormat format) : format(format) {}

  /// Refuses ports that a file of this format cannot hold.
  static void check(RowFormat format, std::span<const Port> ports);

  /// Ports that get a single row, where others get more, have that value in all.
  void add(const Rows &rows, std::span<const Port> ports);
  void add(const NumberRows &rows, std::span<const Port> ports);
  std::string finish();

private:
  struct Array {
    ColumnGroup group;
    std::string_view descriptor = {}; ///< Empty for strings.
    std::vector<uint64_t> words = {};
    std::vector<std::string> strings = {};
    uint64_t rows = 0;
  };

  /// The array of a group, which is about to get so many more rows.
  Array &extend(const ColumnGroup &group, size_t rows);
  static std::string formatArray(Array array, uint64_t rows);

  RowFormat format;
  std::vector<Array> arrays;
  std::unordered_map<std::string, size_t> byName;
};

} // namespace ringsmith
