#include "runtime/common/io/AtomicFile.h"

#include "runtime/common/support/Error.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <random>
#include <sys/stat.h>
#include <unistd.h>

namespace ringsmith {
namespace {

namespace fs = std::filesystem;

/// The temporary files that exist now, in a form that a signal handler may read.
std::array<std::atomic<const char *>, 16> pendingFiles;

void removePendingFiles(int signal) {
  removePartialFiles();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void replacePending(const char *from, const char *to) {
  for (auto &slot : pendingFiles)
    if (const char *expected = from; slot.compare_exchange_strong(expected, to))
      return;
}

void installSignalHandlers() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE})
    if (std::signal(signal, removePendingFiles) == SIG_IGN)
      std::signal(signal, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN); // A limit on file size then fails a write, as a full disk does.
}

/// Such a file is open already, perhaps to append, and must not be replaced.
bool namesDescriptor(const std::string &path) {
  return path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/self/fd/");
}

bool isKeyFile(const std::string &path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored))
    return false;
  std::string start(kKeyMagic.size(), '\0');
  std::ifstream(path).read(start.data(), std::ssize(start));
  return start == kKeyMagic;
}

/// Flushes the folder that holds `path`. Sets errno if it fails.
bool syncName(const fs::path &path) {
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0)
    return errno == EACCES; // A drop box can be written, but not opened.
  const int failure = fsync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  errno = failure;
  return failure == 0 || failure == EINVAL; // Some file systems flush no folders.
}

} // namespace

AtomicFile::AtomicFile(const std::string &path, mode_t mode)
    : shownName(path == "-" ? "standard output" : path) {
  std::error_code failure;
  const fs::file_status old = fs::status(path, failure);
  if (path == "-" || path == "/dev/stdout") {
    descriptor = dup(STDOUT_FILENO);
  } else if (fs::exists(old) && (!fs::is_regular_file(old) || namesDescriptor(path))) {
    descriptor = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  } else {
    if (fs::exists(old)) // A private file stays private.
      mode &= static_cast<mode_t>(old.permissions()) | S_IRWXU | S_IXGRP | S_IXOTH;
    const fs::path resolved = fs::weakly_canonical(path, failure); // Writes through a link.
    target = failure ? path : resolved.string();
    temporary = target + ".partial-" + std::to_string(std::random_device()());
    installSignalHandlers();
    replacePending(nullptr, temporary.c_str());
    descriptor = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0)
      forgetTemporary();
  }
  if (descriptor < 0)
    fail();
}

AtomicFile::~AtomicFile() {
  if (descriptor >= 0)
    close(descriptor);
  if (!temporary.empty())
    unlink(temporary.c_str());
  forgetTemporary();
}

void AtomicFile::fail() const {
  const bool badName = errno == ENOENT || errno == EISDIR || errno == ENOTDIR || errno == EEXIST;
  throw Error(badName ? Status::BadInput : Status::Resource,
              "cannot write " + shownName + ": " + std::strerror(errno));
}

void AtomicFile::forgetTemporary() {
  replacePending(temporary.c_str(), nullptr);
  temporary.clear();
}

void AtomicFile::closeDescriptor() {
  if (!isDirect() && fsync(descriptor) != 0)
    fail();
  const int result = close(descriptor);
  descriptor = -1;
  if (result != 0)
    fail();
}

void AtomicFile::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written >= 0)
      bytes = bytes.subspan(written);
    else if (errno != EINTR)
      fail();
  }
}

void AtomicFile::commit() {
  closeDescriptor();
  if (!isDirect() && (std::rename(temporary.c_str(), target.c_str()) != 0 || !syncName(target)))
    fail();
  forgetTemporary();
}

void AtomicFile::takeFreeName() const {
  if (link(temporary.c_str(), target.c_str()) == 0) { // Unlike a rename, this never replaces.
    unlink(temporary.c_str());
    return;
  }
  // FAT and many network mounts have no hard links. There an empty file claims the name first.
  const int claim =
      open(target.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (claim < 0)
    fail();
  close(claim);
  if (std::rename(temporary.c_str(), target.c_str()) != 0) {
    const int failure = errno;
    unlink(target.c_str());
    errno = failure;
    fail();
  }
}

void AtomicFile::commitNew() {
  closeDescriptor();
  takeFreeName();
  forgetTemporary();
  if (!syncName(target))
    fail();
}

void createFolder(const std::string &path) {
  std::error_code failure;
  std::vector<fs::path> missing;
  for (fs::path folder = path; folder.has_relative_path() && !fs::exists(folder, failure);
       folder = folder.parent_path())
    missing.push_back(folder);
  fs::create_directories(path, failure);
  if (!failure && !std::ranges::all_of(missing, syncName))
    failure.assign(errno, std::generic_category());
  if (failure)
    throw Error(failure == std::errc::not_a_directory || failure == std::errc::file_exists
                    ? Status::BadInput
                    : Status::Resource,
                "cannot create the folder " + path + ": " + failure.message());
}

void removePartialFiles() {
  for (const auto &slot : pendingFiles)
    if (const char *path = slot.load())
      unlink(path);
}

void checkOutputPath(const std::string &output, const std::vector<std::string> &inputs) {
  if (output == "-")
    return;
  std::error_code ignored;
  for (const std::string &input : inputs)
    if (fs::equivalent(output, input == "-" ? "/dev/stdin" : input, ignored))
      throw Error(Status::BadUsage,
                  "the output " + output + " is also an input; choose another name");
  if (isKeyFile(output))
    throw Error(Status::BadUsage, "the output " + output + " is a key; choose another name");
}

} // namespace ringsmith
