#include "passes/FHE/Formulas.h"

#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToFormula.h"
#include "passes/FHE/NumberProgram.h"
#include "passes/Model/levelled/PlainModulus.h"

using namespace mlir;

namespace ringsmith::fhe {
namespace {

using FormulaKind = Formula::Kind;
using Lanes = std::vector<Formula::NodeId>;

Number readLane(Attribute lanes, size_t lane) {
  if (const std::optional<WeightLanes> diagonal = readWeightLanes(lanes))
    return diagonal->weights[diagonal->pattern[lane % diagonal->pattern.size()]];
  const auto list = cast<ArrayAttr>(lanes);
  return toNumber(list[lane % list.size()]);
}

/// Writes each lane of each value as a node of its own.
class Expansion {
public:
  Expansion(const NumberGraph &numbers, const std::vector<Port> &inputs, const Formula &clear)
      : numbers(numbers), values(numbers.graph.size()) {
    if (numbers.hasReals)
      type.kind = NumberType::Kind::Real;
    else if (commonModulus(numbers))
      type = numbers.outputs[0];
    Lanes inClear;
    for (const Port &port : inputs)
      for (size_t wire = 0; wire < port.wires(); ++wire, ++formula.inputs) {
        formula.nodes.emplace_back().type = port.number.value_or(type);
        if (port.isPublic)
          inClear.push_back(formula.inputs);
      }
    addSecretInputs(inputs);
    for (Formula::Node node : ArrayRef(clear.nodes).drop_front(clear.inputs)) {
      for (Formula::NodeId &operand : node.operands)
        operand = inClear[operand];
      inClear.push_back(formula.nodes.size());
      formula.nodes.push_back(std::move(node));
    }
    for (const Formula::NodeId output : clear.outputs)
      plaintexts.push_back(inClear[output]);
  }

  Formula run(const Program &program, const std::vector<Port> &outputs) && {
    formula.nodes.reserve(formula.nodes.size() + numbers.graph.size() * numbers.lanes +
                          countPortWires(outputs));
    for (NodeId node = numbers.inputs.size(); node < numbers.graph.size(); ++node)
      for (uint32_t lane = 0; lane < numbers.lanes; ++lane)
        values[node].push_back(expand(program, node, lane));
    auto output = numbers.graph.outputs.begin();
    for (const Port &port : outputs) {
      for (size_t wire = 0; wire < port.wires(); ++wire) {
        const Lanes &lanes = values[output[static_cast<ptrdiff_t>(wire / numbers.lanes)]];
        formula.outputs.push_back(add(FormulaKind::Sum, {lanes[wire % numbers.lanes]}, {{1}, 0}));
        Formula::Node &result = formula.nodes.back();
        result.type = port.number.value_or(type);
        if (numbers.hasReals && result.type.kind != NumberType::Kind::Real) { // This rounds it.
          result.kind = FormulaKind::Function;
          result.function = Formula::Function::Assume;
          result.coefficients = {result.type.range.low, result.type.range.high};
        }
      }
      output += static_cast<ptrdiff_t>(llvm::divideCeil(port.wires(), numbers.lanes));
    }
    return std::move(formula);
  }

private:
  void addSecretInputs(const std::vector<Port> &inputs) {
    NodeId node = 0;
    Formula::NodeId first = 0;
    for (const Port &port : inputs) {
      for (size_t start = 0; !port.isPublic && start < port.wires(); start += numbers.lanes, ++node)
        for (size_t wire = start; wire < start + numbers.lanes; ++wire)
          values[node].push_back(wire < port.wires() ? first + wire
                                                     : add(FormulaKind::Sum, {},
                                                           {{}, numbers.inputs[node].padding()}));
      first += port.wires();
    }
  }

  Formula::NodeId add(FormulaKind kind, Lanes operands, const Combination &sum = {}) {
    formula.nodes.push_back({kind, std::move(operands), sum.coefficients, sum.constant, {}, type});
    return formula.nodes.size() - 1;
  }

