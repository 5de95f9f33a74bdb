#include "runtime/common/arrays/ArrayWriter.h"

#include "runtime/common/arrays/Npy.h"
#include "runtime/common/arrays/Zip.h"
#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/netlist/NumberText.h"
#include "runtime/common/support/Error.h"

#include <algorithm>
#include <bit>
#include <filesystem>

namespace ringsmith {
namespace {

constexpr size_t kWordBits = 64;

void checkArrayCount(RowFormat format, size_t count) {
  if (format == RowFormat::Npy && count != 1)
    throw Error(Status::BadUsage, "an .npy file holds one port, but there are " +
                                      std::to_string(count) + "; name an .npz file");
}

std::string_view descriptorOf(const Port &port) {
  // Up to here, the nearest double tells a decimal from its neighbours.
  constexpr double kMostUnits = 1e15;
  constexpr uint32_t kMostPlaces = 100;
  const NumberType &type = port.number.value();
  const bool isReal = type.kind == NumberType::Kind::Real;
  const std::string_view whole =
      type.range.low >= INT64_MIN && type.range.high <= INT64_MAX ? "<i8" : "";
  switch (port.notation.kind) {
  case Notation::Kind::Bits:
    return port.notation.digits <= kWordBits ? "<u8" : "";
  case Notation::Kind::Date:
    return "<M8[D]";
  case Notation::Kind::Decimal:
    if (isReal)
      return whole;
    return type.range.magnitude() <= kMostUnits && port.notation.digits <= kMostPlaces ? "<f8" : "";
  case Notation::Kind::Plain:
    return isReal ? "<f8" : whole;
  default:
    return "";
  }
}

/// Turns the numbers of a port into the words of its array.
class WordMaker {
public:
  explicit WordMaker(const Port &port)
      : port(port), type(port.number.value()), isFloat(descriptorOf(port) == "<f8"),
        scale(type.precision > 0 ? powerOfTen(printedPlaces(type.precision))
                                 : Number(port.notation.scale())) {}

  uint64_t operator()(const Number &value) const {
    if (isFloat)
      return std::bit_cast<uint64_t>(toDouble(written(value)));
    const Integer whole = toWhole(value, port);
    return whole < 0 ? static_cast<uint64_t>(whole.get_si()) : whole.get_ui();
  }

private:
  /// A real keeps only the digits that would be printed, since the rest is noise.
  [[nodiscard]] Number written(const Number &value) const {
    if (type.precision == 0)
      return value / scale;
    const Number units = intoRange(value, type) * scale;
    return Integer(units + Number(units < 0 ? -1 : 1, 2)) / scale;
  }

  const Port &port;
  const NumberType &type;
  bool isFloat;
  Number scale;
};

/// A path is the one conversion of the standard library that needs no locale.
std::u32string decodeUtf8(const std::string &text) {
  return std::filesystem::path(text).u32string();
}

template <typename Element>
std::string_view bytesOf(const Element *elements, size_t count) {
  return {reinterpret_cast<const char *>(elements), count * sizeof(Element)};
}

} // namespace

void ArrayWriter::check(RowFormat format, std::span<const Port> ports) {
  checkArrayCount(format, groupColumns(columnsOf(ports), ports).size());
}

ArrayWriter::Array &ArrayWriter::extend(const ColumnGroup &group, size_t rows) {
  const auto [entry, isNew] = byName.try_emplace(group.name, arrays.size());
  if (isNew)
    arrays.push_back({group});
  checkArrayCount(format, arrays.size());
  arrays[entry->second].rows += rows;
  return arrays[entry->second];
}

void ArrayWriter::add(const Rows &rows, std::span<const Port> ports) {
  const std::vector<Column> columns = columnsOf(ports);
  std::span<const Column> rest = columns;
  for (const ColumnGroup &group : groupColumns(columns, ports)) {
    Array &array = extend(group, rows.count());
    const Notation vector{Notation::Kind::Bits, static_cast<uint32_t>(rest.front().wires.size())};
    array.descriptor = vector.digits <= kWordBits ? "<u8" : "";
    for (size_t row = 0; row < rows.count(); ++row)
      for (const Column &column : rest.first(group.columns)) {
        Integer value;
        for (size_t bit = 0; bit < vector.digits; ++bit)
          if (rows.bit(row, column.wires[bit]))
            mpz_setbit(value.get_mpz_t(), bit);
        if (array.descriptor.empty())
          array.strings.push_back(formatInteger(value, vector));
        else
          array.words.push_back(value.get_ui());
      }
    rest = rest.subspan(group.columns);
  }
}

void ArrayWriter::add(const NumberRows &rows, std::span<const Port> ports) {
  size_t first = 0;
  for (const Port &port : ports) {
    Array &array =
        extend({port.name, {port.shape.begin(), port.shape.end()}, port.elements()}, rows.count());
    array.descriptor = descriptorOf(port);
    const WordMaker toWord(port);
    for (size_t row = 0; row < rows.count(); ++row)
      for (const Number &value : rows.row(row).subspan(first, array.group.columns))
        if (array.descriptor.empty())
          array.strings.push_back(formatInteger(toWhole(value, port), port.notation));
        else
          array.words.push_back(toWord(value));
    first += array.group.columns;
  }
}

std::string ArrayWriter::formatArray(Array array, uint64_t rows) {
  std::string descriptor(array.descriptor);
  std::string_view elements = bytesOf(array.words.data(), array.words.size());
  std::u32string letters;
  if (descriptor.empty()) {
    size_t longest = 1;
    for (const std::string &text : array.strings)
      longest = std::max(longest, decodeUtf8(text).size());
    for (const std::string &text : array.strings) {
      const std::u32string points = decodeUtf8(text);
      letters.append(points).append(longest - points.size(), U'\0');
    }
    descriptor = "<U" + std::to_string(longest);
    elements = bytesOf(letters.data(), letters.size());
  }
  array.group.shape.insert(array.group.shape.begin(), rows);
  std::string file = formatNpyHeader(descriptor, array.group.shape);
  for (uint64_t done = 0; done < rows; done += array.rows)
    file += elements;
  return file;
}

std::string ArrayWriter::finish() {
  uint64_t rows = 0;
  for (const Array &array : arrays)
    rows = std::max(rows, array.rows);
  std::vector<ZipMember> members;
  members.reserve(arrays.size());
  for (Array &array : arrays) {
    std::string name = array.group.name + ".npy";
    members.push_back({std::move(name), formatArray(std::move(array), rows)});
  }
  return format == RowFormat::Npy ? std::move(members.at(0).bytes) : formatZip(std::move(members));
}

} // namespace ringsmith
