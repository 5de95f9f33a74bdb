#include "runtime/program/Program.h"

#include "runtime/common/params/Unsafe.h"
#include "runtime/common/support/Notes.h"

#include <algorithm>

namespace ringsmith {
namespace {

/// `places` are those of the inputs, or the sanitized outputs.
template <typename Described>
std::vector<EncryptedPort> dealOut(std::span<const Described> places, std::span<const Port> ports,
                                   const SlotLayout &layout, bool isFresh) {
  std::vector<EncryptedPort> described;
  for (const Port &port : ports) {
    const size_t count = layout.ciphertexts(port.wires());
    described.push_back({port, {}, isFresh, isFresh ? WireLayout::Fresh : WireLayout::Evaluated});
    for (const Described &place : places.first(count))
      described.back().ciphertexts.push_back({place.limbs, place.log2Noise, place.factor});
    places = places.subspan(count);
  }
  return described;
}

} // namespace

Program::Program(const RsProgram &code)
    : code(code), manifest(decodeManifest({code.manifest, code.manifest_size})),
      layout(manifest.layout()), kernels{manifest.kernels, &code} {
  size_t wire = 0;
  for (const Port &port : manifest.inputPorts) {
    (port.isPublic ? publicPorts : secretPorts).push_back(port);
    InputGroup &group = manifest.isUniform(port) ? uniformInputs : rowInputs;
    for (const size_t end = wire + port.written().wires(); wire < end; ++wire)
      (port.isPublic ? publicWires : group.wires).push_back(wire);
  }
  size_t input = 0;
  for (const EncryptedPort &port : describeInputs(manifest.inputs)) {
    InputGroup &group = port.isUniform ? uniformInputs : rowInputs;
    group.ports.push_back(port);
    for (const size_t end = input + port.ciphertexts.size(); input < end; ++input)
      group.inputs.push_back(input);
  }
}

Header Program::header(FileKind kind, const std::string &fingerprint) const {
  return {kind,           parameters(), fingerprint,    0,
          manifest.lanes, {},           manifest.gates, manifest.statistics.promisedBits};
}

std::vector<EncryptedPort> Program::describeInputs(std::span<const CiphertextPlace> inputs) const {
  std::vector<EncryptedPort> ports = dealOut(inputs, secretPorts, layout, true);
  for (EncryptedPort &port : ports)
    port.isUniform = manifest.isUniform(port.port);
  return ports;
}

Header Program::outputHeader(const std::string &fingerprint, uint64_t inputRows) const {
  Header described = header(FileKind::Ciphertext, fingerprint);
  described.rows = manifest.givesOneRow() ? 1 : inputRows;
  described.ports =
      dealOut<SanitizedOutput>(manifest.sanitization.outputs, manifest.outputPorts, layout, false);
  auto output = manifest.sanitization.outputs.begin();
  for (EncryptedPort &port : described.ports) {
    if (manifest.gates)
      port.wires = manifest.gates->resultLayout();
    const auto end = output + std::ssize(port.ciphertexts);
    if (port.port.number && port.port.number->kind == NumberType::Kind::Real)
      port.decryptionNoise =
          std::ranges::min_element(output, end, {}, &SanitizedOutput::decryptionNoise)
              ->decryptionNoise;
    output = end;
  }
  return described;
}

void noteSecurity(const Program &program) {
  if (program.manifest.statistics.securityBits == 0)
    printNote("warning: this program was compiled with --insecure, and its encryption does not "
              "protect data");
  if (const std::string_view reason = whyUnsafe(program.manifest.schemeName()); !reason.empty())
    printNote("warning: " + std::string(reason));
}

std::vector<Port> portsOf(std::span<const EncryptedPort> encrypted) {
  std::vector<Port> ports(encrypted.size());
  std::ranges::transform(encrypted, ports.begin(), &EncryptedPort::port);
  return ports;
}

std::string listNames(std::span<const Port> ports) {
  std::string names;
  for (const Port &port : ports)
    names += (names.empty() ? "'" : ", '") + port.name + "'";
  return ports.empty() ? "none" : names;
}

} // namespace ringsmith
