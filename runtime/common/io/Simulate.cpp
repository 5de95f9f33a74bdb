#include "runtime/common/io/Simulate.h"

#include "runtime/common/io/AtomicFile.h"
#include "runtime/common/io/InputFile.h"
#include "runtime/common/io/Reference.h"
#include "runtime/common/netlist/Evaluate.h"

namespace ringsmith {
namespace {

constexpr size_t kMaxRunsNamed = 100;

template <typename Open>
auto readInputs(const Simulation &simulation, std::span<const Port> inputs,
                std::span<const Port> outputs, const Open &open) {
  checkOutputPath(simulation.outputPath, {simulation.inputPath});
  InputFile file(simulation.inputPath);
  RowOptions options = simulation.options;
  options.outputs = outputs;
  return open(file, inputs, options)(SIZE_MAX);
}

void writeOutputs(const Simulation &simulation, const std::string &text) {
  AtomicFile file(simulation.outputPath);
  file.write(text);
  file.commit();
}

/// Such as `rows 2, 5 to 9`, for rising numbers.
std::string nameRows(std::span<const size_t> rows) {
  std::string text = rows.size() == 1 ? "row " : "rows ";
  for (size_t runs = 0; !rows.empty() && runs < kMaxRunsNamed; ++runs) {
    size_t length = 1;
    while (length < rows.size() && rows[length] == rows.front() + length)
      ++length;
    text += (runs == 0 ? "" : ", ") + std::to_string(rows.front());
    if (length > 1)
      text += (length == 2 ? ", " : " to ") + std::to_string(rows[length - 1]);
    rows = rows.subspan(length);
  }
  return rows.empty() ? text : text + " and " + std::to_string(rows.size()) + " more";
}

std::string warnOfGaps(const Formula &formula, const NumberRows &inputs) {
  if (!hasGaps(formula))
    return "";
  FormulaEvaluator evaluator(formula, inputs.count());
  std::vector<size_t> rows;
  for (size_t row = 0; row < inputs.count(); ++row) {
    if (evaluator.meetsGap(inputs.row(row)))
      rows.push_back(row + 1);
    if (evaluator.hasTotals())
      evaluator.addToTotals(inputs.row(row));
  }
  std::string names = rows.empty() ? "" : nameRows(rows);
  if (evaluator.totalsMeetGap())
    names += rows.empty() ? "a total over the rows" : ", and a total over the rows";
  return names.empty() ? ""
                       : "warning: an encrypted result is unspecified within the gap of a "
                         "comparison or a sign, and that holds for " +
                             names + "\n";
}

} // namespace

std::string simulate(const Simulation &simulation, const Manifest &circuit) {
  const std::vector<Port> inputs = writtenPorts(circuit.inputPorts);
  const std::vector<Port> outputs = writtenPorts(circuit.outputPorts);
  if (!circuit.hasNumberRows()) {
    const Rows rows = readInputs(simulation, inputs, outputs, openRows).through(circuit.reference);
    writeOutputs(simulation, formatRows(rows, outputs, simulation.options.format));
    return "";
  }
  const NumberRows rows = readInputs(simulation, inputs, outputs, openNumberRows);
  writeOutputs(simulation, formatNumberRows(throughReference(circuit, rows), outputs));
  return warnOfGaps(circuit.referenceFormula, rows);
}

} // namespace ringsmith
