#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToFormula.h"
#include "passes/FHE/Adopt.h"
#include "passes/FHE/Formulas.h"
#include "passes/FHE/Model/LaneProgram.h"
#include "passes/FHE/NumberProgram.h"
#include "runtime/common/netlist/Evaluate.h"

#include <bit>

using namespace mlir;

namespace ringsmith::fhe {
namespace {

class Writer {
public:
  explicit Writer(Block &body, MLIRContext *context) : body(body), builder(context) {
    builder.setInsertionPointToEnd(&body);
  }

  void add(const LaneProgram::Node &node, Location location) {
    values.push_back(build(node, location));
  }
  [[nodiscard]] SmallVector<Value> valuesOf(const std::vector<LaneProgram::Id> &nodes) const {
    return llvm::map_to_vector(nodes, [&](LaneProgram::Id node) { return values[node]; });
  }

private:
  CiphertextType type(int degree) {
    return builder.getType<CiphertextType>(degree, Form::Undecided, CiphertextType::kUndecided);
  }

  FloatAttr ifFinite(double bound) {
    return std::isfinite(bound) ? builder.getF64FloatAttr(bound) : nullptr;
  }

  Value build(const LaneProgram::Node &node, Location location) {
    using Kind = LaneProgram::Kind;
    MLIRContext *context = builder.getContext();
    const SmallVector<Value> operands = valuesOf(node.operands);
    const CiphertextType undecided = type(CiphertextType::kUndecided);
    const FloatAttr bound = ifFinite(node.bound);
    switch (node.kind) {
    case Kind::Input:
      return body.addArgument(type(1), location);
    case Kind::Clear:
      return ClearOp::create(builder, location, type(0), plaintexts++, APFloat(node.bound),
                             ifFinite(node.total));
    case Kind::Constant:
      return ConstantOp::create(builder, location, type(0), toAttribute(context, node.numbers));
    case Kind::Combine:
      return CombineOp::create(builder, location, undecided, operands,
                               toAttribute(context, node.numbers),
                               toAttribute(context, node.constant), bound);
    case Kind::Mul:
      return MulOp::create(builder, location, undecided, operands[0], operands[1]);
    case Kind::Rotate:
      return RotateOp::create(builder, location, undecided, operands[0], node.steps);
    case Kind::Lookup:
      return lookUp(operands[0], node.numbers, location);
    case Kind::RowSum:
      break;
    }
    return RowSumOp::create(builder, location, undecided, operands[0], bound);
  }

  /// Tables of one value share its extraction.
  Value lookUp(Value phases, const std::vector<Number> &table, Location location) {
    const Type lwe = builder.getType<LweType>();
    Value &extracted = extractions[phases];
    if (!extracted)
      extracted = ExtractOp::create(builder, location, lwe, phases);
    const auto entries = llvm::map_to_vector(table, [](const Number &entry) {
      return static_cast<int32_t>(std::ldexp(toDouble(entry), 32));
    });
    return RepackOp::create(builder, location, type(1),
                            LookupOp::create(builder, location, lwe, extracted, entries));
  }

  Block &body;
  OpBuilder builder;
  DenseMap<Value, Value> extractions;
  std::vector<Value> values;
  uint32_t plaintexts = 0;
};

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

/// Their ranges stay, as those of sums of one term.
void forgetAssumptions(Formula &formula) {
  for (Formula::Node &node : formula.nodes)
    if (node.kind == Formula::Kind::Function && node.function == Formula::Function::Assume) {
      node.kind = Formula::Kind::Sum;
      node.coefficients = {1};
    }
}

} // namespace

LogicalResult convertNumbers(ModuleOp module) {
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
    return emitError(source->locations[*node],
                     "this function of a secret value needs circuit-approximate first");
  LaneProgram program = lanes == 1
                            ? spreadRows(formula, inputs, circuit::getMaxRows(module))
                            : packArrays(formula, inputs, circuit::getOutputPorts(module), lanes);

  Region converted;
  Writer writer(converted.emplaceBlock(), module.getContext());
  for (const LaneProgram::Node &node : program.nodes)
    writer.add(node, source->locations[node.origin]);
  OpBuilder builder(module.getContext());
  builder.setInsertionPointToEnd(&converted.front());
  func::ReturnOp::create(builder, main->front().getTerminator()->getLoc());
  main->getBody().takeBody(converted);
  setOutputs(*main, writer.valuesOf(program.outputs));
  eraseDeadOps(*main);

  if (!program.clear.outputs.empty()) {
    circuit::LocatedFormula clear{std::move(program.clear), {}};
    for (const Formula::NodeId origin : program.clearOrigins)
      clear.locations.push_back(source->locations[origin]);
    builder.setInsertionPoint(*main);
    eraseDeadOps(circuit::buildFunction(builder, kClearName, clear));
  }
  return lanes == 1 ? success() : checkPacking(module, formula);
}

} // namespace ringsmith::fhe
