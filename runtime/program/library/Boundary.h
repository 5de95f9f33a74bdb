// What the functions of a library share: errors as statuses, and bytes in and out.
#pragma once

#include "runtime/device/cuda/GpuScope.h"
#include "runtime/program/Engine.h"
#include "runtime/program/EvalInputs.h"
#include "runtime/program/library/circuit.h"

#include <mutex>
#include <unistd.h>

struct rs_circuit_key {
  ringsmith::FileKind kind;
  ringsmith::KeyName name;
  ringsmith::Engine engine;
  bool mayUseGpu;
  std::mutex mutex = {};
  /// By their tickets. After `engine`, so that they go before it.
  std::map<std::string, ringsmith::KeptFile, std::less<>> kept = {};
  /// A child of `fork` lacks the engine's threads, and its GPU.
  pid_t process = getpid();
};

namespace ringsmith::library {

/// The circuit that this library was linked with.
const Program &program();

/// Runs `work`, and returns its status. Sets this thread's message.
int guard(const std::function<void()> &work) noexcept;
const std::string &message();

/// Each throws an Error of bad usage that names the argument.
void requirePointer(const void *pointer, const std::string &name);
std::span<const std::byte> view(ringsmith_bytes bytes, const std::string &name);
InputFile open(ringsmith_bytes bytes, const std::string &name);

/// While it lasts, this call alone has a key, and its thread the key's device.
struct Turn {
  std::unique_lock<std::mutex> lock;
  GpuScope scope;
};
/// Throws Error unless the key is of one of these kinds.
Turn useKey(rs_circuit_key *key, std::initializer_list<FileKind> kinds);

/// A list with commas; null is the empty one.
std::vector<std::string> splitList(const char *list);

/// The arguments of `eval`, matched to the program.
EvalInputs openInputs(const KeyName &key, const ringsmith_bytes *inputs, size_t count,
                      ringsmith_bytes publicText, const char *rename, const KeptFiles &kept = {});

/// Bytes on their way to the caller. If they never get there, they are wiped.
class Result {
public:
  /// Secret bytes leave no copy behind as they grow.
  enum class Kind { Public, Secret };

  explicit Result(Kind kind = Kind::Public) : kind(kind) { append({}); }
  Result(const Result &) = delete;
  Result &operator=(const Result &) = delete;
  ~Result();

  void append(std::span<const std::byte> bytes);
  void appendText(std::string_view text) { append(std::as_bytes(std::span(text))); }
  [[nodiscard]] ByteSink sink() {
    return [this](std::span<const std::byte> bytes) { append(bytes); };
  }
  [[nodiscard]] ringsmith_bytes release() noexcept;

private:
  Kind kind;
  std::byte *data = nullptr;
  size_t size = 0;
  size_t capacity = 0;
};

void wipeAndFree(ringsmith_bytes bytes);

} // namespace ringsmith::library
