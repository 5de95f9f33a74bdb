#include "runtime/common/io/AtomicFile.h"
#include "runtime/common/manifest/PlainModulus.h"
#include "runtime/common/netlist/RangeCheck.h"
#include "runtime/common/support/HostMemory.h"
#include "runtime/program/Commands.h"
#include "runtime/program/Table.h"

namespace ringsmith {
namespace {

void addRing(const Program &program, Table &table) {
  const Parameters &parameters = program.parameters();
  if (program.hasNumbers() && !isApproximate(parameters.scheme))
    table.add("plaintext modulus", plainModulusOf(parameters).get_str());
  table.add("ring", parameters.ring.isDecomposition() ? "decomposition ring " : "m = ",
            parameters.ring.name(), ", dimension ", parameters.ring.dimension(), ", ",
            parameters.slots(), parameters.slots() == 1 ? " slot" : " slots");
  if (program.layout.lanes() > 1)
    table.add("rows in a batch", program.layout.rows(), ", of ", program.layout.lanes(),
              " slots each");
  table.add("modulus", std::setprecision(1), parameters.log2QP(), " bits in ",
            parameters.ciphertextLimbs(), " + ", parameters.special.size(), " primes");
  table.add("word", parameters.wordBits, " bits");
}

void addLevelledCounts(const Program &program, Table &table) {
  const Statistics &statistics = program.manifest.statistics;
  table.add("depth", statistics.depth, " (", statistics.sourceDepth, " as written)");
  table.add("multiplications", statistics.multiplications, " (", statistics.sourceMultiplications,
            " as written)");
  table.add("relinearizations", statistics.relinearizations);
  if (program.hasNumbers())
    table.add("rotations", statistics.rotations);
  table.add("modulus switches", statistics.modSwitches);
  if (statistics.ckksBootstraps != 0)
    table.add("CKKS bootstraps", statistics.ckksBootstraps, " for each batch");
}

std::string describePort(const Port &port) {
  return port.name + ": " + describeType(port) + (port.form ? ", as " + describeForm(port) : "");
}

std::string describe(const Program &program) {
  const std::optional<GateParameters> &gates = program.manifest.gates;
  const Statistics &statistics = program.manifest.statistics;
  const Footprint sizes = footprint(program.manifest);
  Table table;
  for (const Port &port : program.manifest.inputPorts)
    table.add(program.manifest.roleOf(port) + " input", describePort(port));
  for (const Port &port : withoutCheck(program.manifest.outputPorts))
    table.add("output", describePort(port));
  if (const std::string_view precision = describePrecision(program.manifest); precision != "exact")
    table.add("precision", precision,
              endsInCheck(program.manifest.outputPorts) ? ", with ranges checked under encryption"
                                                        : "");
  table.add("scheme", program.manifest.schemeName());
  if (gates) {
    table.add("ring", gates->ring, ", dimension ", gates->dimension());
    table.add("rows in a batch", gates->rows);
  } else {
    addRing(program, table);
  }
  if (program.sumsRows())
    table.add("rows summed", "at most ", program.manifest.maxRows);
  table.add("security", statistics.securityBits == 0
                            ? "none (--insecure)"
                            : std::to_string(statistics.securityBits) + " bits");
  table.add("failure probability", "at most 2^", std::setprecision(1), statistics.log2Failure,
            " for ", statistics.failureRows, " rows");
  if (statistics.circuitPrivacyBits >= 0)
    table.add("circuit privacy", statistics.circuitPrivacyBits, " bits for a batch");
  if (gates)
    table.add("depth", statistics.depth, " bootstraps (", statistics.sourceDepth,
              " ANDs as written)");
  else
    addLevelledCounts(program, table);
  if (gates || statistics.bootstraps != 0)
    table.add("bootstraps", statistics.bootstraps,
              program.sumsRows() ? " for each row or total" : " for each row");
  table.add("kernel launches", statistics.kernelLaunches);
  if (program.manifest.onceLaunches != 0)
    table.add("  once for all batches", program.manifest.onceLaunches);
  table.add("predicted time", std::setprecision(statistics.predictedSeconds < 0.01 ? 3 : 1),
            1e3 * statistics.predictedSeconds, " ms for ", statistics.batchRows,
            " rows on an H100");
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
