#include "runtime/files/CiphertextStream.h"
#include "runtime/files/Records.h"
#include "runtime/program/Batches.h"
#include "runtime/program/Commands.h"
#include "runtime/program/Fit.h"
#include "runtime/support/Progress.h"

#include <algorithm>

namespace ringsmith {
namespace {

std::vector<Port> completePorts(const RecordReader &file) {
  std::vector<Port> ports;
  for (const EncryptedPort &encrypted : file.header().ports) {
    if (std::ranges::count(encrypted.wires, 0U, &EncryptedWire::limbs) != 0)
      file.fail("port '" + encrypted.port.name +
                "' cannot be decrypted: wires that its circuit does not use were left out");
    ports.push_back(encrypted.port);
  }
  if (ports.empty())
    file.fail("it holds no ports");
  return ports;
}

} // namespace

void decryptCommand(const Program &program, const Options &options) {
  RecordReader keyFile(options.key);
  checkFits(program, keyFile, FileKind::SecretKey);
  const SecretKey key = readSecretKey(keyFile);
  RecordReader input(options.input);
  checkFits(program, input, FileKind::Ciphertext);
  checkSameKey(input, keyFile);
  const std::vector<Port> ports = completePorts(input);
  AtomicFile output(options.output);
  CiphertextStream stream(input);

  const Session session(program, options.device, Role::Client);
  session.scheme->useSecretKey(key);
  const Header &header = input.header();
  const std::vector<EncryptedWire> wires = header.wires();
  Decryptor decryptor(session, wires.size(), header.rows, input.name());
  {
    Progress progress("decrypting", header.batches() * wires.size());
    for (uint64_t batch = 0; batch < header.batches(); ++batch)
      for (const EncryptedWire &wire : wires) {
        const Ciphertext ciphertext = session.staged(wire.limbs);
        session.upload(stream.next(), ciphertext);
        decryptor.add(ciphertext);
        progress.advance();
      }
  }
  stream.finish();
  output.write(formatRows(decryptor.finish(), ports, rowFormat(options)));
  output.commit();
}

} // namespace ringsmith
