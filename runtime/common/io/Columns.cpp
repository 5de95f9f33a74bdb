#include "runtime/common/io/Columns.h"

#include "runtime/common/io/Csv.h"

#include <charconv>
#include <map>
#include <numeric>
#include <optional>
#include <utility>

namespace ringsmith {
namespace {

struct LooseBit {
  std::string vector;
  uint32_t index;
};

std::optional<LooseBit> asLooseBit(const Port &port) {
  const size_t open = port.name.rfind('[');
  if (port.isBitOfArray || port.number || port.width != 1 || !port.shape.empty() || open == 0 ||
      open == std::string::npos || !port.name.ends_with(']'))
    return std::nullopt;
  LooseBit bit{port.name.substr(0, open), 0};
  const char *close = &port.name.back();
  const auto [end, error] = std::from_chars(&port.name[open + 1], close, bit.index);
  return error == std::errc() && end == close ? std::optional(bit) : std::nullopt;
}

/// The wires of each vector that has several loose bits, with no gap and a name of its own.
std::map<std::string, std::vector<uint32_t>> joinLooseBits(std::span<const Port> ports) {
  std::map<std::string, std::multimap<uint32_t, uint32_t>> wiresByIndex;
  uint32_t wire = 0;
  for (const Port &port : ports) {
    if (const std::optional<LooseBit> bit = asLooseBit(port))
      wiresByIndex[bit->vector].emplace(bit->index, wire);
    wire += port.wires();
  }
  for (const Port &port : ports)
    wiresByIndex.erase(port.name);
  std::map<std::string, std::vector<uint32_t>> vectors;
  for (const auto &[name, bits] : wiresByIndex) {
    std::vector<uint32_t> wires;
    for (const auto &[index, bitWire] : bits)
      if (index == bits.begin()->first + wires.size())
        wires.push_back(bitWire);
    if (wires.size() == bits.size() && wires.size() > 1)
      vectors[name] = std::move(wires);
  }
  return vectors;
}

/// An array, or the reals `x[0]`, `x[1]` and so on that were one before each got its own range.
std::optional<ColumnGroup> findArray(std::span<const Port> ports) {
  const Port &first = ports.front();
  if (!first.shape.empty())
    return ColumnGroup{first.name, {first.shape.begin(), first.shape.end()}, first.elements()};
  const std::string array = first.name.substr(0, first.name.rfind('['));
  size_t count = 0;
  while (count < ports.size() && ports[count].number &&
         ports[count].number->kind == NumberType::Kind::Real &&
         ports[count].name == array + '[' + std::to_string(count) + ']')
    ++count;
  return count != 0 ? std::optional(ColumnGroup{array, {count}, count}) : std::nullopt;
}

} // namespace

std::vector<Column> columnsOf(std::span<const Port> ports) {
  std::map<std::string, std::vector<uint32_t>> vectors = joinLooseBits(ports);
  std::vector<Column> columns;
  uint32_t wire = 0;
  for (const Port &port : ports) {
    const std::optional<LooseBit> bit = asLooseBit(port);
    if (const auto joined = bit ? vectors.find(bit->vector) : vectors.end();
        joined != vectors.end()) {
      if (!joined->second.empty())
        columns.push_back({joined->first, std::exchange(joined->second, {}), !port.isPublic});
      ++wire;
      continue;
    }
    for (size_t element = 0; element < port.elements(); ++element, wire += port.width) {
      columns.push_back({port.elementName(element), std::vector<uint32_t>(port.width),
                         !port.isPublic, port.notation});
      std::iota(columns.back().wires.begin(), columns.back().wires.end(), wire);
    }
  }
  return columns;
}

std::vector<ColumnGroup> groupColumns(std::span<const Column> columns,
                                      std::span<const Port> ports) {
  std::map<uint32_t, ColumnGroup> arraysByWire;
  for (uint32_t wire = 0; !ports.empty(); wire += ports[0].wires(), ports = ports.subspan(1))
    if (std::optional<ColumnGroup> array = findArray(ports))
      arraysByWire[wire] = *std::move(array);
  std::vector<ColumnGroup> groups;
  for (; !columns.empty(); columns = columns.subspan(groups.back().columns)) {
    const auto found = arraysByWire.find(columns[0].wires[0]);
    groups.push_back(found != arraysByWire.end() ? found->second
                                                 : ColumnGroup{columns[0].name, {}, 1});
  }
  return groups;
}

std::string formatHeader(std::span<const Column> columns) {
  std::string text;
  for (const Column &column : columns)
    text += (text.empty() ? "" : ",") + quoteCsvField(defuse(column.name));
  return text + '\n';
}

ColumnIndex::ColumnIndex(std::span<const Column> columns) {
  for (size_t column = 0; column < columns.size(); ++column)
    if (exact.emplace(defuse(columns[column].name), column).second)
      if (const auto [entry, isNew] = loose.emplace(lowerCase(columns[column].name), column);
          !isNew)
        entry->second = kNone;
  for (size_t column = 0; column < columns.size(); ++column)
    exact.emplace(columns[column].name, column);
}

size_t ColumnIndex::find(const std::string &field) const {
  if (const auto match = exact.find(field); match != exact.end())
    return match->second;
  const auto match = loose.find(lowerCase(field));
  return match != loose.end() ? match->second : kNone;
}

} // namespace ringsmith
