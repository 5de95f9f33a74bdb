#include "runtime/io/AtomicFile.h"
#include "runtime/program/Commands.h"
#include "runtime/program/Table.h"
#include "runtime/scheme/Scheme.h"
#include "runtime/support/HostMemory.h"

namespace ringsmith {
namespace {

std::string describe(const Program &program) {
  const Parameters &parameters = program.parameters();
  const Statistics &statistics = program.manifest.statistics;
  const Footprint sizes = footprint(program.manifest);
  Table table;
  for (const Port &port : program.manifest.inputPorts)
    table.add(port.isPublic ? "public input" : "secret input", port.name, ": ", describeType(port));
  for (const Port &port : program.manifest.outputPorts)
    table.add("output", port.name, ": ", describeType(port));
  table.add("scheme", program.code.scheme->name);
  table.add("ring", "m = ", parameters.ring.index(), ", dimension ", parameters.ring.dimension(),
            ", ", parameters.ring.slots(), " slots");
  table.add("modulus", std::setprecision(1), parameters.log2QP(), " bits in ",
            parameters.chain.size(), " + ", parameters.special.size(), " primes");
  table.add("security", statistics.securityBits == 0
                            ? "none (--insecure)"
                            : std::to_string(statistics.securityBits) + " bits");
  table.add("failure probability", "at most 2^", statistics.log2Failure, " for ",
            statistics.batchRows, " rows");
  table.add("depth", statistics.depth, " (", statistics.sourceDepth, " as written)");
  table.add("multiplications", statistics.multiplications, " (", statistics.sourceMultiplications,
            " as written)");
  table.add("relinearizations", statistics.relinearizations);
  table.add("modulus switches", statistics.modSwitches);
  table.add("kernel launches", statistics.kernelLaunches);
  table.add("peak memory", formatBytes(sizes.peakBytes));
  table.add("public key", formatBytes(sizes.publicKeyBytes));
  table.add("evaluation key", formatBytes(sizes.evalKeyBytes));
  table.add("encrypted inputs", formatBytes(sizes.inputBytes));
  table.add("encrypted outputs", formatBytes(sizes.outputBytes));
  return table.str();
}

} // namespace

void infoCommand(const Program &program, const Options &options) {
  AtomicFile output("-");
  output.write(options.json ? reportJson(program.manifest) : describe(program));
  output.commit();
}

} // namespace ringsmith
