#include "runtime/common/arrays/Npy.h"

#include "runtime/common/io/Csv.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <map>
#include <optional>

namespace ringsmith {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr size_t kMaxAxes = 64;

struct NpyHeader {
  std::optional<std::string> descriptor;
  std::optional<bool> isFortranOrder;
  std::optional<std::vector<uint64_t>> shape;
  bool hasFields = false;
};

/// Reads `{'descr': '<f8', 'fortran_order': False, 'shape': (3, 4), }`, in any order.
class NpyHeaderParser {
public:
  explicit NpyHeaderParser(std::string_view text) : rest(text) {}

  /// False if it is malformed.
  bool parse(NpyHeader &header) {
    if (!take("{") || !takeList("}", [&] { return takeEntry(header); }))
      return false;
    skipBlanks();
    return rest.empty() && header.descriptor && header.isFortranOrder.has_value() && header.shape;
  }

private:
  void skipBlanks() {
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
  }

  bool take(std::string_view token) {
    skipBlanks();
    if (!rest.starts_with(token))
      return false;
    rest.remove_prefix(token.size());
    return true;
  }

  template <typename TakeItem>
  bool takeList(std::string_view closing, const TakeItem &takeItem) {
    while (!take(closing)) {
      if (!takeItem())
        return false;
      if (!take(","))
        return take(closing);
    }
    return true;
  }

  std::optional<std::string> takeString() {
    const char quote = take("'") ? '\'' : take("\"") ? '"' : '\0';
    const size_t end = rest.find(quote);
    if (quote == '\0' || end == std::string_view::npos)
      return std::nullopt;
    std::string text(rest.substr(0, end));
    rest.remove_prefix(end + 1);
    return text;
  }

  bool takeExtent(std::vector<uint64_t> &shape) {
    const auto [end, error] = std::from_chars(rest.begin(), rest.end(), shape.emplace_back());
    rest.remove_prefix(end - rest.begin());
    take("L"); // Python 2 marked its long integers.
    return error == std::errc() && shape.size() <= kMaxAxes;
  }

  bool takeEntry(NpyHeader &header) {
    const std::optional<std::string> key = takeString();
    if (!take(":"))
      return false;
    if (key == "descr") {
      header.hasFields = take("[");
      header.descriptor = takeString();
      return !header.hasFields && header.descriptor;
    }
    if (key == "fortran_order") {
      header.isFortranOrder = take("True");
      return *header.isFortranOrder || take("False");
    }
    std::vector<uint64_t> &shape = header.shape.emplace();
    return key == "shape" && take("(") && takeList(")", [&] { return takeExtent(shape); });
  }

  std::string_view rest;
};

double widenHalf(uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  const double size = exponent == 0    ? std::ldexp(fraction, -24)
                      : exponent != 31 ? std::ldexp(fraction + 1024, exponent - 25)
                      : fraction == 0  ? HUGE_VAL
                                       : NAN;
  return (bits >> 15) != 0 ? -size : size;
}

std::string encodeUtf8(uint64_t point) {
  const bool isCharacter = point <= 0x10ffff && (point < 0xd800 || point > 0xdfff);
  return std::filesystem::path(std::u32string(1, isCharacter ? point : U'\ufffd')).string();
}

} // namespace

NpyArray::NpyArray(std::string name, std::string file)
    : shownName(std::move(name)), bytes(std::move(file)) {
  constexpr size_t kLengthOffset = kNpyMagic.size() + 2;
  if (!bytes.starts_with(kNpyMagic))
    fail("this is not an array of NumPy");
  if (bytes.size() < kLengthOffset + 4)
    fail("the file ends within its header");
  const int version = static_cast<unsigned char>(bytes[kNpyMagic.size()]);
  if (version < 1 || version > 3)
    fail("it has version " + std::to_string(version) + " of NumPy's format; 1 to 3 are known");
  const size_t lengthBytes = version == 1 ? 2 : 4;
  const size_t length = wordAt(kLengthOffset, lengthBytes);
  dataOffset = kLengthOffset + lengthBytes + length;
  if (dataOffset > bytes.size())
    fail("the file ends within its header");
  NpyHeader header;
  if (!NpyHeaderParser(std::string_view(bytes).substr(dataOffset - length, length)).parse(header))
    fail(header.hasFields ? "it holds records; save an array for each field, with `numpy.savez`"
                          : "its header is damaged");
  extents = std::move(*header.shape);
  isFortranOrder = *header.isFortranOrder;
  readType(*header.descriptor);
  checkSize();
}

void NpyArray::fail(const std::string &reason) const {
  throw Error(Status::BadInput, shownName + ": " + reason);
}

