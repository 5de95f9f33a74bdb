// NumPy's `.npy` format, versions 1 to 3: a header that is a Python literal, then the elements.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ringsmith {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// One array, whose elements count in C order whatever the file's is. Nothing is ever unpickled.
class NpyArray {
public:
  enum class Kind : uint8_t { Bool, Signed, Unsigned, Float, Date, Bytes, Unicode };

  /// Throws Error, beginning with `name`, unless `file` is exactly one array of a known type.
  NpyArray(std::string name, std::string file);

  [[nodiscard]] const std::string &name() const { return shownName; }
  [[nodiscard]] const std::vector<uint64_t> &shape() const { return extents; }
  [[nodiscard]] Kind kind() const { return elementKind; }
  /// As NumPy says it, such as `float32`.
  [[nodiscard]] std::string typeName() const;
  /// The significant bits of a float.
  [[nodiscard]] int floatDigits() const;
  /// How many of a date's units make a day.
  [[nodiscard]] int64_t ticksPerDay() const { return ticks; }

  /// Each requires an element of its kind. A bool is unsigned, a date signed, and text UTF-8.
  [[nodiscard]] uint64_t unsignedAt(size_t index) const;
  [[nodiscard]] int64_t signedAt(size_t index) const;
  [[nodiscard]] double floatAt(size_t index) const;
  [[nodiscard]] std::string textAt(size_t index) const;

private:
  [[noreturn]] void fail(const std::string &reason) const;
  void readType(const std::string &descriptor);
  void checkSize() const;
  [[nodiscard]] size_t offsetOf(size_t index) const;
  [[nodiscard]] uint64_t wordAt(size_t offset, size_t size) const;

  std::string shownName;
  std::string bytes;
  size_t dataOffset = 0;
  std::vector<uint64_t> extents;
  Kind elementKind = Kind::Bool;
  size_t elementBytes = 0;
  int64_t ticks = 1;
  bool isBigEndian = false;
  bool isFortranOrder = false;
};

/// What comes before the elements, in C order. `descriptor` is their type, such as `<f8`.
std::string formatNpyHeader(std::string_view descriptor, std::span<const uint64_t> shape);

/// As Python writes a tuple: `()`, `(3,)` or `(3, 4)`.
std::string formatShape(std::span<const uint64_t> shape);

} // namespace ringsmith
