#include "runtime/io/AtomicFile.h"
#include "runtime/program/Commands.h"
#include "runtime/program/RoundTrip.h"

#include <iomanip>
#include <iostream>

namespace ringsmith {
namespace {

/// Evaluates one batch, and prints on standard error the noise at each of the compiler's probes.
void evaluateTracingNoise(const Session &session, const Evaluator &evaluator) {
  std::span<const NoiseProbe> probes = session.program.manifest.probes;
  uint32_t launches = 0;
  auto measure = [&] {
    for (; !probes.empty() && probes.front().launches <= launches; probes = probes.subspan(1)) {
      const CiphertextPlace &value = probes.front().value;
      const double measured = session.scheme->measureNoise(evaluator.fetch(value), value.log2Noise);
      std::cerr << "noise: limbs " << std::setw(3) << value.limbs << std::fixed
                << std::setprecision(2) << "  measured " << std::setw(6) << measured
                << "  predicted " << std::setw(6) << value.log2Noise
                << (probes.front().switched ? "  switched\n" : "\n");
    }
    ++launches;
  };
  measure();
  evaluator.evaluateWatching(measure);
}

} // namespace

void runCommand(const Program &program, const Options &options) {
  const Rows rows = readRows(options.input, program.manifest.inputPorts, rowFormat(options));
  AtomicFile output(options.output);
  const Session session(program, options.device, Role::Evaluator);
  Evaluator evaluator(session);
  const RoundTrip client(session, evaluator, rows);
  client.makeKeys();
  Decryptor decryptor = client.startDecrypting();
  for (uint64_t batch = 0; batch < program.batches(rows.count()); ++batch) {
    if (batch > 0)
      evaluator.record();
    client.encrypt(batch);
    if (options.traceNoise && batch == 0)
      evaluateTracingNoise(session, evaluator);
    else
      evaluator.evaluate();
    client.decrypt(decryptor);
  }
  output.write(formatRows(decryptor.finish(), program.manifest.outputPorts, rowFormat(options)));
  output.commit();
}

} // namespace ringsmith
