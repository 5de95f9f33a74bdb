#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToFormula.h"
#include "passes/FHE/Adopt.h"
#include "passes/FHE/Formulas.h"
#include "passes/FHE/LaneValues.h"
#include "passes/FHE/Layouts.h"
#include "passes/FHE/NumberProgram.h"
#include "runtime/common/io/NumberRows.h"
#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/netlist/RangeCheck.h"
#include "runtime/common/netlist/Tensors.h"
#include "runtime/common/support/Error.h"

#include <bit>

using namespace mlir;

namespace ringsmith::fhe {
namespace {

/// Nothing if the row leaves a range that is checked.
std::optional<NumberRows> evaluateInRange(const Formula &formula, const NumberRows &row,
                                          bool checksRanges) try {
  NumberRows outputs = row.through(formula, 0);
  return checksRanges && abs(outputs.row(0).back()) > 2 ? std::nullopt
                                                        : std::optional(std::move(outputs));
} catch (const Error &) {
  return std::nullopt;
}

std::optional<NumberRows> evaluateWide(ModuleOp module, const NumberRows &row) {
  const FailureOr<std::vector<double>> wires = evaluateLanes(module, row.row(0));
  if (failed(wires) || !llvm::all_of(*wires, [](double value) { return std::isfinite(value); }))
    return std::nullopt;
  NumberRows outputs(wires->size(), 1);
  llvm::copy(*wires, outputs.row(0).begin());
  return outputs;
}

/// Packing rebuilds every sum, so the result is compared with the circuit on random rows.
LogicalResult checkPacking(ModuleOp module, const Formula &written) {
  constexpr int kRows = 4;
  constexpr int kFractionBits = 32;
  const bool isWide = hasTensors(written);
  const FailureOr<Formula> packed = isWide ? Formula() : wholeFormula(module);
  if (failed(packed))
    return failure();
  std::vector<Number> precisions;
  for (const Port &port : circuit::getOutputPorts(module))
    precisions.insert(precisions.end(), port.wires(), port.number.value().precision);
  const bool checksRanges = endsInCheck(circuit::getOutputPorts(module));
  gmp_randclass random(gmp_randinit_default);
  NumberRows inputs(written.inputs, 1);
  for (int row = 0; row < kRows; ++row) {
    // A random row is likely to leave a checked range, so it is drawn ever nearer to the padding.
    const int nearness = checksRanges ? 2 * row : 0;
    for (auto [input, node] : llvm::zip(inputs.row(0), written.nodes)) {
      const Number width = node.type.range.high - node.type.range.low;
      const bool isReal = node.type.kind == NumberType::Kind::Real;
      input = isReal ? Number(width * Integer(random.get_z_bits(kFractionBits)) >> kFractionBits)
                     : Number(Integer(random.get_z_range(width.get_num() + 1)));
      input += node.type.range.low;
      if (isReal)
        input = node.type.padding() + ((input - node.type.padding()) >> nearness);
    }
    const std::optional<NumberRows> expected = evaluateInRange(written, inputs, checksRanges);
    if (!expected)
      continue;
    const std::optional<NumberRows> found =
        isWide ? evaluateWide(module, inputs) : inputs.through(*packed, 0);
    for (const auto [wire, precision] : llvm::enumerate(precisions))
      if (!found || abs(found->at(0, wire) - expected->at(0, wire)) > precision / 4)
        return emitError(module.getLoc()) << "internal error: packing changed output " << wire
                                          << "; --disable packing avoids it";
  }
  return success();
}

/// Their ranges stay: a real's as that of a sum of one term, and an integer's on its operand.
void forgetAssumptions(Formula &formula) {
  std::vector<Formula::NodeId> standsFor;
  for (Formula::Node &node : formula.nodes) {
    standsFor.push_back(standsFor.size());
    for (Formula::NodeId &operand : node.operands)
      operand = standsFor[operand];
    if (node.kind != Formula::Kind::Function || node.function != Formula::Function::Assume)
      continue;
    node.kind = Formula::Kind::Sum;
    node.coefficients = {1};
    if (NumberType &type = formula.nodes[node.operands[0]].type;
        type.kind == NumberType::Kind::Integer && node.operands[0] >= formula.inputs) {
      type.range = node.type.range;
      standsFor.back() = node.operands[0];
    }
  }
  for (Formula::NodeId &output : formula.outputs)
    output = standsFor[output];
}

} // namespace

LogicalResult convertNumbers(ModuleOp module, bool checksPacking) try {
  FailureOr<func::FuncOp> main = findMain(module);
  if (failed(main))
    return failure();
  FailureOr<circuit::LocatedFormula> source = circuit::toFormula(*main);
  if (failed(source))
    return failure();
  forgetAssumptions(source->formula);
  const char *unpackable = findUnpackable(source->formula, circuit::getMaxRows(module));
  const uint32_t lanes = getLanes(module);
  if (!std::has_single_bit(lanes))
    return emitError(module.getLoc()) << kLanesAttrName << " must be a power of two";
  if (lanes > 1 && unpackable != nullptr) {
    InFlightDiagnostic error = emitError(main->getLoc());
    error << unpackable << " needs one slot for each row, but the inputs are packed in " << lanes
          << " lanes";
    if (readReuse(module).given)
      error << "; give --parameters-from a key instead, and encrypt with the new program";
    return error;
  }
  const std::vector<Port> inputs = circuit::getInputPorts(module);
  const Formula &formula = source->formula;
  if (const std::optional<Formula::NodeId> node = findSecretFunction(formula, inputs))
    return emitError(source->locations[*node])
           << "this function of a secret value needs circuit-"
           << (formula.nodes[*node].type.kind == NumberType::Kind::Real ? "approximate" : "hold")
           << " first";

  Region converted;
  OpBuilder builder(module.getContext());
  builder.setInsertionPointToEnd(&converted.emplaceBlock());
  const LaidOut laidOut =
      lanes == 1 ? spreadRows(*source, inputs, circuit::getMaxRows(module), builder)
                 : packArrays(*source, inputs, circuit::getOutputPorts(module), lanes, builder);
  func::ReturnOp::create(builder, main->front().getTerminator()->getLoc());
  main->getBody().takeBody(converted);
  setOutputs(*main, laidOut.outputs);
  eraseDeadOps(*main);

  if (!laidOut.clear.formula.outputs.empty()) {
    builder.setInsertionPoint(*main);
    eraseDeadOps(circuit::buildFunction(builder, kClearName, laidOut.clear));
  }
  return lanes == 1 || !checksPacking ? success() : checkPacking(module, formula);
} catch (const Error &error) {
  return emitError(module.getLoc(), error.what());
}

} // namespace ringsmith::fhe
