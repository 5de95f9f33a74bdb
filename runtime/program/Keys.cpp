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
    secret = engine->drawSecretKey();
  engine->useSecretKey(secret);
}

Header KeyMaker::header(FileKind kind) const {
  Header header = program.header(kind, secret.fingerprint());
  header.promisedBits = strength;
  return header;
}

std::unique_ptr<Engine> openWithKey(const Program &program, DeviceChoice device,
                                    RecordReader &file) {
  const FileKind kind = file.header().kind;
  if (kind == FileKind::SecretKey) {
    const SecretKey key = readSecretKey(file);
    std::unique_ptr<Engine> engine = openEngine(program, device, Role::Client);
    engine->useSecretKey(key);
    return engine;
  }
  std::unique_ptr<Engine> engine =
      openEngine(program, device, kind == FileKind::EvalKey ? Role::Evaluator : Role::Client);
  if (kind == FileKind::EvalKey)
    engine->readEvalKey(file);
  else
    engine->readPublicKey(file);
  file.expectEnd();
  return engine;
}

} // namespace ringsmith
