#include "runtime/common/arrays/ArrayTable.h"

#include "runtime/common/arrays/Elements.h"
#include "runtime/common/arrays/Zip.h"

#include <algorithm>

namespace ringsmith {
namespace {

constexpr std::string_view kMemberSuffix = ".npy";

/// Finds the members of an archive as a header's fields are found.
class MemberIndex {
public:
  /// The names of other ports are listed too, so that `A` is not taken for `a` if both exist.
  MemberIndex(const ZipReader &zip, std::initializer_list<std::span<const Port>> lists) {
    std::vector<Column> known;
    for (const std::span<const Port> ports : lists) {
      std::vector<Column> own = columnsOf(ports);
      for (const ColumnGroup &group : groupColumns(own, ports))
        known.push_back({group.name, {}});
      std::ranges::move(own, std::back_inserter(known));
    }
    const ColumnIndex index(known);
    for (size_t member = 0; member < zip.names().size(); ++member)
      if (const std::string &file = zip.names()[member]; file.ends_with(kMemberSuffix))
        if (const size_t found = index.find(file.substr(0, file.size() - kMemberSuffix.size()));
            found != ColumnIndex::kNone)
          members[known[found].name].push_back(member);
  }

  std::span<const size_t> find(const std::string &name) { return members[name]; }

private:
  std::unordered_map<std::string, std::vector<size_t>> members;
};

} // namespace

bool holdsArrays(InputFile &file) {
  const std::string_view start = file.peek(kNpyMagic.size());
  return start == kNpyMagic || start.starts_with(kZipMagic) || start.starts_with(kEmptyZipMagic);
}

ArrayTable::ArrayTable(InputFile &file, std::span<const Port> ports, const RowOptions &options)
    : name(file.name()), columns(columnsOf(ports)) {
  const std::vector<ColumnGroup> groups = groupColumns(columns, ports);
  std::string bytes = file.readAll();
  if (!bytes.starts_with(kNpyMagic))
    readArchive(std::move(bytes), ports, options);
  else if (groups.size() == 1)
    add(NpyArray(name, std::move(bytes)), groups.front());
  else
    fail("an .npy file holds one port, but " + std::to_string(groups.size()) +
         " are needed; save an array for each, under its name, with `numpy.savez`");
  if (rowCount == 0)
    fail("there are no rows");
}

void ArrayTable::fail(const std::string &reason) const {
  throw Error(Status::BadInput, name + ": " + reason);
}

void ArrayTable::readArchive(std::string bytes, std::span<const Port> ports,
                             const RowOptions &options) {
  ZipReader zip(name, std::move(bytes));
  if (std::ranges::none_of(zip.names(), [](auto &file) { return file.ends_with(kMemberSuffix); }))
    fail("this zip archive has no arrays of NumPy; if it is a spreadsheet, save it as CSV");
  MemberIndex index(zip, {ports, options.otherInputs, options.outputs});
  const auto addMember = [&](const ColumnGroup &group) {
    const std::span<const size_t> found = index.find(group.name);
    if (found.size() != 1)
      fail(found.empty() ? "there is no array " + inQuotes(group.name)
                         : "there are two arrays for " + inQuotes(group.name));
    add(NpyArray(name + ": array " + inQuotes(group.name), zip.read(found.front())), group);
  };
  for (const ColumnGroup &group : groupColumns(columns, ports)) {
    const std::span<const Column> own = std::span(columns).subspan(sources.size(), group.columns);
    const auto isThere = [&](const Column &column) { return !index.find(column.name).empty(); };
    if (group.shape.empty() || std::ranges::none_of(own, isThere))
      addMember(group);
    else if (!index.find(group.name).empty())
      fail("there are arrays both for " + inQuotes(group.name) + " and for its elements");
    else
      for (const Column &column : own)
        addMember({column.name, {}, 1});
  }
}

void ArrayTable::add(NpyArray array, const ColumnGroup &group) {
  const std::span<const uint64_t> shape = array.shape();
  const bool hasRows = shape.size() > group.shape.size();
  if (!std::ranges::equal(shape.subspan(hasRows ? 1 : 0), group.shape)) {
    std::string needed = "(rows";
    for (const uint64_t extent : group.shape)
      needed += ", " + std::to_string(extent);
    fail("the array for " + inQuotes(group.name) + " has the shape " + formatShape(shape) +
         ", but needs " + needed + (group.shape.empty() ? ",)" : ")"));
  }
  if (hasRows && !firstWithRows) {
    firstWithRows = group.name;
    rowCount = shape.front();
  }
  if (hasRows && shape.front() != rowCount)
    fail(inQuotes(group.name) + " has " + std::to_string(shape.front()) + " rows, but " +
         inQuotes(*firstWithRows) + " has " + std::to_string(rowCount));
  for (size_t element = 0; element < group.columns; ++element)
    sources.push_back({arrays.size(), element, hasRows ? group.columns : 0});
  arrays.push_back(std::move(array));
}

Number ArrayTable::read(size_t column, const CellType &type) try {
  const Source &source = sources[column];
  return readElement(arrays[source.array], source.first + (row - 1) * source.stride, type);
} catch (const BadElement &bad) {
  fail("column " + inQuotes(columns[column].name) + ": the value in row " + std::to_string(row) +
       " " + bad.reason);
}

} // namespace ringsmith
