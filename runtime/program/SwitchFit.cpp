#include "runtime/program/SwitchFit.h"

#include "runtime/common/support/Error.h"

#include <cmath>

namespace ringsmith {
namespace {

void checkSwitchableRing(const RecordReader &file, FileKind kind) {
  checkKind(file, kind);
  const Header &header = file.header();
  if (header.schemeName() != "bgv" || header.parameters.holdsNumbers())
    file.fail("only bits under BGV can be switched to TFHE, and this is for " +
              (header.schemeName() == "bgv" ? "numbers" : std::string(header.schemeName())));
  if (const Ring &ring = header.parameters.ring; !slot_switching::suits(ring))
    file.fail("bits cannot be switched from " + Ring::describe(ring.id()) +
              "; compile their circuit with a prime --ring, such as 8191, 65537 or 131071");
}

void checkSwitchablePort(const RecordReader &results, const EncryptedPort &given) {
  const Parameters &parameters = results.header().parameters;
  const std::string port = "port '" + given.port.name + "'";
  if (given.isSeeded || given.isUniform || countRecords({&given, 1}) != given.ciphertexts.size())
    results.fail(port + " is an input, and only results are switched; encrypt the rows with this "
                        "program instead");
  for (const StoredCiphertext &stored : given.ciphertexts)
    if (slot_switching::neededModulusBits(parameters.ring, stored.log2Noise) >
        log2Product(parameters.primes({stored.limbs, 0})))
      results.fail(port + " has too much noise to be switched; compile the circuit that made it "
                          "with --spare-depth 1");
}

} // namespace

void requireTfhe(const Program &program, const std::string &what) {
  if (const std::string_view scheme = program.manifest.schemeName(); scheme != "tfhe")
    throw Error(Status::BadUsage, what +
                                      " is for the program that takes the switched bits, which "
                                      "needs --scheme tfhe; this one has " +
                                      std::string(scheme));
}

SwitchSource describeSwitchSource(const Program &program, const RecordReader &secret) {
  requireTfhe(program, "--switch-from");
  checkSwitchableRing(secret, FileKind::SecretKey);
  checkStrength(program, KeyName(secret));
  warnIfWeaker(program, secret);
  const Ring &ring = secret.header().parameters.ring;
  const TfheParameters &set = *findTfheParameters(program.manifest.gates.value().ring);
  return {ring, secret.header().fingerprint, slot_switching::chooseGadget(set, ring)};
}

const SwitchSource &checkSwitchable(const RecordReader &results, const RecordReader &key) {
  checkSwitchableRing(results, FileKind::Ciphertext);
  const Header &header = results.header();
  const std::optional<SwitchSource> &source = key.header().switchesFrom;
  if (!source)
    key.fail("this key cannot switch; make one with `keygen --from secret.key --switch-from FILE`, "
             "where FILE is the secret key of " +
             results.name());
  if (header.fingerprint != source->fingerprint || header.parameters.ring != source->ring)
    results.fail("it is encrypted under another key: its key fingerprint is " + header.fingerprint +
                 ", but " + key.name() + " switches from " + source->fingerprint);
  if (header.ports.empty())
    results.fail("it has no ports");
  for (const EncryptedPort &port : header.ports)
    checkSwitchablePort(results, port);
  return *source;
}

} // namespace ringsmith
