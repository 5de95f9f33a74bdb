#include "runtime/program/RoundTrip.h"

namespace ringsmith {

RoundTrip::RoundTrip(const Session &session, const Evaluator &evaluator, const Rows &rows)
    : session(session), evaluator(evaluator), secrets(rows.select(session.program.secretWires)),
      plaintexts(rows.select(session.program.publicWires).through(session.program.manifest.clear)) {
}

void RoundTrip::makeKeys() const {
  Scheme &scheme = *session.scheme;
  scheme.useSecretKey(scheme.drawSecretKey());
  const PublicSeed publicKeySeed = PublicSeed::fresh();
  scheme.makePublicKey(publicKeySeed, session.stagedBody());
  scheme.usePublicKey(publicKeySeed, session.stagedBody());
  const std::vector<KeyShape> &shapes = session.program.parameters().keys;
  for (size_t key = 0; key < shapes.size(); ++key)
    for (uint32_t digit = 0; digit < shapes[key].digits(shapes[key].basis.chain); ++digit) {
      const PublicSeed seed = PublicSeed::fresh();
      scheme.makeKeyDigit(shapes[key], digit, seed, session.stagedBody());
      evaluator.setKeyDigit(key, digit, seed);
    }
}

void RoundTrip::encrypt(uint64_t batch) const {
  evaluator.encryptInputs(secrets, batch);
  evaluator.encodePlaintexts(plaintexts, batch);
}

Decryptor RoundTrip::startDecrypting() const {
  return {session, session.program.manifest.outputs.size(), secrets.count(), "the result"};
}

void RoundTrip::decrypt(Decryptor &decryptor) const {
  for (const CiphertextPlace &place : session.program.manifest.outputs)
    decryptor.add(evaluator.fetch(place));
}

} // namespace ringsmith
