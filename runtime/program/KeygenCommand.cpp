#include "runtime/common/support/Error.h"
#include "runtime/program/Commands.h"
#include "runtime/program/Keys.h"
#include "runtime/program/SwitchFit.h"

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

  std::optional<RecordReader> existing;
  if (!options.existingSecret.empty())
    existing.emplace(options.existingSecret);
  std::optional<SwitchSource> source;
  SecretKey sourceSecret;
  if (!options.switchedSecret.empty()) {
    RecordReader file(options.switchedSecret);
    source = describeSwitchSource(program, file);
    sourceSecret = readSecretKey(file);
  }
  const KeyMaker maker(program, options.device, existing ? &*existing : nullptr);
  Header evalHeader = maker.header(FileKind::EvalKey);
  evalHeader.switchesFrom = source;

  // No file gets its name until all are written.
  createFolder(folder);
  RecordWriter publicFile(publicPath, maker.header(FileKind::PublicKey));
  RecordWriter evalFile(evalPath, evalHeader);
  maker.engine.keys->writePublicKey(publicFile);
  maker.engine.keys->writeEvalKey(evalFile);
  if (source)
    maker.engine.keys->writeSlotSwitchKey(sourceSecret, source->gadget, evalFile);
  if (!secretIsInPlace) {
    RecordWriter secretFile(secretPath, maker.header(FileKind::SecretKey));
    writeSecretKey(secretFile, maker.secret);
    secretFile.commit();
  }
  publicFile.commit();
  evalFile.commit();
}

} // namespace ringsmith
