#include "runtime/program/Commands.h"
#include "runtime/program/Encryption.h"
#include "runtime/program/Fit.h"
#include "runtime/program/Keys.h"

namespace ringsmith {

void encryptCommand(const Program &program, const Options &options) {
  RecordReader key(options.key);
  checkFits(program, key,
            key.header().kind == FileKind::SecretKey ? FileKind::SecretKey : FileKind::PublicKey);
  if (key.header().kind == FileKind::SecretKey)
    checkStrength(program, KeyName(key));
  Encryption encryption(program, options.ports, InputFile(options.input), rowOptions(options));
  const Engine engine = openWithKey(program, options.device, key);
  RecordWriter output(options.output, encryption.start(*engine.keys, key.header().fingerprint));
  encryption.write(*engine.keys, output);
  output.commit();
}

} // namespace ringsmith
