#include "runtime/common/arrays/Zip.h"

#include "runtime/common/io/Csv.h"
#include "runtime/common/support/HostMemory.h"

#include <minizip/unzip.h>
#include <minizip/zip.h>

#include <algorithm>

namespace ringsmith {

/// minizip counts the bytes of one call in an `int`.
constexpr size_t kZipChunk = size_t{1} << 24;

/// A string as the file that minizip reads or writes.
struct MemoryFile {
  std::string bytes;
  size_t position = 0;

  zlib_filefunc64_def functions() {
    return {[](void *self, const void *, int) { return self; },
            read,
            write,
            [](void *self, void *) -> ZPOS64_T { return of(self).position; },
            seek,
            [](void *, void *) { return 0; },
            [](void *, void *) { return 0; },
            this};
  }

  static MemoryFile &of(void *self) { return *static_cast<MemoryFile *>(self); }

  static uLong read(void *self, void * /*stream*/, void *to, uLong size) {
    MemoryFile &file = of(self);
    const size_t count = file.bytes.copy(static_cast<char *>(to), size, file.position);
    file.position += count;
    return count;
  }

  static uLong write(void *self, void * /*stream*/, const void *from, uLong size) try {
    MemoryFile &file = of(self);
    file.bytes.replace(file.position, size, static_cast<const char *>(from), size);
    file.position += size;
    return size;
  } catch (const std::bad_alloc &) { // It must not unwind through C.
    return 0;
  }

  static long seek(void *self, void * /*stream*/, ZPOS64_T offset, int origin) {
    MemoryFile &file = of(self);
    const size_t base = origin == ZLIB_FILEFUNC_SEEK_SET   ? 0
                        : origin == ZLIB_FILEFUNC_SEEK_CUR ? file.position
                                                           : file.bytes.size();
    if (offset > file.bytes.size() - base)
      return -1;
    file.position = base + offset;
    return 0;
  }
};

static bool addZipMember(zipFile archive, const ZipMember &member) {
  constexpr uLong kNamesAreUtf8 = 1 << 11;
  zip_fileinfo info{};
  info.tmz_date.tm_mday = 1;
  if (zipOpenNewFileInZip4_64(archive, member.name.c_str(), &info, nullptr, 0, nullptr, 0, nullptr,
                              /*method=*/0, /*level=*/0, /*raw=*/0, 0, 0, 0, nullptr, 0, 0,
                              kNamesAreUtf8, member.bytes.size() >= UINT32_MAX ? 1 : 0) != ZIP_OK)
    return false;
  for (size_t done = 0; done < member.bytes.size(); done += kZipChunk)
    if (zipWriteInFileInZip(archive, &member.bytes[done],
                            std::min(kZipChunk, member.bytes.size() - done)) != ZIP_OK)
      return false;
  return zipCloseFileInZip(archive) == ZIP_OK;
}

struct ZipReader::Archive {
  MemoryFile file;
  std::unique_ptr<void, int (*)(unzFile)> handle{nullptr, unzClose};
  std::vector<std::pair<unz64_file_pos, unz_file_info64>> members;
};

ZipReader::ZipReader(std::string name, std::string bytes)
    : shownName(std::move(name)), archive(std::make_unique<Archive>()) {
  if (bytes.starts_with(kEmptyZipMagic))
    return;
  archive->file.bytes = std::move(bytes);
  zlib_filefunc64_def functions = archive->file.functions();
  archive->handle.reset(unzOpen2_64("", &functions));
  unzFile handle = archive->handle.get();
  std::string buffer(UINT16_MAX, '\0');
  int status = unzGoToFirstFile(handle);
  for (; status == UNZ_OK; status = unzGoToNextFile(handle)) {
    auto &[position, info] = archive->members.emplace_back();
    if (unzGetFilePos64(handle, &position) != UNZ_OK ||
        unzGetCurrentFileInfo64(handle, &info, buffer.data(), buffer.size(), nullptr, 0, nullptr,
                                0) != UNZ_OK)
      break;
    memberNames.push_back(buffer.substr(0, info.size_filename));
  }
  if (status != UNZ_END_OF_LIST_OF_FILE)
    fail("this zip archive is damaged or cut short");
}

ZipReader::~ZipReader() = default;

void ZipReader::fail(const std::string &reason) const {
  throw Error(Status::BadInput, shownName + ": " + reason);
}

std::string ZipReader::read(size_t member) {
  constexpr uint64_t kMostInflation = 1032; // No deflated stream grows more.
  const auto &[position, info] = archive->members[member];
  const std::string name = inQuotes(memberNames[member]);
  if ((info.flag & 1) != 0)
    fail(name + " needs a password");
  if (info.compression_method != 0 && info.compression_method != Z_DEFLATED)
    fail(name + " is compressed, but not by deflate");
  if (info.uncompressed_size / kMostInflation > archive->file.bytes.size())
    fail(name + " is damaged: it claims more bytes than the archive can hold");
  if (info.uncompressed_size > kZipChunk && info.uncompressed_size > availableHostBytes() / 2)
    throw Error(Status::Resource, shownName + ": " + name + " inflates to " +
                                      formatBytes(info.uncompressed_size) +
                                      ", over half of the free memory; split the rows");
  unzFile handle = archive->handle.get();
  bool isSound = unzGoToFilePos64(handle, &position) == UNZ_OK && //
                 unzOpenCurrentFile(handle) == UNZ_OK;
  std::string bytes;
  bytes.reserve(info.uncompressed_size);
  while (isSound && bytes.size() < info.uncompressed_size) {
    const size_t done = bytes.size();
    const int wanted = static_cast<int>(std::min<size_t>(kZipChunk, info.uncompressed_size - done));
    bytes.resize(done + wanted);
    isSound = unzReadCurrentFile(handle, &bytes[done], wanted) == wanted;
  }
  if (unzCloseCurrentFile(handle) != UNZ_OK || !isSound)
    fail(name + " is damaged");
  return bytes;
}

std::string formatZip(std::vector<ZipMember> members) {
  MemoryFile file;
  zlib_filefunc64_def functions = file.functions();
  zipFile archive = zipOpen2_64("", APPEND_STATUS_CREATE, nullptr, &functions);
  bool isWhole = archive != nullptr;
  for (ZipMember &member : members) {
    isWhole = isWhole && addZipMember(archive, member);
    std::string().swap(member.bytes);
  }
  if (zipClose(archive, nullptr) != ZIP_OK || !isWhole)
    throw Error(Status::Resource, "there is not enough memory for the .npz archive");
  return std::move(file.bytes);
}

} // namespace ringsmith
