// The framing of keys and ciphertexts: a checksummed header, then numbered, checksummed records.
#pragma once

#include "runtime/common/files/Header.h"
#include "runtime/common/io/AtomicFile.h"
#include "runtime/common/io/InputFile.h"

#include <functional>

namespace ringsmith {

using ByteSink = std::function<void(std::span<const std::byte>)>;

class RecordWriter {
public:
  /// A secret key gets mode 0600.
  RecordWriter(const std::string &path, const Header &header);
  RecordWriter(ByteSink sink, const Header &header);
  /// For a part of a file: no header, and records from that number on.
  RecordWriter(ByteSink sink, uint64_t firstRecord) : sink(std::move(sink)), records(firstRecord) {}

  template <typename Words>
  void write(const Words &record) {
    writeBytes(std::as_bytes(std::span(record)));
  }
  [[nodiscard]] uint64_t nextRecord() const { return records; }
  /// For a path. A key never replaces another file.
  void commit();

private:
  void writeHeader(const Header &header);
  void writeBytes(std::span<const std::byte> record);

  std::optional<AtomicFile> file;
  ByteSink sink;
  FileKind kind = FileKind::Ciphertext;
  uint64_t records = 0;
};

/// Every failure throws an Error that begins with the file's name.
class RecordReader {
public:
  explicit RecordReader(InputFile input);
  explicit RecordReader(const std::string &path) : RecordReader(InputFile(path)) {}
  /// For `input` that is known to have the header of `like`. None of it is read.
  RecordReader(InputFile input, const RecordReader &like)
      : file(std::move(input)), formatVersion(like.formatVersion), fields(like.fields) {}

  [[nodiscard]] const Header &header() const { return *fields; }
  [[nodiscard]] uint32_t version() const { return formatVersion; }
  [[nodiscard]] const std::string &name() const { return file.name(); }
  /// The header implies each record's size, which the next one must have.
  template <typename Words>
  void read(Words &record) {
    readBytes(std::as_writable_bytes(std::span(record)));
  }
  /// The same without a copy if the file is in memory, which must then outlive the result.
  [[nodiscard]] std::shared_ptr<const std::byte> share(size_t size);
  [[nodiscard]] uint64_t nextRecord() const { return records; }
  /// A checksum of all that has been read.
  [[nodiscard]] uint64_t digest() const { return checksums; }
  void expectEnd();
  /// Checks the remaining records, whatever their sizes, and passes each on.
  void forEachRecord(const ByteSink &visit);
  void copyRecords(RecordWriter &to) {
    forEachRecord([&to](std::span<const std::byte> record) { to.write(record); });
  }
  /// Marks the first record, to which `rewind` returns. A pipe is read into memory for that.
  void mark() { file.mark(); }
  void rewind() {
    file.rewind();
    records = 0;
  }
  /// Goes on in a part of the file that begins with that record.
  void resume(std::span<const std::byte> part, uint64_t firstRecord);

  [[noreturn]] void fail(const std::string &reason) const;
  /// Blames the record last read.
  [[noreturn]] void failRecord(const std::string &reason) const;
  /// The message of that.
  [[nodiscard]] std::string blameRecord(const std::string &reason) const;

private:
  void readBytes(std::span<std::byte> record);
  void beginRecord(size_t size);
  void endRecord(std::span<const std::byte> record);
  void readHeader();
  /// Whether the checksum that comes next is that one.
  bool readChecksum(uint64_t expected);
  void readExactly(std::span<std::byte> bytes);
  template <typename Integer>
  Integer readInteger();

  InputFile file;
  uint32_t formatVersion = 0;
  std::shared_ptr<const Header> fields;
  uint64_t records = 0; ///< The records begun so far.
  uint64_t checksums = 0;
};

} // namespace ringsmith
