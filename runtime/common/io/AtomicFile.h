#pragma once

#include <span>
#include <string>
#include <string_view>
#include <sys/types.h>
#include <vector>

namespace ringsmith {

/// An output that appears under its name whole or not at all. It is written under a temporary name
/// beside the final one, which is removed on destruction and on SIGINT, SIGTERM, SIGHUP or SIGPIPE.
/// `-` (standard output), devices and pipes are written directly. Failures throw Error.
class AtomicFile {
public:
  /// The umask applies to `mode`.
  explicit AtomicFile(const std::string &path, mode_t mode = 0666);
  AtomicFile(const AtomicFile &) = delete;
  AtomicFile &operator=(const AtomicFile &) = delete;
  ~AtomicFile();

  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
  /// Whether what is written can be seen before `commit`.
  [[nodiscard]] bool isDirect() const { return temporary.empty(); }

  /// Gives the file its name, replacing any other of that name. Its bytes reach the disk before its
  /// name does, and both before this returns.
  void commit();
  /// Commits, but the name must be free.
  void commitNew();

private:
  [[noreturn]] void fail() const;
  void closeDescriptor();
  void takeFreeName() const;
  void forgetTemporary();

  std::string shownName;
  std::string target;
  std::string temporary;
  int descriptor = -1;
};

/// Creates a folder and those above it, so that they outlast a power cut. Failures throw Error.
void createFolder(const std::string &path);

/// Removes the temporary file of every AtomicFile, for a process that must end at once.
void removePartialFiles();

/// Throws Error if writing `output` would replace one of `inputs`, or any key file.
void checkOutputPath(const std::string &output, const std::vector<std::string> &inputs);

/// How every key file begins.
inline constexpr std::string_view kKeyMagic = "RSMITHKY";

} // namespace ringsmith
