#include "runtime/program/Commands.h"
#include "runtime/program/DecryptFile.h"
#include "runtime/program/Keys.h"
#include "runtime/program/RowOutput.h"

namespace ringsmith {

void decryptCommand(const Program &program, const Options &options) {
  RecordReader keyFile(options.key);
  checkFits(program, keyFile, FileKind::SecretKey);
  RecordReader input(options.input);
  checkDecryptable(program, input, KeyName(keyFile));
  RowOutput output(options.output);
  const std::unique_ptr<Engine> engine = openWithKey(program, options.device, keyFile);
  decryptFile(*engine, input, formatOfOutput(options.output, rowFormat(options)),
              [&](std::string_view text) { output.write(text); });
  output.commit();
}

} // namespace ringsmith
