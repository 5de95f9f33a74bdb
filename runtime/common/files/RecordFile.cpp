#include "runtime/common/files/RecordFile.h"

#include "runtime/common/support/Error.h"
#include "runtime/common/support/SecretVector.h"

#include <array>
#include <bit>
#include <xxhash.h>

namespace ringsmith {
namespace {

static_assert(std::endian::native == std::endian::little, "files hold words as they lie in memory");

constexpr std::string_view kCiphertextMagic = "RSMITHCT";
constexpr uint32_t kFormatVersion = 2;
constexpr uint32_t kMaxHeaderBytes = 64 << 20;

std::string_view magicOf(FileKind kind) {
  return kind == FileKind::Ciphertext ? kCiphertextMagic : kKeyMagic;
}

template <typename T>
uint64_t checksum(std::span<T> values, uint64_t seed) {
  return XXH3_64bits_withSeed(values.data(), values.size_bytes(), seed);
}

template <typename Integer>
void writeInteger(const ByteSink &sink, Integer value) {
  sink(std::as_bytes(std::span(&value, 1)));
}

} // namespace

RecordWriter::RecordWriter(const std::string &path, const Header &header)
    : file(std::in_place, path, header.kind == FileKind::SecretKey ? 0600 : 0666),
      sink([this](std::span<const std::byte> bytes) { file->write(bytes); }), kind(header.kind) {
  writeHeader(header);
}

RecordWriter::RecordWriter(ByteSink sink, const Header &header)
    : sink(std::move(sink)), kind(header.kind) {
  writeHeader(header);
}

void RecordWriter::writeHeader(const Header &header) {
  const std::string text = encodeHeader(header);
  if (text.size() > kMaxHeaderBytes)
    throw Error(Status::BadInput, "the header of " + describe(kind) + " would pass 64 MiB");
  const std::string_view magic = magicOf(kind);
  sink(std::as_bytes(std::span(magic)));
  writeInteger(sink, kFormatVersion);
  writeInteger(sink, static_cast<uint32_t>(text.size()));
  sink(std::as_bytes(std::span(text)));
  writeInteger(sink, checksum(std::span(text), kFormatVersion));
}

void RecordWriter::writeBytes(std::span<const std::byte> record) {
  writeInteger(sink, records);
  writeInteger(sink, uint64_t{record.size_bytes()});
  sink(record);
  writeInteger(sink, checksum(record, records++));
}

void RecordWriter::commit() {
  if (kind == FileKind::Ciphertext)
    file.value().commit();
  else
    file.value().commitNew();
}

RecordReader::RecordReader(InputFile input) : file(std::move(input)) { readHeader(); }

void RecordReader::resume(std::span<const std::byte> part, uint64_t firstRecord) {
  file = InputFile(file.name(), part);
  records = firstRecord;
}

void RecordReader::fail(const std::string &reason) const {
  throw Error(Status::BadInput, name() + ": " + reason);
}

std::string RecordReader::blameRecord(const std::string &reason) const {
  return name() + ": the file is damaged: record " + std::to_string(records - 1) + " " + reason;
}

void RecordReader::failRecord(const std::string &reason) const {
  throw Error(Status::BadInput, blameRecord(reason));
}

void RecordReader::readExactly(std::span<std::byte> bytes) {
  if (file.read(bytes) != bytes.size())
    fail("the file is truncated: it ends within " +
         (records == 0 ? "the header" : "record " + std::to_string(records - 1)));
}

template <typename Integer>
Integer RecordReader::readInteger() {
  Integer value = 0;
  readExactly(std::as_writable_bytes(std::span(&value, 1)));
  return value;
}

bool RecordReader::readChecksum(uint64_t expected) {
  checksums = checksum(std::span(&expected, 1), checksums);
  return readInteger<uint64_t>() == expected;
}

void RecordReader::readHeader() {
  std::string magic(kKeyMagic.size(), '\0');
  if (file.read(std::as_writable_bytes(std::span(magic))) == 0)
    fail("the file is empty");
  if (magic != kKeyMagic && magic != kCiphertextMagic)
    fail("this is not a Ringsmith key or ciphertext");
  formatVersion = readInteger<uint32_t>();
  if (formatVersion == 0 || formatVersion > kFormatVersion)
    fail("the file has format version " + std::to_string(formatVersion) +
         ", but this program reads versions 1 to " + std::to_string(kFormatVersion));
  const auto size = readInteger<uint32_t>();
  if (size > kMaxHeaderBytes)
    fail("the file is damaged: its header claims more than 64 MiB");
  std::string text(size, '\0');
  readExactly(std::as_writable_bytes(std::span(text)));
  if (!readChecksum(checksum(std::span(text), formatVersion)))
    fail("the file is damaged: its header fails its checksum");
  try {
    fields = std::make_shared<Header>(decodeHeader(text));
  } catch (const Error &failure) {
    fail(std::string("the header is invalid: ") + failure.what());
  }
  if (magic != magicOf(fields->kind))
    fail("the file is damaged: it does not begin like " + describe(fields->kind));
}

void RecordReader::beginRecord(size_t size) {
  const uint64_t number = records++;
  if (readInteger<uint64_t>() != number)
    failRecord("is missing or out of order");
  if (const auto found = readInteger<uint64_t>(); found != size)
    failRecord("has " + std::to_string(found) + " bytes instead of " + std::to_string(size));
}

void RecordReader::endRecord(std::span<const std::byte> record) {
  if (!readChecksum(checksum(record, records - 1)))
    failRecord("fails its checksum");
}

void RecordReader::readBytes(std::span<std::byte> record) {
  beginRecord(record.size());
  readExactly(record);
  endRecord(record);
}

std::shared_ptr<const std::byte> RecordReader::share(size_t size) {
  beginRecord(size);
  const std::byte *bytes = file.borrow(size);
  std::shared_ptr<std::byte[]> copy;
  if (bytes == nullptr) {
    copy = std::make_unique_for_overwrite<std::byte[]>(size);
    readExactly({copy.get(), size});
    bytes = copy.get();
  }
  endRecord({bytes, size});
  return {copy, bytes};
}

void RecordReader::forEachRecord(const ByteSink &visit) {
  constexpr size_t kPieceBytes = 1 << 20; // Memory follows what the file has, not what it claims.
  for (uint64_t found = 0; file.read(std::as_writable_bytes(std::span(&found, 1))) != 0;) {
    const uint64_t number = records++;
    const auto size = readInteger<uint64_t>();
    if (found != number)
      failRecord("is missing or out of order");
    if (const std::byte *bytes = file.borrow(size)) {
      endRecord({bytes, size});
      visit({bytes, size});
      continue;
    }
    SecretVector<std::byte> record;
    while (record.size() < size) {
      const size_t start = record.size();
      record.resize(start + std::min<uint64_t>(kPieceBytes, size - start));
      readExactly(std::span(record).subspan(start));
    }
    endRecord(record);
    visit(record);
  }
}

void RecordReader::expectEnd() {
  if (std::array<std::byte, 1> extra{}; file.read(extra) != 0)
    fail("the file is damaged: there is more after its last record");
}

} // namespace ringsmith