  Formula::NodeId expand(const Program &program, NodeId node, uint32_t lane) {
    const NumberGraph::Facts &facts = numbers.facts[node];
    Lanes operands;
    for (const NodeId operand : numbers.graph.operands(node))
      operands.push_back(values[operand][(lane + facts.steps) % numbers.lanes]);
    switch (numbers.graph.kind(node)) {
    case Dataflow::Kind::Encode:
      return plaintexts[plaintextsUsed++];
    case Dataflow::Kind::Constant:
      return add(FormulaKind::Sum, {},
                 {{}, readLane(program.values[node].getDefiningOp<ConstantOp>().getLanes(), lane)});
    case Dataflow::Kind::Combine:
      return add(FormulaKind::Sum, operands, facts.sum);
    case Dataflow::Kind::Mul:
      return add(FormulaKind::Product, operands);
    case Dataflow::Kind::RowSum: { // As the first row of its lane has it.
      if (numbers.lanes != 1)
        operands = {
            add(FormulaKind::Sum,
                {operands[0], values[numbers.graph.operands(node)[0]][(lane + 1) % numbers.lanes]},
                {{1, 1}, 0})};
      return add(FormulaKind::RowSum, operands);
    }
    case Dataflow::Kind::Repack:
      return lookUp(program, node);
    default:
      return operands[0];
    }
  }

  Formula::NodeId lookUp(const Program &program, NodeId node) {
    const Dataflow &graph = numbers.graph;
    const size_t position = std::ranges::find(graph.lookups, node) - graph.lookups.begin();
    Combination table;
    for (const int32_t entry : program.lookupOf(node).getTable())
      table.coefficients.emplace_back(std::ldexp(entry, -32));
    add(FormulaKind::Function, values[graph.lookedUp(position)], table);
    formula.nodes.back().function = Formula::Function::Lookup;
    return formula.nodes.size() - 1;
  }

  const NumberGraph &numbers;
  NumberType type;
  Formula formula;
  std::vector<Lanes> values;
  Lanes plaintexts;
  size_t plaintextsUsed = 0;
};

} // namespace

FailureOr<circuit::LocatedFormula> mainFormula(ModuleOp module) {
  const FailureOr<func::FuncOp> main = findMain(module);
  if (failed(main))
    return failure();
  return circuit::toFormula(*main);
}

FailureOr<Formula> clearFormula(ModuleOp module) {
  FailureOr<func::FuncOp> main = findMain(module);
  if (failed(main))
    return failure();
  Formula formula;
  for (const Port &port : circuit::getInputPorts(module))
    for (size_t wire = 0; port.isPublic && port.number && wire < port.wires(); ++wire)
      formula.nodes.emplace_back().type = *port.number;
  formula.inputs = formula.nodes.size();
  if (auto function = module.lookupSymbol<func::FuncOp>(kClearName)) {
    FailureOr<circuit::LocatedFormula> located = circuit::toFormula(function);
    if (failed(located))
      return failure();
    if (located->formula.inputs != formula.inputs)
      return emitError(function.getLoc())
             << "@clear must take the " << formula.inputs << " public wires";
    formula = std::move(located->formula);
  }
  const Lanes results = std::exchange(formula.outputs, {});
  const size_t lanes = getLanes(module);
  for (ClearOp op : main->getOps<ClearOp>()) {
    if (op.getIndex() >= results.size() / lanes)
      return op.emitOpError("names results that @clear lacks");
    llvm::append_range(formula.outputs, ArrayRef(results).slice(op.getIndex() * lanes, lanes));
  }
  return formula;
}

FailureOr<Formula> wholeFormula(ModuleOp module) {
  const FailureOr<Program> program =
      Program::read(module, getParametersAttr(module) ? Decided::Limbs : Decided::Nothing);
  if (failed(program))
    return failure();
  const FailureOr<NumberGraph> numbers = readNumbers(module, *program);
  const FailureOr<Formula> clear = clearFormula(module);
  if (failed(numbers) || failed(clear))
    return failure();
  return Expansion(*numbers, circuit::getInputPorts(module), *clear)
      .run(*program, circuit::getOutputPorts(module));
}

} // namespace ringsmith::fhe
