#include "runtime/program/Fit.h"

#include "runtime/params/Security.h"
#include "runtime/scheme/Scheme.h"

#include <iostream>

namespace ringsmith {
namespace {

[[noreturn]] void mismatch(const RecordReader &file, const std::string &field,
                           const std::string &given, const std::string &expected) {
  file.fail("does not fit this program: " + field + " is " + given + ", but the program needs " +
            expected);
}

void checkEqual(const RecordReader &file, const std::string &field, uint64_t given,
                uint64_t expected) {
  if (given != expected)
    mismatch(file, field, std::to_string(given), std::to_string(expected));
}

void checkPrimes(const RecordReader &file, const std::string &kind, std::span<const Word> given,
                 std::span<const Word> expected) {
  checkEqual(file, "the number of " + kind + " primes", given.size(), expected.size());
  for (size_t i = 0; i < given.size(); ++i)
    checkEqual(file, kind + " prime " + std::to_string(i), given[i], expected[i]);
}

void checkKeyShapes(const RecordReader &file, std::span<const KeyShape> given,
                    std::span<const KeyShape> expected) {
  auto text = [](const KeyShape &key) {
    return std::to_string(key.basis.chain) + " + " + std::to_string(key.basis.special) +
           " limbs in digits of " + std::to_string(key.digitLimbs);
  };
  checkEqual(file, "the number of relinearization keys", given.size(), expected.size());
  for (size_t i = 0; i < given.size(); ++i)
    if (given[i] != expected[i])
      mismatch(file, "relinearization key " + std::to_string(i), text(given[i]), text(expected[i]));
}

void checkLimbsInUse(const RecordReader &file, std::span<const Word> chain) {
  size_t limbs = 0;
  for (const EncryptedWire &wire : file.header().wires())
    limbs = std::max<size_t>(limbs, wire.limbs);
  checkPrimes(file, "chain", std::span(file.header().parameters.chain).first(limbs),
              chain.first(std::min(limbs, chain.size())));
}

} // namespace

void checkFits(const Program &program, const RecordReader &file, FileKind kind) {
  const Header &header = file.header();
  const Parameters &given = header.parameters;
  const Parameters &expected = program.parameters();
  if (header.kind != kind)
    file.fail("this is " + describe(header.kind) + ", but " + describe(kind) + " is needed");
  if (header.scheme != program.code.scheme->name)
    mismatch(file, "the scheme", header.scheme, program.code.scheme->name);
  checkEqual(file, "the ring's m", given.ring.index(), expected.ring.index());
  if (kind == FileKind::Ciphertext)
    checkLimbsInUse(file, expected.chain);
  if (kind == FileKind::PublicKey || kind == FileKind::EvalKey)
    checkPrimes(file, "chain", given.chain, expected.chain);
  if (kind == FileKind::EvalKey) {
    checkPrimes(file, "special", given.special, expected.special);
    checkKeyShapes(file, given.keys, expected.keys);
  }
  // A secret is only as safe as the weakest keys that were made from it.
  const unsigned bits = securityBits(given.ring.dimension(), given.log2QP());
  if (bits < program.manifest.statistics.securityBits)
    std::cerr << "warning: " << file.name() << " was made with parameters "
              << (bits == 0 ? "that are insecure" : "of only " + std::to_string(bits) + " bits")
              << '\n';
}

void checkSameKey(const RecordReader &ciphertexts, const RecordReader &key) {
  if (ciphertexts.header().fingerprint != key.header().fingerprint)
    ciphertexts.fail("it is encrypted under another key: its key fingerprint is " +
                     ciphertexts.header().fingerprint + ", but that of " + key.name() + " is " +
                     key.header().fingerprint);
}

void checkPortFits(const RecordReader &file, const EncryptedPort &given,
                   const EncryptedPort &expected) {
  constexpr double kNoiseRounding = 1e-6;
  const std::string port = "port '" + given.port.name + "'";
  if (given.port.width != expected.port.width || given.port.shape != expected.port.shape)
    mismatch(file, port, describeType(given.port), describeType(expected.port));
  for (size_t wire = 0; wire < given.wires.size(); ++wire) {
    const EncryptedWire has = given.wires[wire];
    const EncryptedWire needs = expected.wires[wire];
    const std::string where = " of wire " + std::to_string(wire) + " of " + port;
    if (has.limbs < needs.limbs)
      mismatch(file, "the number of limbs" + where, std::to_string(has.limbs),
               std::to_string(needs.limbs));
    if (needs.limbs != 0 && has.log2Noise > std::max(0.0, needs.log2Noise) + kNoiseRounding)
      mismatch(file, "the noise bound" + where, "2^" + std::to_string(has.log2Noise),
               "at most 2^" + std::to_string(needs.log2Noise));
  }
}

} // namespace ringsmith
