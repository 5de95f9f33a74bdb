#include "runtime/program/Encryption.h"

#include "runtime/common/netlist/PortIndex.h"
#include "runtime/common/support/Error.h"

#include <set>

namespace ringsmith {
namespace {

std::vector<EncryptedPort> choosePorts(const Program &program,
                                       const std::vector<std::string> &names) {
  if (program.secretPorts.empty())
    throw Error(Status::BadUsage,
                "the circuit has no secret ports, so there is nothing to encrypt");
  const PortIndex secret(program.secretPorts);
  const std::set<std::string> chosen(names.begin(), names.end());
  for (const std::string &name : names)
    if (!secret.find(name))
      throw Error(Status::BadUsage, "--ports: '" + name + "' is not a secret port; those are " +
                                        listNames(program.secretPorts));
  std::vector<EncryptedPort> ports = program.describeInputs(program.manifest.encryptedInputs());
  std::erase_if(ports, [&](const EncryptedPort &encrypted) {
    return !names.empty() && !chosen.contains(encrypted.port.name);
  });
  return ports;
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

Header Encryption::header(const Engine &engine, const std::string &fingerprint) const {
  Header header = program.header(FileKind::Ciphertext, fingerprint);
  header.rows = others.ports.empty() ? 1 : rows.count;
  header.ports = uniform.ports;
  header.ports.insert(header.ports.end(), others.ports.begin(), others.ports.end());
  for (EncryptedPort &port : header.ports)
    port.isSeeded = engine.makesSeeds();
  return header;
}

void Encryption::write(Engine &engine, RecordWriter &file) const {
  if (!uniform.ports.empty())
    engine.encrypt(rows.read(program.layout.batch(0, rows.count))
                       .select(uniform.wires)
                       .repeatFirst(program.uniformRows()),
                   uniform.ports, file);
  const RowSource rest = uniform.ports.empty() ? rows : rows.select(others.wires);
  for (const Batch batch : program.layout.eachBatch(others.ports.empty() ? 0 : rows.count))
    engine.encrypt(rest.read(batch), others.ports, file);
}

} // namespace ringsmith
