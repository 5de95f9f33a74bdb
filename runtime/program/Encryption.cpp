#include "runtime/program/Encryption.h"

#include "runtime/common/support/Error.h"
#include "runtime/program/InputIndex.h"

#include <cmath>
#include <map>
#include <set>

namespace ringsmith {
namespace {

std::vector<EncryptedPort> choosePorts(const Program &program,
                                       const std::vector<std::string> &names) {
  if (program.secretPorts.empty())
    throw Error(Status::BadUsage,
                "the circuit has no secret ports, so there is nothing to encrypt");
  const InputIndex index(program, program.manifest.encryptedInputs());
  if (names.empty())
    return index.all();
  std::multimap<size_t, EncryptedPort> byInput;
  for (const std::string &name : std::set(names.begin(), names.end())) {
    std::optional<NamedInput> found = index.find(name);
    if (!found)
      throw Error(Status::BadUsage, "--ports: '" + name + "' is not a secret port; those are " +
                                        listNames(program.secretPorts));
    byInput.emplace(found->firstInput, std::move(found->port));
  }
  std::vector<EncryptedPort> ports;
  size_t end = 0;
  for (auto &[first, port] : byInput) {
    if (first < end)
      throw Error(Status::BadUsage,
                  "--ports: '" + port.port.name + "' is part of '" + ports.back().port.name + "'");
    end = first + port.ciphertexts.size();
    ports.push_back(std::move(port));
  }
  return ports;
}

void seedMasks(EncryptedPort &port) {
  port.maskSeed = std::bit_cast<std::array<uint32_t, 8>>(PublicSeed::fresh());
  // The bound is a bootstrap's, thousands of times this noise. Its digits would be half the file.
  for (StoredCiphertext &stored : port.ciphertexts)
    stored.log2Noise = std::floor(stored.log2Noise);
}

} // namespace

Encryption::Encryption(const Program &program, const std::vector<std::string> &names,
                       InputFile file, const RowOptions &options)
    : program(program) {
  const std::vector<EncryptedPort> chosen = choosePorts(program, names);
  size_t wire = 0;
  for (const EncryptedPort &port : chosen) {
    InputGroup &group = port.isUniform ? uniform : others;
    group.ports.push_back(port);
    for (const size_t end = wire + port.port.written().wires(); wire < end; ++wire)
      group.wires.push_back(wire);
  }
  rows = openRowFile(program, std::move(file), portsOf(chosen), options);
}

Header Encryption::start(const KeyHolder &keys, const std::string &fingerprint) {
  for (InputGroup *group : {&uniform, &others})
    for (EncryptedPort &port : group->ports) {
      port.isSeeded = keys.makesSeeds();
      if (port.isSeeded && program.manifest.gates)
        seedMasks(port);
    }
  Header header = program.header(FileKind::Ciphertext, fingerprint);
  header.rows = others.ports.empty() ? 1 : rows.count;
  header.ports = uniform.ports;
  header.ports.insert(header.ports.end(), others.ports.begin(), others.ports.end());
  return header;
}

void Encryption::write(KeyHolder &keys, RecordWriter &file) const {
  if (!uniform.ports.empty())
    keys.encrypt(rows.read(program.layout.batch(0, rows.count))
                     .select(uniform.wires)
                     .repeatFirst(program.uniformRows()),
                 uniform.ports, file);
  const RowSource rest = uniform.ports.empty() ? rows : rows.select(others.wires);
  for (const Batch batch : program.layout.eachBatch(others.ports.empty() ? 0 : rows.count))
    keys.encrypt(rest.read(batch), others.ports, file);
}

} // namespace ringsmith
