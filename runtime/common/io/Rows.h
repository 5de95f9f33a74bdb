// ROWS: the values of ports in the clear, one evaluation a row.
#pragma once

#include "runtime/common/io/RowOptions.h"

#include <functional>
#include <string_view>

namespace ringsmith {

/// Rows of bits, sliced in blocks of 64 rows: a word for each wire, a bit for each row.
class Rows {
public:
  static constexpr size_t kBlockRows = 64;

  explicit Rows(size_t wires, size_t count = 0) : wireCount(wires) { resize(count); }

  [[nodiscard]] size_t wires() const { return wireCount; }
  [[nodiscard]] size_t count() const { return rowCount; }
  [[nodiscard]] size_t blocks() const { return (rowCount + kBlockRows - 1) / kBlockRows; }
  /// Grows to `count` rows; the new ones are zero.
  void resize(size_t count) {
    rowCount = count;
    words.resize(blocks() * wireCount);
  }

  [[nodiscard]] bool bit(size_t row, size_t wire) const {
    return (words[row / kBlockRows * wireCount + wire] >> row % kBlockRows & 1) != 0;
  }
  void setBit(size_t row, size_t wire, bool value) {
    uint64_t &word = words[row / kBlockRows * wireCount + wire];
    const size_t shift = row % kBlockRows;
    word = (word & ~(uint64_t{1} << shift)) | static_cast<uint64_t>(value) << shift;
  }

  /// Returns the netlist's outputs, for these rows as its inputs.
  [[nodiscard]] Rows through(const Netlist &netlist) const;
  /// Returns the given wires of every row.
  [[nodiscard]] Rows select(std::span<const size_t> chosen) const;
  /// Returns `count` rows: `first`, `first + step`, and so on, round and round.
  [[nodiscard]] Rows pick(size_t first, size_t count, size_t step) const;

  bool operator==(const Rows &) const = default;

private:
  size_t wireCount;
  size_t rowCount = 0;
  std::vector<uint64_t> words; ///< [block][wire]; bits past the last row are zero.
};

class InputFile;

/// Each call of the result gives the next rows, at most so many, with the wires of `ports`. They
/// are sound only once a call has reached the end. The file must have a row, and outlive the
/// result. Errors begin `name:line:column`.
std::function<Rows(size_t)> openRows(InputFile &file, std::span<const Port> ports,
                                     const RowOptions &options);
/// All of them at once.
Rows parseRows(std::string_view text, const std::string &name, std::span<const Port> ports,
               const RowOptions &options);
std::string formatRows(const Rows &rows, std::span<const Port> ports, RowFormat format);

} // namespace ringsmith
