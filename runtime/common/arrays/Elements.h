// The elements of an array as values of a port or of a constant.
#pragma once

#include "runtime/common/arrays/Npy.h"
#include "runtime/common/io/Cells.h"

namespace ringsmith {

/// Why an element is no value of its type. It reads on from "the value", and never shows that.
struct BadElement {
  std::string reason;
};

/// Numbers are taken by value, and strings as the cells of CSV are. Throws BadElement.
///
/// A float stands for the end of a range, or for a decimal, if it is the float nearest to that:
/// `float32(0.1)` is above 0.1, but fits `real<0, 0.1>`.
Number readElement(const NpyArray &array, size_t index, const CellType &type);

/// All of an array that must have this shape. `typeName` is for messages. Failures throw Error.
std::vector<Number> readElements(const NpyArray &array, std::span<const uint64_t> shape,
                                 const CellType &type, const std::string &typeName);

} // namespace ringsmith
