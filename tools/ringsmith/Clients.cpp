#include "tools/ringsmith/Clients.h"

#include "passes/Codegen/Link.h"
#include "passes/Codegen/MachineCode.h"
#include "runtime/common/files/RecordFile.h"
#include "runtime/common/netlist/RangeCheck.h"
#include "runtime/common/params/Security.h"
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

void addInputs(const Header &header, Manifest &manifest) {
  for (const EncryptedPort &encrypted : header.ports) {
    if (isCheckPort(encrypted.port)) {
      manifest.outputPorts = {encrypted.port};
      continue;
    }
    Port &port = manifest.inputPorts.emplace_back(encrypted.port);
    port.isPublic = countRecords({&encrypted, 1}) == 0;
    if (port.isPublic)
      continue;
    if (encrypted.isUniform)
      manifest.uniformPorts.push_back(encrypted.port.name);
    for (const StoredCiphertext &stored : encrypted.ciphertexts)
      manifest.inputs.push_back({{}, stored.limbs, stored.log2Noise, stored.factor});
  }
  std::ranges::sort(manifest.uniformPorts);
  manifest.maxRows = header.rows == kMostRows ? 0 : header.rows;
}

/// The keys for tables encrypt the secret under a set of TFHE, so that counts too.
unsigned reckonSecurity(const Header &header) {
  const uint32_t tables = header.gates ? 0 : header.parameters.lookupRing;
  return tables == 0 ? header.securityBits()
                     : std::min(header.securityBits(),
                                GateParameters{GateSchemeKind::Tfhe, tables}.securityBits());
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

void linkClientLibrary(const Options &options) {
  const Header header = decodeHeader(InputFile(options.file).readAll());
  const unsigned bits = reckonSecurity(header);
  const unsigned asked = options.pipeline.security;
  if (bits < asked && !options.pipeline.insecure)
    throw Error(Status::BadInput, "the server's parameters do not have " + std::to_string(asked) +
                                      "-bit security; insecure=True accepts that, for tests");
  Manifest manifest = manifestFor(header);
  addInputs(header, manifest);
  manifest.statistics.securityBits = bits;
  manifest.statistics.promisedBits = std::min(bits, std::max(asked, header.strength()));
  AtomicFile library(options.program);
  library.write(linkClient(manifest, options.program));
  library.commit();
}

} // namespace ringsmith
