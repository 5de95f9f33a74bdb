#include "runtime/program/levelled/LevelledKeys.h"

#include "runtime/common/manifest/PublicKeyBasis.h"
#include "runtime/common/support/Progress.h"
#include "runtime/program/files/KeyStreams.h"
#include "runtime/program/levelled/Decryptor.h"

namespace ringsmith {

void LevelledKeys::useSecretKey(const SecretKey &key) {
  scheme.useSecretKey(key);
  secret = key;
}

void LevelledKeys::writePublicKey(RecordWriter &file) {
  writeStagedBody(file, makePublicKey(), publicKeyBasis(session.program.parameters()));
}

void LevelledKeys::usePublicKey(RecordReader &file) {
  scheme.usePublicKey(session.stageBody(file, publicKeyBasis(session.program.parameters())),
                      session.stagedBody());
}

void LevelledKeys::writeSwitchingKeys(RecordWriter &file) {
  forEachKeyDigit(session.program.parameters(), [&](size_t, const KeyShape &shape, uint32_t digit) {
    writeStagedBody(file, makeKeyDigit(shape, digit), shape.basis);
  });
  if (session.lookups)
    session.lookups->makeKeys(scheme, secret, sinkOf(file));
}

bool LevelledKeys::schemeHasSeeds() const { return scheme.seeded() != nullptr; }

void LevelledKeys::encrypt(const ClearRows &rows, std::span<const EncryptedPort> ports,
                           RecordWriter &file) {
  const std::vector<StoredCiphertext> stored = ciphertextsOf(ports);
  const Messages messages = packInputs(session, rows, ports);
  Progress progress("encrypting", stored.size());
  for (size_t i = 0; i < stored.size(); ++i, progress.advance()) {
    if (stored[i].limbs == 0)
      continue;
    const Ciphertext ciphertext = session.staged(stored[i].limbs);
    std::optional<PublicSeed> seed;
    if (makesSeeds())
      scheme.seeded()->encryptWithSeed(messages[i], seed.emplace(PublicSeed::fresh()), ciphertext);
    else
      scheme.encrypt(messages[i], ciphertext);
    writeCiphertext(file, session.program.parameters(), session.download(ciphertext, seed),
                    ciphertext.limbs);
  }
}

std::unique_ptr<Decryption> LevelledKeys::startDecrypting(const Header &header,
                                                          std::string source) {
  return joiningParts(
      std::make_unique<Decryptor>(session, nullptr, secret, header, std::move(source)));
}

PublicSeed LevelledKeys::makePublicKey() {
  const PublicSeed seed = PublicSeed::fresh();
  scheme.makePublicKey(seed, session.stagedBody());
  return seed;
}

PublicSeed LevelledKeys::makeKeyDigit(const KeyShape &shape, uint32_t digit) {
  const PublicSeed seed = PublicSeed::fresh();
  scheme.makeKeyDigit(shape, digit, seed, session.stagedBody());
  return seed;
}

void LevelledKeys::writeStagedBody(RecordWriter &file, const PublicSeed &seed, Basis basis) {
  writeKeyRecord(
      file, session.program.parameters(),
      {seed, download(*session.backend, session.stagedBody(), session.polyWords(basis.limbs()))},
      basis);
}

} // namespace ringsmith
