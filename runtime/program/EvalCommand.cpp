#include "runtime/program/Commands.h"
#include "runtime/program/EvalInputs.h"
#include "runtime/program/Keys.h"

namespace ringsmith {

void evalCommand(const Program &program, const Options &options) {
  RecordReader key(options.key);
  checkFits(program, key, FileKind::EvalKey);
  std::optional<RowSource> publicRows;
  if (!options.publicRows.empty())
    publicRows = openPublicRows(program, InputFile(options.publicRows), rowOptions(options));
  EvalInputs inputs(program,
                    std::vector<InputFile>(options.ciphertexts.begin(), options.ciphertexts.end()),
                    std::move(publicRows), options.renames, KeyName(key));

  const Engine engine = openWithKey(program, options.device, key);
  RecordWriter output(options.output, inputs.outputHeader(key.header().fingerprint));
  inputs.evaluate(*engine.evaluation, output, EvalInputs::Process::Own);
  output.commit();
}

} // namespace ringsmith