void NpyArray::readType(const std::string &descriptor) {
  static const std::map<std::string_view, Kind> kNumbers{
      {"b1", Kind::Bool},     {"i1", Kind::Signed},   {"i2", Kind::Signed},
      {"i4", Kind::Signed},   {"i8", Kind::Signed},   {"u1", Kind::Unsigned},
      {"u2", Kind::Unsigned}, {"u4", Kind::Unsigned}, {"u8", Kind::Unsigned},
      {"f2", Kind::Float},    {"f4", Kind::Float},    {"f8", Kind::Float}};
  static const std::map<std::string_view, int64_t> kDates{{"M8[D]", 1},
                                                          {"M8[h]", 24},
                                                          {"M8[m]", 1440},
                                                          {"M8[s]", 86'400},
                                                          {"M8[ms]", 86'400'000},
                                                          {"M8[us]", 86'400'000'000},
                                                          {"M8[ns]", 86'400'000'000'000}};
  std::string_view type = descriptor;
  isBigEndian = type.starts_with('>');
  if (type.find_first_of("<>|=") == 0)
    type.remove_prefix(1);
  if (const auto number = kNumbers.find(type); number != kNumbers.end()) {
    elementKind = number->second;
    elementBytes = type[1] - '0';
  } else if (const auto date = kDates.find(type); date != kDates.end()) {
    elementKind = Kind::Date;
    elementBytes = sizeof(int64_t);
    ticks = date->second;
  } else if (type.find_first_of("SU") == 0) {
    uint32_t letters = 0;
    elementKind = type[0] == 'S' ? Kind::Bytes : Kind::Unicode;
    if (std::from_chars(type.begin() + 1, type.end(), letters).ptr == type.end())
      elementBytes = size_t{letters} * (type[0] == 'S' ? 1 : 4);
  }
  if (type.starts_with('O'))
    fail("it holds pickled objects, which are never read; convert them first, as with "
         "`astype(float)` or `astype(str)`");
  if (elementBytes == 0)
    fail("its type " + inQuotes(descriptor) +
         " is not a bool, an integer, a float of up to 64 bits, a date or a string");
}

void NpyArray::checkSize() const {
  size_t needed = elementBytes;
  for (const uint64_t extent : extents)
    if (__builtin_mul_overflow(needed, extent, &needed))
      fail("its shape " + formatShape(extents) + " is too large for any file");
  if (const size_t found = bytes.size() - dataOffset; found != needed)
    fail("the shape " + formatShape(extents) + " of " + typeName() + " takes " +
         std::to_string(needed) + " bytes, but " + std::to_string(found) + " follow the header");
}

std::string NpyArray::typeName() const {
  const std::string bits = std::to_string(8 * elementBytes);
  switch (elementKind) {
  case Kind::Bool:
    return "bool";
  case Kind::Signed:
    return "int" + bits;
  case Kind::Unsigned:
    return "uint" + bits;
  case Kind::Float:
    return "float" + bits;
  case Kind::Date:
    return "datetime64";
  default:
    return "str";
  }
}

int NpyArray::floatDigits() const { return elementBytes == 2 ? 11 : elementBytes == 4 ? 24 : 53; }

size_t NpyArray::offsetOf(size_t index) const {
  if (!isFortranOrder)
    return dataOffset + index * elementBytes;
  size_t stored = 0;
  for (size_t axis = extents.size(); axis-- > 0; index /= extents[axis])
    stored = stored * extents[axis] + index % extents[axis];
  return dataOffset + stored * elementBytes;
}

uint64_t NpyArray::wordAt(size_t offset, size_t size) const {
  uint64_t word = 0;
  std::memcpy(&word, &bytes[offset], size);
  return isBigEndian ? __builtin_bswap64(word) >> (64 - 8 * size) : word;
}

uint64_t NpyArray::unsignedAt(size_t index) const {
  const uint64_t word = wordAt(offsetOf(index), elementBytes);
  return elementKind == Kind::Bool ? std::min<uint64_t>(word, 1) : word;
}

int64_t NpyArray::signedAt(size_t index) const {
  const size_t unused = 64 - 8 * elementBytes;
  return static_cast<int64_t>(unsignedAt(index) << unused) >> unused;
}

double NpyArray::floatAt(size_t index) const {
  const uint64_t word = unsignedAt(index);
  return elementBytes == 2   ? widenHalf(word)
         : elementBytes == 4 ? std::bit_cast<float>(static_cast<uint32_t>(word))
                             : std::bit_cast<double>(word);
}

std::string NpyArray::textAt(size_t index) const {
  const size_t first = offsetOf(index);
  std::string text;
  if (elementKind == Kind::Bytes)
    text = bytes.substr(first, elementBytes);
  else
    for (size_t offset = first; offset < first + elementBytes; offset += 4)
      text += encodeUtf8(wordAt(offset, 4));
  return text.erase(text.find_last_not_of('\0') + 1);
}

std::string formatNpyHeader(std::string_view descriptor, std::span<const uint64_t> shape) {
  constexpr size_t kAlignment = 64;
  constexpr size_t kBefore = kNpyMagic.size() + 4;
  std::string literal = "{'descr': '" + std::string(descriptor) +
                        "', 'fortran_order': False, 'shape': " + formatShape(shape) + ", }";
  literal.append(kAlignment - 1 - (kBefore + literal.size()) % kAlignment, ' ') += '\n';
  const std::string versionAndLength{1, 0, static_cast<char>(literal.size()),
                                     static_cast<char>(literal.size() >> 8)};
  return std::string(kNpyMagic) + versionAndLength + literal;
}

std::string formatShape(std::span<const uint64_t> shape) {
  std::string text;
  for (const uint64_t extent : shape)
    text += (text.empty() ? "" : ", ") + std::to_string(extent);
  return "(" + text + (shape.size() == 1 ? ",)" : ")");
}

} // namespace ringsmith
