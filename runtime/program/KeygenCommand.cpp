#include "runtime/program/Commands.h"
#include "runtime/program/Keys.h"
#include "runtime/support/Error.h"

#include <filesystem>

namespace ringsmith {
namespace {

namespace fs = std::filesystem;

void requireFree(const fs::path &path) {
  if (std::error_code ignored; fs::exists(fs::symlink_status(path, ignored)))
    throw Error(Status::BadInput,
                path.string() +
                    " already exists, and keygen replaces no key; choose another folder");
}

} // namespace

void keygenCommand(const Program &program, const Options &options) {
  const fs::path folder = options.keyFolder;
  const fs::path secretPath = folder / "secret.key";
  const fs::path publicPath = folder / "public.key";
  const fs::path evalPath = folder / "eval.key";
  std::error_code ignored;
  const bool secretIsInPlace = fs::equivalent(options.existingSecret, secretPath, ignored);
  if (!secretIsInPlace)
    requireFree(secretPath);
  requireFree(publicPath);
  requireFree(evalPath);

  SecretKey key;
  if (!options.existingSecret.empty()) {
    RecordReader file(options.existingSecret);
    key = readFittingSecret(program, file);
  }
  const std::unique_ptr<Engine> engine = openWithSecret(program, options.device, key);

  // No file gets its name until all are written.
  createFolder(folder);
  const std::string fingerprint = key.fingerprint();
  RecordWriter publicFile(publicPath, program.header(FileKind::PublicKey, fingerprint));
  RecordWriter evalFile(evalPath, program.header(FileKind::EvalKey, fingerprint));
  engine->writePublicKey(publicFile);
  engine->writeEvalKey(evalFile);
  if (!secretIsInPlace) {
    RecordWriter secretFile(secretPath, program.header(FileKind::SecretKey, fingerprint));
    writeSecretKey(secretFile, key);
    secretFile.commit();
  }
  publicFile.commit();
  evalFile.commit();
}

} // namespace ringsmith
