// Any bytes as a key or a ciphertext, with their checksums made right, for programs that have the
// parameters of the stored files.
#include "runtime/common/support/Error.h"
#include "runtime/common/support/Notes.h"
#include "runtime/program/DecryptFile.h"
#include "runtime/program/Keys.h"
#include "runtime/schemes/Entry.h"
#include "test/fuzz/Framing.h"
#include "test/runtime/support/TestProgram.h"

#include <cstring>
#include <list>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

using namespace ringsmith;

namespace {

constexpr size_t kField = sizeof(uint64_t);

template <typename Integer>
void put(std::string &file, size_t at, Integer value) {
  std::memcpy(&file[at], &value, sizeof(value));
}

/// The header is taken to end a checksum before the number of the first record, which is 0.
void repair(std::string &file) {
  size_t at = std::min(file.find(std::string(kField, '\0'), kHeaderStart + kField), file.size());
  if (at < kHeaderStart + kField)
    return;
  const size_t length = at - kField - kHeaderStart;
  put(file, kHeaderStart - sizeof(uint32_t), static_cast<uint32_t>(length));
  const auto version = static_cast<uint8_t>(file[kField]);
  put(file, at - kField, XXH3_64bits_withSeed(&file[kHeaderStart], length, version));
  for (uint64_t number = 0; file.size() - at >= 3 * kField; ++number) {
    uint64_t size = 0;
    std::memcpy(&size, &file[at + kField], kField);
    if (size > file.size() - at - 3 * kField)
      return;
    put(file, at + 2 * kField + size, XXH3_64bits_withSeed(&file[at + 2 * kField], size, number));
    at += 3 * kField + size;
  }
}

/// A client with the stored secret key of one scheme.
struct Client {
  Client(const std::string &name, const RsScheme &scheme)
      : keyFile(RINGSMITH_TESTS "/format-1/" + name + "/secret.key"), manifest(describe()),
        code{&scheme, manifest.data(), manifest.size(), nullptr, 0, nullptr, nullptr, nullptr},
        program(code), engine(openWithKey(program, DeviceChoice::Cpu, keyFile)) {
    // A client that refused even a good file would fuzz nothing.
    RecordReader good(RINGSMITH_TESTS "/format-1/" + name + "/out.ct");
    if (!serves(good.header()))
      std::abort();
    take(good);
  }

  [[nodiscard]] bool serves(const Header &header) const {
    return program.manifest.schemeName() == header.schemeName() &&
           program.hasNumbers() == header.parameters.ring.isPowerOfTwo();
  }

  [[nodiscard]] std::vector<uint8_t> describe() const {
    Manifest described;
    described.parameters = keyFile.header().parameters;
    described.gates = keyFile.header().gates;
    return encodeManifest(described);
  }

  void take(RecordReader &file) {
    const FileKind kind = file.header().kind;
    if (kind == FileKind::Ciphertext) {
      checkDecryptable(program, file, KeyName(keyFile));
      return decryptFile(*engine.keys, file, RowFormat::Csv, [](std::string_view) {});
    }
    checkFits(program, file, kind);
    if (kind != FileKind::EvalKey)
      openWithKey(program, DeviceChoice::Cpu, file);
  }

  RecordReader keyFile;
  std::vector<uint8_t> manifest;
  RsProgram code;
  Program program;
  Engine engine;
};

std::list<Client> &clients() {
  static auto *const all = [] {
    auto *made = new std::list<Client>;
    made->emplace_back("bits", rs_scheme_bgv);
    made->emplace_back("bgv", rs_scheme_bgv_numbers);
    made->emplace_back("bfv", rs_scheme_bfv);
    made->emplace_back("ckks", rs_scheme_ckks);
    made->emplace_back("tfhe", rs_scheme_tfhe);
    made->emplace_back("ntru", rs_scheme_ntru);
    made->emplace_back("gentry-halevi", rs_scheme_gentry_halevi);
    return made;
  }();
  return *all;
}

/// Status 3 would be an exception that no check foresaw.
void evaluate(const std::string &bytes, FileKind kind) {
  static const testing::TestProgram program(testing::TestProgram::parametersFor(127));
  static const int descriptor = memfd_create("input", 0);
  if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, bytes.data(), bytes.size(), 0) < 0)
    std::abort();
  const std::string given = "/proc/self/fd/" + std::to_string(descriptor);
  const std::string stored = RINGSMITH_TESTS "/runtime/format-1/";
  const std::string migrated = RINGSMITH_TESTS "/runtime/format-2/eval.key";
  if (program.run({"eval", "--device", "cpu", "--output", "/dev/null", "--public",
                   stored + "rows.csv", "--key", kind == FileKind::EvalKey ? given : migrated,
                   "--input", kind == FileKind::EvalKey ? stored + "in.ct" : given}) > 2)
    std::abort();
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  std::string notes;
  const KeepNotes keep(notes);
  // Outside the `try`, which would swallow a client's refusal of its good file.
  std::list<Client> &all = clients();
  std::string bytes(reinterpret_cast<const char *>(data), size);
  const auto open = [&] {
    return RecordReader(InputFile("file", std::as_bytes(std::span(bytes))));
  };
  if (size % 16 != 0) // The others try the framing itself.
    repair(bytes);
  try {
    const Header header = open().header();
    if (header.parameters.ring.index() == 127)
      evaluate(bytes, header.kind);
    for (Client &client : all)
      if (client.serves(header)) {
        RecordReader file = open();
        client.take(file);
      }
    RecordWriter nowhere([](std::span<const std::byte>) {}, header);
    open().copyRecords(nowhere);
  } catch (const Error &error) {
    if (error.status() != Status::BadInput)
      std::abort();
  }
  return 0;
}
