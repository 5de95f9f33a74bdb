#include "passes/Select/FileBytes.h"

#include "dialects/Circuit/Ports.h"
#include "passes/Model/gates/Choice.h"
#include "runtime/common/manifest/PackedSize.h"
#include "runtime/common/manifest/SlotLayout.h"

using namespace mlir;

namespace ringsmith {
namespace {

/// The secret ports, each with the rows that are sent for it.
std::vector<std::pair<Port, uint64_t>> findSentPorts(ModuleOp module, uint64_t rows) {
  const std::vector<std::string> uniform = circuit::getUniformPorts(module);
  std::vector<std::pair<Port, uint64_t>> sent;
  for (const Port &port : circuit::getInputPorts(module))
    if (!port.isPublic)
      sent.emplace_back(port, llvm::is_contained(uniform, port.name) ? 1 : rows);
  return sent;
}

uint64_t countResultRows(ModuleOp module, uint64_t rows) {
  return circuit::getMaxRows(module) != 0 && !module->hasAttr(circuit::kRowResultsAttrName) ? 1
                                                                                            : rows;
}

double ringFileBytes(ModuleOp ports, const Dataflow &graph, const Selection &selection,
                     std::span<const uint32_t> levels, uint32_t lanes, uint64_t rows,
                     uint64_t sentRows) {
  const Parameters &parameters = selection.parameters;
  const SlotLayout layout(parameters, lanes);
  const auto bytesOf = [&](size_t ciphertexts, uint32_t limbs, uint64_t itsRows) {
    return static_cast<double>(ciphertexts * parameters.polys()) *
           static_cast<double>(layout.batches(itsRows)) *
           static_cast<double>(packedPolyBytes(parameters, {limbs, 0}));
  };
  double bytes =
      bytesOf(graph.results(), std::max(selection.keptLimbs, 1U), countResultRows(ports, rows));
  NodeId node = 0;
  for (const auto &[port, itsRows] : findSentPorts(ports, sentRows)) {
    // All of a port's ciphertexts have the limbs of its deepest.
    const size_t count = layout.ciphertexts(port.wires());
    uint32_t level = 0;
    for (const size_t end = std::min<size_t>(node + count, graph.size()); node < end; ++node)
      level = std::max(level, levels[node]);
    bytes += bytesOf(count, selection.limbsAtLevel[level], itsRows);
  }
  return bytes;
}

} // namespace

double fileBytes(ModuleOp ports, const Dataflow &graph, const Selection &selection, uint64_t rows) {
  return ringFileBytes(ports, graph, selection, switchLevels(graph), 1, rows, rows);
}

double fileBytes(ModuleOp ports, const NumberGraph &numbers, const NumberSelection &selection,
                 uint64_t rows) {
  return ringFileBytes(ports, numbers.graph, selection, selection.levels, numbers.lanes, rows,
                       numbers.reuse.isResident ? 0 : rows);
}

double fileBytes(ModuleOp ports, GateParameters parameters, uint64_t rows, uint32_t mostBatchRows) {
  parameters.rows = gates::evenBatchRows(rows, std::min(mostBatchRows, parameters.mostRows()));
  auto bytes = wireBytes<double>(parameters, parameters.resultLayout(),
                                 countPortWires(circuit::getOutputPorts(ports)),
                                 countResultRows(ports, rows));
  for (const auto &[port, itsRows] : findSentPorts(ports, rows))
    bytes += wireBytes<double>(parameters, WireLayout::Fresh, port.wires(), itsRows);
  return bytes;
}

} // namespace ringsmith
