#include "runtime/program/Keys.h"

#include "runtime/program/Fit.h"

namespace ringsmith {

KeyMaker::KeyMaker(const Program &program, DeviceChoice device, RecordReader *existing)
    : program(program), strength(program.manifest.statistics.promisedBits) {
  if (existing != nullptr) {
    checkFits(program, *existing, FileKind::SecretKey);
    checkStrength(program, KeyName(*existing));
    secret = readSecretKey(*existing);
    strength = existing->header().strength();
  }
  engine = openEngine(program, device, Role::Client);
  if (existing == nullptr)
    secret = engine.keys->drawSecretKey();
  engine.keys->useSecretKey(secret);
}

Header KeyMaker::header(FileKind kind) const {
  Header header = program.header(kind, secret.fingerprint());
  header.promisedBits = strength;
  return header;
}

Engine openWithKey(const Program &program, DeviceChoice device, RecordReader &file) {
  const FileKind kind = file.header().kind;
  if (kind == FileKind::SecretKey) {
    const SecretKey key = readSecretKey(file);
    Engine engine = openEngine(program, device, Role::Client);
    engine.keys->useSecretKey(key);
    return engine;
  }
  Engine engine =
      openEngine(program, device, kind == FileKind::EvalKey ? Role::Evaluator : Role::Client);
  if (kind == FileKind::EvalKey)
    engine.evaluation->readEvalKey(file);
  else
    engine.keys->readPublicKey(file);
  file.expectEnd();
  return engine;
}

} // namespace ringsmith
