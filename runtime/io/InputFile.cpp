#include "runtime/io/InputFile.h"

#include "runtime/support/Error.h"

#include <array>
#include <cerrno>
#include <cstring>

namespace ringsmith {

InputFile::InputFile(const std::string &path)
    : shownName(path == "-" ? "<stdin>" : path),
      file(path == "-" ? stdin : std::fopen(path.c_str(), "rbe"),
           [](std::FILE *opened) { return opened == stdin ? 0 : std::fclose(opened); }) {
  if (!file)
    throw Error(Status::BadInput, "cannot open " + path + ": " + std::strerror(errno));
  // A buffer would keep a copy of a secret key that nobody wipes.
  std::setvbuf(file.get(), nullptr, _IONBF, 0);
}

size_t InputFile::read(std::span<std::byte> bytes) {
  const size_t count = std::fread(bytes.data(), 1, bytes.size(), file.get());
  if (std::ferror(file.get()) != 0)
    throw Error(errno == EISDIR ? Status::BadInput : Status::Resource,
                "cannot read " + shownName + ": " + std::strerror(errno));
  return count;
}

std::string InputFile::readAll() {
  std::string text;
  std::array<char, 65536> chunk{};
  while (const size_t count = read(std::as_writable_bytes(std::span(chunk))))
    text.append(chunk.data(), count);
  return text;
}

} // namespace ringsmith
