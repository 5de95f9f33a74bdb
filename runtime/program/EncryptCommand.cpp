#include "runtime/files/Records.h"
#include "runtime/program/Batches.h"
#include "runtime/program/Commands.h"
#include "runtime/program/Fit.h"
#include "runtime/support/Error.h"
#include "runtime/support/Progress.h"

#include <algorithm>

namespace ringsmith {
namespace {

/// The secret ports in `names`, or all if it is empty, in the circuit's order.
std::vector<EncryptedPort> choosePorts(const Program &program,
                                       const std::vector<std::string> &names) {
  if (program.secretPorts.empty())
    throw Error(Status::BadUsage,
                "the circuit has no secret ports, so there is nothing to encrypt");
  for (const std::string &name : names)
    if (std::ranges::count(program.secretPorts, name, &Port::name) == 0)
      throw Error(Status::BadUsage, "--ports: '" + name + "' is not a secret port; those are " +
                                        listNames(program.secretPorts));
  std::vector<EncryptedPort> ports = describePorts(program.secretPorts, program.manifest.inputs);
  std::erase_if(ports, [&](const EncryptedPort &encrypted) {
    return !names.empty() && std::ranges::count(names, encrypted.port.name) == 0;
  });
  return ports;
}

void useKey(const Session &session, RecordReader &file) {
  if (file.header().kind == FileKind::SecretKey) {
    session.scheme->useSecretKey(readSecretKey(file));
    return;
  }
  const KeyRecord key = readKeyRecord(file, {session.program.parameters().fullBasis().chain, 0});
  file.expectEnd();
  session.backend->copy(key.body.data(), session.stagedBody(), key.body.size());
  session.scheme->usePublicKey(key.seed, session.stagedBody());
  session.backend->synchronize();
}

} // namespace

void encryptCommand(const Program &program, const Options &options) {
  const std::vector<EncryptedPort> chosen = choosePorts(program, options.ports);
  RecordReader key(options.key);
  checkFits(program, key,
            key.header().kind == FileKind::SecretKey ? FileKind::SecretKey : FileKind::PublicKey);
  std::vector<Port> ports(chosen.size());
  std::ranges::transform(chosen, ports.begin(), &EncryptedPort::port);
  const Rows rows = readRows(options.input, ports, rowFormat(options));

  const Session session(program, options.device, Role::Client);
  useKey(session, key);
  Header header = program.header(FileKind::Ciphertext, key.header().fingerprint);
  header.rows = rows.count();
  header.ports = chosen;
  RecordWriter output(options.output, header);
  const std::vector<EncryptedWire> wires = header.wires();
  Progress progress("encrypting", header.batches() * wires.size());
  for (uint64_t batch = 0; batch < header.batches(); ++batch) {
    const PackedBatch packed(session, rows, batch);
    for (size_t wire = 0; wire < wires.size(); ++wire, progress.advance()) {
      if (wires[wire].limbs == 0)
        continue;
      const Ciphertext ciphertext = session.staged(wires[wire].limbs);
      session.scheme->encrypt(packed.wire(wire), ciphertext);
      writeCiphertext(output, program.ring(), session.download(ciphertext));
    }
  }
  output.commit();
}

} // namespace ringsmith
