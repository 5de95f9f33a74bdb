#include "passes/Codegen/Link.h"

#include "runtime/common/process/Child.h"
#include "runtime/common/process/TemporaryFile.h"
#include "runtime/common/support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/Archive.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/TarWriter.h"

#include <algorithm>
#include <cstring>
#include <gnu/lib-names.h>
#include <regex>
#include <set>

namespace ringsmith {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

/// The runtime's own name for what a library's name replaces.
constexpr const char *kNeutralName = "rs_circuit";
constexpr const char *kNoCuda = "client/libringsmith_no_cuda.a";

fs::path existing(const fs::path &path) {
  if (std::error_code unreadable; !fs::exists(path, unreadable))
    throw Error(Status::Resource, "this installation is incomplete: it lacks " + path.string() +
                                      "; in a checkout, `make build` makes every part");
  return path;
}

std::string readText(const fs::path &path) {
  const auto buffer = llvm::MemoryBuffer::getFile(path.string());
  if (!buffer)
    throw Error(Status::Resource,
                "cannot read " + path.string() + ": " + buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

Words findArchives(const LinkOptions &options) {
  constexpr const char *kRuntime = "libringsmith_runtime.a";
  const fs::path &folder = options.runtimeFolder;
  Words archives{existing((options.wordBits == 64 ? folder / "word64" : folder) / kRuntime)};
  for (const fs::path &each : {folder, folder / "system"})
    for (const fs::path &path : fs::directory_iterator(existing(each)))
      if (path.extension() == ".a" && path.filename() != kRuntime &&
          !(options.isClient && path.filename() == "libcudart_static.a"))
        archives.push_back(path);
  std::sort(archives.begin() + 1, archives.end());
  return archives;
}

/// The functions of a library that the runtime defines, from the underscore after the name on.
Words findExports(const fs::path &runtime) {
  const std::string bytes = readText(runtime);
  auto archive = llvm::object::Archive::create({bytes, runtime.native()});
  if (!archive)
    throw Error(Status::Resource, runtime.string() + ": " + toString(archive.takeError()));
  Words functions;
  for (const llvm::object::Archive::Symbol &symbol : (*archive)->symbols())
    if (llvm::StringRef name = symbol.getName(); name.consume_front(kNeutralName))
      functions.push_back(name.str());
  return functions;
}

/// How a library gets its own names for the runtime's functions, and exports no others.
struct LibraryInterface {
  explicit LibraryInterface(const LinkOptions &options) {
    const std::string name = libraryName(options.library);
    // Its threads and CUDA's exit handlers must not lose their code.
    flags = {"-znodelete", "--wrap=stderr", "-soname=" + options.library.filename().string()};
    for (const std::string &function : findExports(findArchives(options).front())) {
      flags.push_back(
          llvm::join_items("", "--defsym=", name, function, "=", kNeutralName, function));
      versionScript.append(" ").append(name).append(function).append(";");
    }
    versionScript = "{ global:" + versionScript + " local: *; };\n";
  }

  Words flags;
  std::string versionScript;
};

} // namespace

std::string link(const std::string &object, const LinkOptions &options) {
  const fs::path system = options.runtimeFolder / "system";
  const std::string linker = existing(options.runtimeFolder / "bin/ld.lld");
  const TemporaryFile input("o", object);
  const TemporaryFile output("out", "");
  Words command{linker,          "-o",          output.path(),    "--eh-frame-hdr",
                "--gc-sections", "--strip-all", "--no-undefined", "-znoexecstack",
                "--threads=1"};
  auto add = [&](const Words &words) { llvm::append_range(command, words); };

  std::optional<TemporaryFile> exports;
  if (options.library.empty()) {
    add({"-pie", "--dynamic-linker", "/lib64/" LD_SO, system / "Scrt1.o"});
  } else {
    const LibraryInterface interface(options);
    exports.emplace("map", interface.versionScript);
    add(interface.flags);
    add({"-shared", "--version-script", exports->path()});
  }
  add({system / "crti.o", system / "crtbeginS.o", input.path()});
  if (options.isClient)
    add({"--whole-archive", options.runtimeFolder / kNoCuda, "--no-whole-archive"});
  add(findArchives(options));
  // Stubs of the oldest glibc that programs run on, in which threads are a library of their own.
  const auto stub = [&](const std::string &name) { return existing(system / (name + ".stub")); };
  add({stub(LIBM_SO), stub(LIBPTHREAD_SO), stub(LIBC_SO), "--as-needed", stub(LIBDL_SO),
       stub(LIBRT_SO), stub(LD_SO), system / "crtendS.o", system / "crtn.o"});

  // An installation that carries the linker has its libraries there.
  const ChildOutput linked =
      captureChild(command, ".", {"LD_LIBRARY_PATH=" + (options.runtimeFolder / "lib").string()});
  const llvm::StringRef log = linked.text;
  if (linked.status == 0 && linked.signal == 0)
    return output.read();
  if (log.contains_insensitive("out of memory") || log.contains("bad_alloc"))
    throw Error(Status::Resource, "the linker ran out of memory");
  throw Error(Status::Resource,
              "cannot link the program: " +
                  (linked.signal != 0 ? strsignal(linked.signal) : log.split('\n').first.str()));
}

std::string relinkKit(const std::string &object, const LinkOptions &options) {
  const TemporaryFile archive("tar", "");
  llvm::Expected<std::unique_ptr<llvm::TarWriter>> created =
      llvm::TarWriter::create(archive.path(), "relink");
  if (!created)
    throw Error(Status::Resource, toString(created.takeError()));
  std::unique_ptr<llvm::TarWriter> kit = std::move(*created);
  const auto pack = [&](const fs::path &path) {
    kit->append(path.filename().string(), readText(path));
    return " " + path.filename().string();
  };

  kit->append("circuit.o", object);
  std::string command =
      R"("${CXX:-c++}" -o "${1:?the file to make}" -Wl,--gc-sections -static-libstdc++ circuit.o)";
  if (!options.library.empty()) {
    const LibraryInterface interface(options);
    kit->append("exports.map", interface.versionScript);
    command += " -shared -Wl,--version-script=exports.map," + llvm::join(interface.flags, ",");
  }
  if (options.isClient)
    command +=
        " -Wl,--whole-archive" + pack(options.runtimeFolder / kNoCuda) + " -Wl,--no-whole-archive";
  command += " -Wl,--start-group";
  for (const fs::path path : findArchives(options))
    // The C++ compiler has the system's archives, but its libstdc++ may be too old.
    if (path.parent_path() != options.runtimeFolder / "system" || path.filename() == "libstdc++.a")
      command += pack(path);
  kit->append("link.sh", "# usage: sh link.sh OUTPUT, in this folder, after replacing libgmp.a\n" +
                             command + " -Wl,--end-group -pthread -ldl -lrt\n");
  for (const fs::path &path :
       std::set<fs::path>(fs::directory_iterator(existing(options.runtimeFolder / "licenses")), {}))
    kit->append("licenses/" + path.filename().string(), readText(path));
  kit.reset();
  return archive.read();
}

std::string libraryName(const fs::path &library) {
  std::smatch match;
  const std::string file = library.filename();
  if (!std::regex_match(file, match, std::regex(R"((?:lib)?([A-Za-z][\w-]*)\.so)")))
    throw Error(Status::BadUsage,
                "--shared needs a name such as libNAME.so, where NAME is a letter "
                "and then letters, digits, _ or -; got " +
                    file);
  std::string name = match[1];
  std::ranges::replace(name, '-', '_');
  if (name == kNeutralName || name == "ringsmith")
    throw Error(Status::BadUsage, "the name " + name + " is the runtime's own; choose another");
  return name;
}

std::string libraryHeader(const LinkOptions &options) {
  return std::regex_replace(readText(options.runtimeFolder / "circuit.h"), std::regex(kNeutralName),
                            libraryName(options.library));
}

} // namespace ringsmith
