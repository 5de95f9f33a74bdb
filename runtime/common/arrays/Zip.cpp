// The records are those of PKWARE's APPNOTE.TXT, section 4.3. Their numbers are little-endian.
#include "runtime/common/arrays/Zip.h"

#include "runtime/common/io/Csv.h"
#include "runtime/common/support/HostMemory.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <memory>

namespace ringsmith {
namespace {

constexpr std::string_view kZipEntryMagic = "PK\x01\x02";
constexpr std::string_view kZip64EndMagic = "PK\x06\x06";
constexpr std::string_view kZip64LocatorMagic = "PK\x06\x07";
constexpr size_t kZipEndBytes = 22;
constexpr size_t kZip64LocatorBytes = 20;
constexpr uint64_t kZip64Tag = 1;
/// In a size or an offset, this says that the number is in the extra field of Zip64.
constexpr uint64_t kSeeZip64 = UINT32_MAX;
/// zlib counts the bytes of one call in an `unsigned`.
constexpr size_t kZipChunk = size_t{1} << 24;

/// Reads fields in turn. After one that is missing or wrong, it is unsound, and all are empty.
struct ZipCursor {
  std::string_view rest;
  bool isSound = true;

  std::string_view take(uint64_t count) {
    isSound = isSound && count <= rest.size();
    const std::string_view taken = rest.substr(0, isSound ? count : 0);
    rest.remove_prefix(taken.size());
    return taken;
  }

  uint64_t number(size_t bytes) {
    uint64_t value = 0;
    unsigned shift = 0;
    for (const unsigned char byte : take(bytes))
      value |= uint64_t{byte} << 8 * shift++;
    return value;
  }

  void expect(std::string_view magic) { isSound = take(magic.size()) == magic; }
};

ZipCursor zipCursorAt(std::string_view archive, uint64_t offset) {
  ZipCursor cursor{archive};
  cursor.take(offset);
  return cursor;
}

/// A cursor at the first entry of the central directory, and the number of entries.
std::pair<ZipCursor, uint64_t> findZipDirectory(std::string_view archive) {
  const size_t end =
      archive.rfind(kEmptyZipMagic, archive.size() - std::min(archive.size(), kZipEndBytes));
  ZipCursor record = zipCursorAt(archive, end);
  ZipCursor locator = zipCursorAt(archive, end - kZip64LocatorBytes);
  locator.expect(kZip64LocatorMagic);
  const bool isZip64 = locator.isSound;
  if (isZip64) {
    locator.take(4);
    record = zipCursorAt(archive, locator.number(8));
  }
  record.expect(isZip64 ? kZip64EndMagic : kEmptyZipMagic);
  record.take(isZip64 ? 28 : 6); // Versions and disks.
  const uint64_t count = record.number(isZip64 ? 8 : 2);
  const uint64_t size = record.number(isZip64 ? 8 : 4);
  ZipCursor directory = zipCursorAt(archive, record.number(isZip64 ? 8 : 4));
  directory.rest = directory.take(size);
  directory.isSound = directory.isSound && record.isSound;
  return {directory, count};
}

/// The extra field of Zip64 among an entry's, or an unsound cursor.
ZipCursor findZip64Field(ZipCursor fields) {
  while (fields.isSound) {
    const uint64_t tag = fields.number(2);
    const std::string_view field = fields.take(fields.number(2));
    if (tag == kZip64Tag)
      return {field};
  }
  return fields;
}

/// The first `size` bytes of a deflated stream, or fewer if it is damaged or shorter.
std::string inflateZipMember(std::string_view deflated, uint64_t size) {
  z_stream stream{};
  if (inflateInit2(&stream, -MAX_WBITS) != Z_OK)
    throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream *)> owner(&stream, inflateEnd);
  std::string bytes;
  bytes.reserve(size); // Pages are touched only as the stream proves its claim.
  for (int status = Z_OK; status == Z_OK && stream.total_out < size;) {
    stream.next_in = reinterpret_cast<const Bytef *>(deflated.data() + stream.total_in);
    stream.avail_in = std::min(kZipChunk, deflated.size() - stream.total_in);
    stream.avail_out = std::min(kZipChunk, size - stream.total_out);
    bytes.resize(stream.total_out + stream.avail_out);
    stream.next_out = reinterpret_cast<Bytef *>(&bytes[stream.total_out]);
    status = inflate(&stream, Z_NO_FLUSH);
  }
  bytes.resize(stream.total_out);
  return bytes;
}

uint64_t zipChecksum(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef *>(bytes.data()), bytes.size());
}

struct ZipField {
  uint64_t value;
  size_t bytes;
};

std::string formatZipFields(std::initializer_list<ZipField> fields) {
  std::string text;
  for (const auto [value, bytes] : fields)
    for (size_t byte = 0; byte < bytes; ++byte)
      text += static_cast<char>(value >> 8 * byte);
  return text;
}

} // namespace

