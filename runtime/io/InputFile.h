#pragma once

#include <cstdio>
#include <memory>
#include <span>
#include <string>

namespace ringsmith {

/// A file read from start to end; `-` is standard input. Failures throw Error.
class InputFile {
public:
  explicit InputFile(const std::string &path);

  /// What to call it in a message.
  [[nodiscard]] const std::string &name() const { return shownName; }
  /// Fills `bytes` unless the file ends first, and returns how many it read.
  size_t read(std::span<std::byte> bytes);
  std::string readAll();

private:
  std::string shownName;
  std::unique_ptr<std::FILE, int (*)(std::FILE *)> file;
};

} // namespace ringsmith
