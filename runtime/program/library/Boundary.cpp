#include "runtime/program/library/Boundary.h"

#include "runtime/common/support/Failure.h"
#include "runtime/common/support/Notes.h"

#include <cstdlib>
#include <cstring>
#include <sstream>
#include <utility>

namespace ringsmith::library {
namespace {

thread_local std::string lastMessage;

int report(Failure failure) noexcept {
  try {
    lastMessage = failure.message;
  } catch (const std::bad_alloc &) {
    lastMessage.clear();
  }
  return failure.status;
}

} // namespace

const Program &program() {
  // Never destroyed, since a key may be unloaded while the process ends.
  static const Program *const linked = new Program(rs_program);
  return *linked;
}

int guard(const std::function<void()> &work) noexcept {
  try {
    lastMessage.clear();
    const KeepNotes notes(lastMessage);
    work();
    return RINGSMITH_OK;
  } catch (const std::exception &thrown) {
    return report(Failure(thrown));
  }
}

const std::string &message() { return lastMessage; }

void requirePointer(const void *pointer, const std::string &name) {
  if (pointer == nullptr)
    throw Error(Status::BadUsage, name + " is NULL");
}

std::span<const std::byte> view(ringsmith_bytes bytes, const std::string &name) {
  if (bytes.size != 0)
    requirePointer(bytes.data, "the data of " + name);
  return {static_cast<const std::byte *>(bytes.data), bytes.size};
}

InputFile open(ringsmith_bytes bytes, const std::string &name) { return {name, view(bytes, name)}; }

Turn useKey(rs_circuit_key *key, std::initializer_list<FileKind> kinds) {
  requirePointer(key, "key");
  if (key->process != getpid())
    throw Error(Status::BadUsage,
                "key: it was loaded before a fork; load it again in this process");
  if (std::ranges::count(kinds, key->kind) == 0)
    throw Error(Status::BadInput, "key: this is " + describe(key->kind) + ", but " +
                                      describe(*kinds.begin()) + " is needed");
  return {std::unique_lock(key->mutex), GpuScope(key->mayUseGpu)};
}

std::vector<std::string> splitList(const char *list) {
  std::vector<std::string> items;
  std::istringstream text(list != nullptr ? list : "");
  for (std::string item; std::getline(text, item, ',');)
    items.push_back(item);
  return items;
}

EvalInputs openInputs(const KeyName &key, const ringsmith_bytes *inputs, size_t count,
                      ringsmith_bytes publicText, const char *rename, const KeptFiles &kept) {
  std::vector<InputFile> files;
  for (size_t i = 0; i < count; ++i) {
    requirePointer(inputs, "inputs");
    files.push_back(open(inputs[i], "input " + std::to_string(i)));
  }
  std::optional<RowSource> publicRows;
  if (publicText.data != nullptr)
    publicRows = openPublicRows(program(), open(publicText, "public rows"), RowFormat::Csv);
  return {program(), std::move(files), std::move(publicRows), splitList(rename), key, kept};
}

Result::~Result() { wipeAndFree({data, size}); }

void Result::append(std::span<const std::byte> bytes) {
  if (const size_t needed = size + bytes.size() + 1; needed > capacity) {
    const size_t wanted = std::max(needed, 2 * capacity);
    // Large blocks are remapped and not copied, so a ciphertext is never in memory twice.
    auto *grown =
        static_cast<std::byte *>(std::realloc(kind == Kind::Public ? data : nullptr, wanted));
    if (grown == nullptr)
      throw std::bad_alloc();
    if (kind == Kind::Secret) {
      std::copy_n(data, size, grown);
      wipeAndFree({data, size});
    }
    data = grown;
    capacity = wanted;
  }
  std::ranges::copy(bytes, data + size);
  size += bytes.size();
  data[size] = std::byte{0};
}

ringsmith_bytes Result::release() noexcept {
  capacity = 0;
  return {std::exchange(data, nullptr), std::exchange(size, 0)};
}

void wipeAndFree(ringsmith_bytes bytes) {
  void *data = const_cast<void *>(bytes.data);
  if (data != nullptr)
    explicit_bzero(data, bytes.size);
  std::free(data);
}

} // namespace ringsmith::library
