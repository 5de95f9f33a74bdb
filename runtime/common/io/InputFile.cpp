#include "runtime/common/io/InputFile.h"

#include "runtime/common/support/Error.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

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

InputFile::InputFile(std::string name, std::span<const std::byte> bytes)
    : shownName(std::move(name)), file(nullptr, nullptr), unread(bytes) {}

void InputFile::fail() const {
  throw Error(errno == EISDIR ? Status::BadInput : Status::Resource,
              "cannot read " + shownName + ": " + std::strerror(errno));
}

size_t InputFile::read(std::span<std::byte> bytes) {
  if (!file) {
    const size_t count = std::min(bytes.size(), unread.size());
    std::ranges::copy(unread.first(count), bytes.begin());
    unread = unread.subspan(count);
    return count;
  }
  size_t count = peeked.copy(reinterpret_cast<char *>(bytes.data()), bytes.size());
  peeked.erase(0, count);
  count += std::fread(bytes.data() + count, 1, bytes.size() - count, file.get());
  if (std::ferror(file.get()) != 0)
    fail();
  return count;
}

const std::byte *InputFile::borrow(size_t count) {
  if (file || count > unread.size())
    return nullptr;
  return std::exchange(unread, unread.subspan(count)).data();
}

std::string_view InputFile::peek(size_t count) {
  if (!file)
    return {reinterpret_cast<const char *>(unread.data()), std::min(count, unread.size())};
  std::string next(count, '\0');
  next.resize(read(std::as_writable_bytes(std::span(next))));
  return std::string_view(peeked.insert(0, next)).substr(0, count);
}

void InputFile::mark() {
  markedOffset = file ? ftello(file.get()) - std::ssize(peeked) : 0;
  if (markedOffset < 0) {
    const std::string text = readAll();
    held.assign(text.begin(), text.end());
    unread = std::as_bytes(std::span(held));
    file.reset();
  }
  markedBytes = unread;
}

void InputFile::rewind() {
  unread = markedBytes;
  peeked.clear();
  if (file && fseeko(file.get(), markedOffset, SEEK_SET) != 0)
    fail();
}

std::string InputFile::readAll() {
  std::string text;
  std::array<char, 65536> chunk{};
  while (const size_t count = read(std::as_writable_bytes(std::span(chunk))))
    text.append(chunk.data(), count);
  return text;
}

} // namespace ringsmith
