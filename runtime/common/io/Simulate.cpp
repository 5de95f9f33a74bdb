#include "runtime/common/io/Simulate.h"

#include "runtime/common/arrays/ArrayWriter.h"
#include "runtime/common/io/AtomicFile.h"
#include "runtime/common/io/InputFile.h"
#include "runtime/common/io/Reference.h"
#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/netlist/RangeCheck.h"

namespace ringsmith {
namespace {

constexpr size_t kMaxRunsNamed = 100;

template <typename AnyRows>
std::string formatResults(const AnyRows &rows, std::span<const Port> ports, RowFormat format) {
  if (isArrays(format)) {
    ArrayWriter arrays(format);
    arrays.add(rows, ports);
    return arrays.finish();
  }
  if constexpr (std::is_same_v<AnyRows, Rows>)
    return formatRows(rows, ports, format);
  else
    return formatNumberRows(rows, ports);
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

/// The rows, and any total, for which a doubt holds.
struct Doubted {
  std::vector<size_t> rows;
  bool hasTotal = false;

  [[nodiscard]] std::string describe(const std::string &what) const {
    if (rows.empty() && !hasTotal)
      return "";
    return what + ", and that holds for " + (rows.empty() ? "" : nameRows(rows)) +
           (!hasTotal      ? ""
            : rows.empty() ? "a total over the rows"
                           : ", and a total over the rows");
  }
};

/// Returns the warnings, and throws Error if a value leaves a range that the circuit assumes.
std::string inspect(const Formula &formula, const NumberRows &inputs) {
  if (!hasGaps(formula) && !hasChecks(formula))
    return "";
  FormulaEvaluator evaluator(formula, inputs.count());
  inputs.addUp(evaluator);
  using Doubts = FormulaEvaluator::Doubts;
  constexpr std::array kDoubts{&Doubts::leavesAssumed, &Doubts::leavesCalibrated, &Doubts::isInGap};
  std::array<Doubted, kDoubts.size()> doubted;
  for (size_t row = 0; row < inputs.count(); ++row) {
    const Doubts own = evaluator.inspectRow(inputs.row(row));
    for (size_t kind = 0; kind < kDoubts.size(); ++kind)
      if (own.*kDoubts[kind])
        doubted[kind].rows.push_back(row + 1);
  }
  const Doubts totals = evaluator.inspectTotals();
  for (size_t kind = 0; kind < kDoubts.size(); ++kind)
    doubted[kind].hasTotal = totals.*kDoubts[kind];
  if (const std::string error =
          doubted[0].describe("a value leaves the range that 'assume' gives it");
      !error.empty())
    throw Error(Status::BadInput, error);
  std::string warnings;
  for (const std::string &warning :
       {doubted[1].describe(
            "a program may refuse a batch in which a value leaves its calibrated range"),
        doubted[2].describe(
            "an encrypted result is unspecified within the gap of a comparison or a sign")})
    warnings += warning.empty() ? "" : "warning: " + warning + "\n";
  return warnings;
}

} // namespace

Simulated simulate(InputFile &file, RowOptions options, RowFormat format, const Manifest &circuit) {
  const std::vector<Port> inputs = writtenPorts(circuit.inputPorts);
  const std::vector<Port> outputs = writtenPorts(withoutCheck(circuit.outputPorts));
  ArrayWriter::check(format, outputs);
  options.outputs = outputs;
  if (!circuit.hasNumberRows()) {
    const Rows rows = openRows(file, inputs, options)(SIZE_MAX);
    return {formatResults(rows.through(circuit.reference), outputs, format), ""};
  }
  const NumberRows rows = openNumberRows(file, inputs, options)(SIZE_MAX);
  checkRowCount(rows.count(), circuit.maxRows);
  std::string warnings = circuit.referenceKind == ReferenceKind::Written
                             ? inspect(circuit.referenceFormula, rows)
                             : "";
  return {formatResults(throughReference(circuit, rows), outputs, format), std::move(warnings)};
}

std::string simulate(const Simulation &simulation, const Manifest &circuit) {
  checkOutputPath(simulation.outputPath, {simulation.inputPath});
  InputFile input(simulation.inputPath);
  const RowFormat format = formatOfOutput(simulation.outputPath, simulation.options.format);
  Simulated results = simulate(input, simulation.options, format, circuit);
  AtomicFile output(simulation.outputPath);
  output.write(results.rows);
  output.commit();
  return std::move(results.warnings);
}

} // namespace ringsmith
