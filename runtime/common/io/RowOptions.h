#pragma once

#include "runtime/common/io/DecimalMark.h"
#include "runtime/common/netlist/Netlist.h"

namespace ringsmith {

/// The last two are for writing. A reader of `Csv` takes them too, and tells by the content.
enum class RowFormat { Csv, Bits, Npy, Npz };

inline bool isArrays(RowFormat format) { return format >= RowFormat::Npy; }

/// That of a file to write: what its name says, or else `text`.
inline RowFormat formatOfOutput(std::string_view path, RowFormat text) {
  return path.ends_with(".npy") ? RowFormat::Npy : path.ends_with(".npz") ? RowFormat::Npz : text;
}

/// How to read some ports from a file of rows.
struct RowOptions {
  RowOptions(RowFormat format = RowFormat::Csv, DecimalMark decimal = DecimalMark::Unstated)
      : format(format), decimal(decimal) {}

  RowFormat format;
  DecimalMark decimal;
  /// The circuit's remaining ports, whose columns are never taken for the wanted ones. If the file
  /// lacks any of the inputs, its rows pair up with another file's by position. Both are read only
  /// while the file is opened.
  std::span<const Port> otherInputs;
  std::span<const Port> outputs;
};

} // namespace ringsmith
