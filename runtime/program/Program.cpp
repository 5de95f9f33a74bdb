#include "runtime/program/Program.h"

#include "runtime/scheme/Scheme.h"

namespace ringsmith {

Program::Program(const RsProgram &code)
    : code(code), manifest(decodeManifest({code.manifest, code.manifest_size})),
      kernels{manifest.kernels, &code} {
  size_t wire = 0;
  for (const Port &port : manifest.inputPorts) {
    (port.isPublic ? publicPorts : secretPorts).push_back(port);
    for (const size_t end = wire + port.wires(); wire < end; ++wire)
      (port.isPublic ? publicWires : secretWires).push_back(wire);
  }
}

Header Program::header(FileKind kind, const std::string &fingerprint) const {
  return {kind, code.scheme->name, parameters(), fingerprint, 0, {}};
}

std::vector<EncryptedPort> describePorts(std::span<const Port> ports,
                                         std::span<const CiphertextPlace> places) {
  std::vector<EncryptedPort> described;
  for (const Port &port : ports) {
    described.push_back({port, {}});
    for (const CiphertextPlace &place : places.first(port.wires()))
      described.back().wires.push_back({place.limbs, place.log2Noise});
    places = places.subspan(port.wires());
  }
  return described;
}

std::string listNames(std::span<const Port> ports) {
  std::string names;
  for (const Port &port : ports)
    names += (names.empty() ? "'" : ", '") + port.name + "'";
  return ports.empty() ? "none" : names;
}

std::string describeType(const Port &port) {
  std::string text;
  for (const uint32_t extent : port.shape)
    text += "[" + std::to_string(extent) + "]";
  return text + (text.empty() ? "" : " of ") + std::to_string(port.width) +
         (port.width == 1 ? " bit" : " bits");
}

} // namespace ringsmith
