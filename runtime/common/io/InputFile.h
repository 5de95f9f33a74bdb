#pragma once

#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace ringsmith {

/// A file read from start to end; `-` is standard input. Failures throw Error.
class InputFile {
public:
  explicit InputFile(const std::string &path);
  /// Bytes in memory, which must outlive this.
  InputFile(std::string name, std::span<const std::byte> bytes);

  /// What to call it in a message.
  [[nodiscard]] const std::string &name() const { return shownName; }
  /// Fills `bytes` unless the file ends first, and returns how many it read.
  size_t read(std::span<std::byte> bytes);
  /// Passes over the next `count` bytes and returns their place, if they are all in memory.
  /// Otherwise it returns null, and reads nothing.
  const std::byte *borrow(size_t count);
  std::string readAll();
  /// The next `count` bytes, or fewer at the end, which `read` will still give.
  std::string_view peek(size_t count);

  /// Marks the place that `rewind` returns to. The rest of a pipe is read into memory for that.
  void mark();
  void rewind();

private:
  [[noreturn]] void fail() const;

  std::string shownName;
  std::unique_ptr<std::FILE, int (*)(std::FILE *)> file; ///< Null if the bytes are in memory.
  std::string peeked;                                    ///< Taken from `file`, and not yet read.
  std::vector<char> held;
  std::span<const std::byte> unread;
  std::span<const std::byte> markedBytes;
  off_t markedOffset = 0;
};

} // namespace ringsmith
