#pragma once

#include <string>
#include <string_view>

namespace ringsmith {

/// A file that only its owner can read or run, removed on destruction or on a fatal signal.
class TemporaryFile {
public:
  /// Throws Error if it cannot be written.
  TemporaryFile(std::string_view suffix, std::string_view content);
  TemporaryFile(const TemporaryFile &) = delete;
  TemporaryFile &operator=(const TemporaryFile &) = delete;
  ~TemporaryFile();

  /// Absolute, so that it holds for a program that runs in another folder.
  [[nodiscard]] const std::string &path() const { return name; }
  /// What the file holds now. Throws Error if it cannot be read.
  [[nodiscard]] std::string read() const;

private:
  std::string name;
};

} // namespace ringsmith
