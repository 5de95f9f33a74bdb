#include "tools/ringsmith/Inspect.h"

#include "runtime/common/files/Contents.h"
#include "runtime/common/manifest/PlainModulus.h"
#include "runtime/common/netlist/PortText.h"
#include "runtime/common/netlist/RangeCheck.h"
#include "runtime/common/support/HostMemory.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <nlohmann/json.hpp>

namespace ringsmith {
namespace {

/// A file's names are not trusted, so none gets to move a terminal's cursor.
std::string listLine(llvm::StringRef label, std::string value) {
  std::ranges::replace_if(
      value, [](unsigned char letter) { return letter < ' ' || letter == 0x7f; }, '?');
  return llvm::formatv("{0,-18}{1}\n", label, value);
}

std::string listParameters(const Header &header) {
  if (header.gates)
    return listLine(
        "ring", llvm::formatv("{0}, dimension {1}", header.gates->ring, header.gates->dimension()));
  const Parameters &parameters = header.parameters;
  std::string text =
      listLine("ring", llvm::formatv("{0}, dimension {1}, {2} slots", parameters.ring.name(),
                                     parameters.ring.dimension(), parameters.slots())) +
      listLine("modulus", llvm::formatv("{0:F1} bits in {1} + {2} primes, on {3}-bit words",
                                        parameters.log2QP(), parameters.ciphertextLimbs(),
                                        parameters.special.size(), parameters.wordBits));
  if (!isApproximate(parameters.scheme))
    text += listLine("plaintext modulus", plainModulusOf(parameters).get_str());
  return text;
}

std::string listPorts(const Header &header) {
  std::string text = listLine(
      "rows", llvm::formatv("{0}, in {1} of up to {2}", header.rows,
                            header.batches() == 1 ? "1 batch"
                                                  : std::to_string(header.batches()) + " batches",
                            header.layout().rows()));
  for (const EncryptedPort &encrypted : header.ports) {
    const Port &port = encrypted.port;
    text += isCheckPort(port) ? listLine("ranges", "checked under encryption, which decrypt reads")
                              : listLine(encrypted.isUniform ? "uniform port" : "port",
                                         port.name + ": " + describeType(port) +
                                             (port.form ? ", as " + describeForm(port) : "") +
                                             (encrypted.isSeeded ? ", seeded" : "") +
                                             (header.isPacked() ? ", packed" : ""));
  }
  return text;
}

std::string listSource(const SwitchSource &source) {
  return listLine("switches from",
                  "bgv on ring " + source.ring.name() + ", key fingerprint " + source.fingerprint);
}

std::string listAsJson(const RecordReader &file, uint64_t bytes) {
  const Header &header = file.header();
  nlohmann::json object = nlohmann::json::parse(encodeHeader(header));
  object["format_version"] = file.version();
  object["record_bytes"] = bytes;
  object["security_bits"] = std::min(header.strength(), header.securityBits());
  if (header.kind == FileKind::Ciphertext) {
    object["batches"] = header.batches();
    const bool checksRanges = !header.ports.empty() && isCheckPort(header.ports.back().port);
    object["checks_ranges"] = checksRanges;
    if (checksRanges)
      object["ports"].erase(header.ports.size() - 1);
  }
  return object.dump(2) + '\n';
}

} // namespace

std::string inspect(const std::string &path, bool asJson) {
  RecordReader file(path);
  const uint64_t bytes = checkRecords(file);
  if (asJson)
    return listAsJson(file, bytes);
  const Header &header = file.header();
  const unsigned bits = std::min(header.strength(), header.securityBits());
  return listLine("kind",
                  llvm::formatv("{0}, format version {1}", describe(header.kind), file.version())) +
         listLine("key fingerprint", header.fingerprint) +
         listLine("scheme", std::string(header.schemeName())) + listParameters(header) +
         listLine("security", bits == 0 ? "none" : std::to_string(bits) + " bits") +
         (header.kind == FileKind::Ciphertext ? listPorts(header) : "") +
         (header.switchesFrom ? listSource(*header.switchesFrom) : "") +
         listLine("records", formatBytes(bytes) + ", complete and undamaged");
}

} // namespace ringsmith
