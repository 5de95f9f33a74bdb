// Any bytes as weights: they are refused with an Error, or else fill the shape and fit the type.
#include "runtime/common/io/Matrix.h"

#include <cstdlib>

using namespace ringsmith;

static void check(std::span<const std::byte> bytes, const MatrixType &type, const Interval &range) {
  std::vector<Number> values;
  try {
    InputFile file("weights", bytes);
    values = readMatrix(file, type);
  } catch (const Error &) {
    return;
  }
  if (values.size() != type.rows * type.columns)
    std::abort();
  for (const Number &value : values)
    if (value < range.low || value > range.high ||
        (type.cells.kind != CellType::Kind::Real && value.get_den() != 1))
      std::abort();
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const NumberType reals{NumberType::Kind::Real, {-1e6, 1e6}, 0};
  static const NumberType integers{NumberType::Kind::Integer, {-1000, 1e30}, 0};
  const std::span<const std::byte> bytes = std::as_bytes(std::span(data, size));
  check(bytes, {1, 3, CellType::of(reals), "real[3]"}, reals.range);
  check(bytes, {2, 3, CellType::of(integers), "integer[2][3]"}, integers.range);
  check(bytes, {1, 1, CellType::ofBits(1), "bit"}, {0, 1});
  return 0;
}
