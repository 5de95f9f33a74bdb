#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToFormula.h"
#include "passes/FHE/Adopt.h"
#include "passes/FHE/Formulas.h"
#include "passes/FHE/Layouts.h"
#include "passes/FHE/NumberProgram.h"
#include "runtime/common/netlist/Evaluate.h"

#include <bit>

using namespace mlir;

namespace ringsmith::fhe {
namespace {

/// Packing rebuilds every sum, so the result is compared with the circuit on random rows.
LogicalResult checkPacking(ModuleOp module, const Formula &written) {
  constexpr int kRows = 4;
  constexpr int kFractionBits = 32;
  const FailureOr<Formula> packed = wholeFormula(module);
  if (failed(packed))
    return failure();
  FormulaEvaluator before(written, 1);
  FormulaEvaluator after(*packed, 1);
  gmp_randclass random(gmp_randinit_default);
  std::vector<Number> inputs(written.inputs);
  std::vector<Number> expected(written.outputs.size());
  std::vector<Number> found(expected.size());
  for (int row = 0; row < kRows; ++row) {
    for (auto [input, node] : llvm::zip(inputs, written.nodes)) {
      const Number width = node.type.range.high - node.type.range.low;
      input = node.type.kind == NumberType::Kind::Real
                  ? Number(width * Integer(random.get_z_bits(kFractionBits)) >> kFractionBits)
                  : Number(Integer(random.get_z_range(width.get_num() + 1)));
      input += node.type.range.low;
    }
    before.evaluate(inputs, true, expected);
    after.evaluate(inputs, true, found);
    for (const auto [wire, node] : llvm::enumerate(packed->outputs))
      if (abs(found[wire] - expected[wire]) > packed->nodes[node].type.precision / 4)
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

LogicalResult convertNumbers(ModuleOp module, bool checksPacking) {
  FailureOr<func::FuncOp> main = findMain(module);
  if (failed(main))
    return failure();
  FailureOr<circuit::LocatedFormula> source = circuit::toFormula(*main);
  if (failed(source))
    return failure();
  forgetAssumptions(source->formula);
  const bool looksUp = llvm::any_of(source->formula.nodes, [](const Formula::Node &node) {
    return node.function == Formula::Function::Lookup;
  });
  const uint32_t lanes = getLanes(module);
  if (!std::has_single_bit(lanes))
    return emitError(module.getLoc()) << kLanesAttrName << " must be a power of two";
  if (lanes > 1 && (looksUp || circuit::getMaxRows(module) != 0)) {
    InFlightDiagnostic error = emitError(main->getLoc());
    error << (looksUp ? "a table" : "a sum over rows")
          << " needs one slot for each row, but the inputs are packed in " << lanes << " lanes";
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
}

} // namespace ringsmith::fhe
