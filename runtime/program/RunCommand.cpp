#include "runtime/common/netlist/RangeCheck.h"
#include "runtime/program/Commands.h"
#include "runtime/program/Engine.h"
#include "runtime/program/RoundTrip.h"
#include "runtime/program/RowOutput.h"

#include <utility>

namespace ringsmith {

void runCommand(const Program &program, const Options &options) {
  const RowSource rows = openRowFile(program, InputFile(options.input), program.manifest.inputPorts,
                                     rowOptions(options));
  const RowFormat format = formatOfOutput(options.output, rowFormat(options));
  ArrayWriter::check(format, writtenPorts(withoutCheck(program.manifest.outputPorts)));
  ArrayWriter arrays(format);
  RowOutput output(options.output);
  const Engine engine = openEngine(program, options.device, Role::Evaluator);
  const RoundTrip client(program, *engine.evaluation, rows);
  engine.evaluation->makeKeys();
  const std::unique_ptr<Decryption> decryption = client.startDecrypting();
  client.start();
  engine.evaluation->evaluateOnce();
  bool isFirstOutput = true;
  for (const Batch batch : program.eachBatch(rows.count)) {
    if (batch.index > 0)
      engine.evaluation->record();
    client.encrypt(client.read(batch));
    if (options.traceNoise && isFirstOutput && program.givesOutputs(batch))
      engine.evaluation->evaluateTracingNoise(batch);
    else
      engine.evaluation->evaluate(batch);
    if (!program.givesOutputs(batch))
      continue;
    decryption->addOutputs();
    const ClearRows results = decryption->takeBatch();
    if (std::exchange(isFirstOutput, false) && !isArrays(format))
      output.write(results.formatHeader(decryption->ports(), format));
    if (isArrays(format))
      results.addTo(arrays, decryption->ports());
    else
      output.write(results.formatLines(decryption->ports(), format));
  }
  if (isArrays(format))
    output.write(arrays.finish());
  output.commit();
}

} // namespace ringsmith
