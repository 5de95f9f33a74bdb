#include "tools/ringsmith/Clients.h"

#include "passes/Codegen/Link.h"
#include "passes/Codegen/MachineCode.h"
#include "runtime/common/files/RecordFile.h"
#include "runtime/common/process/Child.h"
#include "runtime/common/process/Installation.h"
#include "runtime/common/process/TemporaryFile.h"
#include "runtime/common/support/Error.h"

namespace ringsmith {
namespace {

/// That of a client without ports, which can decrypt any file of these parameters.
Manifest manifestFor(const Header &header) {
  Manifest manifest;
  manifest.parameters = header.parameters;
  manifest.gates = header.gates;
  manifest.lanes = header.lanes;
  manifest.statistics.batchRows = 1;
  manifest.statistics.predictedSeconds = 1;
  return manifest;
}

std::string linkClient(const Manifest &manifest, const std::string &library) {
  return link(emitClientObject(manifest, library.empty() ? Entry::Program : Entry::Library),
              {libraryFolder(), manifest.parameters.wordBits, true, library});
}

} // namespace

int decryptAlone(const Options &options) {
  if (options.key == "-" && options.file == "-")
    throw Error(Status::BadUsage, "only one file can be read from standard input");
  std::optional<TemporaryFile> copy; // The header is read twice, which a pipe does not allow.
  if (std::error_code absent;
      options.file == "-" || !std::filesystem::is_regular_file(options.file, absent))
    copy.emplace("ct", InputFile(options.file).readAll());
  const std::string &input = copy ? copy->path() : options.file;

  Manifest manifest = manifestFor(RecordReader(input).header());
  manifest.parameters.lookupRing = 0;
  // The warning of weak parameters then names the files, rather than a program that nobody
  // compiled.
  manifest.statistics.securityBits = manifest.statistics.promisedBits = Target().security;
  const TemporaryFile program("run", linkClient(manifest, ""));
  std::vector<std::string> command{"ringsmith",        "decrypt",
                                   "--device=cpu",     "--key=" + options.key,
                                   "--input=" + input, "--output=" + options.outputRows};
  if (options.bits)
    command.emplace_back("--bits");
  return runChild(program.path(), command);
}

} // namespace ringsmith