ZipReader::ZipReader(std::string name, std::string bytes)
    : shownName(std::move(name)), archive(std::move(bytes)) {
  if (archive.starts_with(kEmptyZipMagic))
    return;
  auto [directory, count] = findZipDirectory(archive);
  for (; count > 0 && directory.isSound; --count) {
    Entry &entry = entries.emplace_back();
    directory.expect(kZipEntryMagic);
    directory.take(4); // Versions.
    entry.flags = directory.number(2);
    entry.method = directory.number(2);
    directory.take(4); // The time.
    entry.checksum = directory.number(4);
    entry.storedSize = directory.number(4);
    entry.size = directory.number(4);
    const uint64_t nameBytes = directory.number(2);
    const uint64_t extraBytes = directory.number(2);
    const uint64_t commentBytes = directory.number(2);
    directory.take(8); // The disk, and attributes.
    entry.offset = directory.number(4);
    memberNames.emplace_back(directory.take(nameBytes));
    ZipCursor wide = findZip64Field({directory.take(extraBytes)});
    directory.take(commentBytes);
    for (uint64_t *number : {&entry.size, &entry.storedSize, &entry.offset})
      if (*number == kSeeZip64 && wide.isSound)
        *number = wide.number(8);
  }
  if (!directory.isSound || !directory.rest.empty())
    fail("this zip archive is damaged or cut short");
}

void ZipReader::fail(const std::string &reason) const {
  throw Error(Status::BadInput, shownName + ": " + reason);
}

std::string ZipReader::read(size_t member) {
  constexpr uint64_t kMostInflation = 1032; // No deflated stream grows more.
  const Entry &entry = entries[member];
  const std::string name = inQuotes(memberNames[member]);
  if ((entry.flags & 1) != 0)
    fail(name + " needs a password");
  if (entry.method != 0 && entry.method != Z_DEFLATED)
    fail(name + " is compressed, but not by deflate");
  if (entry.size / kMostInflation > archive.size())
    fail(name + " is damaged: it claims more bytes than the archive can hold");
  if (entry.size > kZipChunk && entry.size > availableHostBytes() / 2)
    throw Error(Status::Resource, shownName + ": " + name + " inflates to " +
                                      formatBytes(entry.size) +
                                      ", over half of the free memory; split the rows");
  ZipCursor local = zipCursorAt(archive, entry.offset);
  local.expect(kZipMagic);
  local.take(22); // What the directory says too.
  const uint64_t nameBytes = local.number(2);
  local.take(nameBytes + local.number(2));
  const std::string_view stored = local.take(entry.storedSize);
  std::string bytes =
      entry.method == 0 ? std::string(stored) : inflateZipMember(stored, entry.size);
  if (!local.isSound || bytes.size() != entry.size || zipChecksum(bytes) != entry.checksum)
    fail(name + " is damaged");
  return bytes;
}

/// It writes Zip64 at every size, so that small archives test what large ones need.
std::string formatZip(std::vector<ZipMember> members) {
  if (members.empty()) // Readers know an empty archive by its first bytes.
    return std::string(kEmptyZipMagic).append(kZipEndBytes - kEmptyZipMagic.size(), '\0');
  constexpr ZipField kVersion{45, 2};
  constexpr ZipField kNamesAreUtf8{1 << 11, 2};
  constexpr ZipField kStored{0, 2};
  constexpr ZipField kFirstOf1980{0x21 << 16, 4};
  constexpr ZipField kWide{kSeeZip64, 4};
  std::string archive;
  std::string directory;
  for (ZipMember &member : members) {
    const ZipField size{member.bytes.size(), 8};
    const std::string common = formatZipFields({kVersion,
                                                kNamesAreUtf8,
                                                kStored,
                                                kFirstOf1980,
                                                {zipChecksum(member.bytes), 4},
                                                kWide,
                                                kWide,
                                                {member.name.size(), 2}});
    directory.append(kZipEntryMagic).append(formatZipFields({kVersion})).append(common);
    // The length of the extra field, and then no comment, disk or attributes.
    directory += formatZipFields({{28, 2}, {0, 2}, {0, 8}, kWide}) + member.name;
    directory += formatZipFields({{kZip64Tag, 2}, {24, 2}, size, size, {archive.size(), 8}});
    archive.append(kZipMagic).append(common).append(formatZipFields({{20, 2}})).append(member.name);
    archive += formatZipFields({{kZip64Tag, 2}, {16, 2}, size, size});
    archive += member.bytes;
    std::string().swap(member.bytes);
  }
  const ZipField count{members.size(), 8};
  const ZipField size{directory.size(), 8};
  const ZipField start{archive.size(), 8};
  directory.append(kZip64EndMagic);
  directory += formatZipFields({{44, 8}, kVersion, kVersion, {0, 8}, count, count, size, start});
  directory.append(kZip64LocatorMagic);
  directory += formatZipFields({{0, 4}, {start.value + size.value, 8}, {1, 4}});
  directory.append(kEmptyZipMagic);
  directory += formatZipFields({{0, 4}, kWide, kWide, kWide, {0, 2}});
  archive += directory;
  return archive;
}

} // namespace ringsmith
