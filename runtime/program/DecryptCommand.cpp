#include "runtime/program/Commands.h"
#include "runtime/program/DecryptFile.h"
#include "runtime/program/Keys.h"
#include "runtime/program/RowOutput.h"

namespace ringsmith {

void decryptCommand(const Program &program, const Options &options) {
  RecordReader keyFile(options.key);
  RecordReader input(options.input);
  checkDecryptable(program, input, KeyName(keyFile), &keyFile);
  RowOutput output(options.output);
  const Engine engine = openWithKey(program, options.device, keyFile);
  decryptFile(*engine.keys, input, formatOfOutput(options.output, rowFormat(options)),
              [&](std::string_view text) { output.write(text); });
  output.commit();
}

} // namespace ringsmith
