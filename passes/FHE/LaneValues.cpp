#include "passes/FHE/LaneValues.h"

#include "dialects/Circuit/Ports.h"
#include "dialects/FHE/ModuleAttrs.h"
#include "passes/FHE/Formulas.h"
#include "passes/FHE/NumberProgram.h"
#include "runtime/common/netlist/Evaluate.h"

using namespace mlir;

namespace ringsmith::fhe {
namespace {

class LaneRun {
public:
  LaneRun(const Program &program, const NumberGraph &numbers)
      : program(program), numbers(numbers), graph(numbers.graph), lanes(numbers.lanes) {}

  void load(std::span<const Port> ports, std::span<const Number> row, const Formula &clear) {
    std::vector<Number> known;
    for (const Port &port : ports) {
      for (size_t wire = 0; wire < port.wires(); ++wire) {
        if (!port.isPublic && wire % lanes == 0)
          values.emplace_back(lanes, toDouble(port.number.value().padding()));
        if (port.isPublic)
          known.push_back(row[wire]);
        else
          values.back()[wire % lanes] = toDouble(row[wire]);
      }
      row = row.subspan(port.wires());
    }
    plaintexts.resize(clear.outputs.size());
    FormulaEvaluator(clear, 1).evaluate(known, /*isRow=*/true, plaintexts);
  }

  std::vector<double> run(std::span<const Port> ports) {
    std::vector<uint32_t> uses(graph.size());
    for (const NodeId used : llvm::concat<const NodeId>(graph.edges, graph.outputs))
      ++uses[used];
    for (NodeId node = values.size(); node < graph.size(); ++node) {
      values.push_back(compute(node));
      for (const NodeId operand : graph.operands(node))
        if (--uses[operand] == 0)
          values[operand] = Values();
    }
    std::vector<double> wires;
    auto output = graph.outputs.begin();
    for (const Port &port : ports)
      for (size_t first = 0; first < port.wires(); first += lanes)
        llvm::append_range(wires, ArrayRef(values[*output++]).take_front(port.wires() - first));
    return wires;
  }

private:
  using Values = std::vector<double>;

  [[nodiscard]] Values makeLanes(auto valueAt) const {
    Values result(lanes);
    for (size_t lane = 0; lane < lanes; ++lane)
      result[lane] = valueAt(lane);
    return result;
  }

  [[nodiscard]] Values readConstant(Attribute given) const {
    if (const std::optional<WeightLanes> diagonal = readWeightLanes(given))
      return makeLanes([&](size_t lane) {
        return diagonal->weights[diagonal->pattern[lane & (diagonal->pattern.size() - 1)]];
      });
    const auto list = llvm::map_to_vector(toNumbers(cast<ArrayAttr>(given)), toDouble);
    return makeLanes([&](size_t lane) { return list[lane & (list.size() - 1)]; });
  }

  Values compute(NodeId node) {
    const std::span<const NodeId> operands = graph.operands(node);
    const NumberGraph::Facts &facts = numbers.facts[node];
    switch (graph.kind(node)) {
    case Dataflow::Kind::Encode:
      return makeLanes([&](size_t) { return toDouble(plaintexts[plaintextsUsed++]); });
    case Dataflow::Kind::Constant:
      return readConstant(program.values[node].getDefiningOp<ConstantOp>().getLanes());
    case Dataflow::Kind::Mul:
      return makeLanes(
          [&](size_t lane) { return values[operands[0]][lane] * values[operands[1]][lane]; });
    case Dataflow::Kind::Combine: {
      Values sum(lanes, toDouble(facts.sum.constant));
      for (const auto [term, coefficient] : llvm::zip_equal(operands, facts.sum.coefficients))
        for (const double weight = toDouble(coefficient); const size_t lane : llvm::seq(lanes))
          sum[lane] += weight * values[term][lane];
      return sum;
    }
    case Dataflow::Kind::SlotSum:
      return Values(lanes, llvm::sum_of(values[operands[0]]));
    default:
      return makeLanes(
          [&](size_t lane) { return values[operands[0]][(lane + facts.steps) & (lanes - 1)]; });
    }
  }

  const Program &program;
  const NumberGraph &numbers;
  const Dataflow &graph;
  size_t lanes;
  std::vector<Values> values;
  std::vector<Number> plaintexts;
  size_t plaintextsUsed = 0;
};

} // namespace

FailureOr<std::vector<double>> evaluateLanes(ModuleOp module, std::span<const Number> row) {
  const FailureOr<Program> program = Program::read(module, Decided::Nothing);
  if (failed(program))
    return failure();
  const FailureOr<NumberGraph> numbers = readNumbers(module, *program);
  const FailureOr<Formula> clear = clearFormula(module);
  if (failed(numbers) || failed(clear))
    return failure();
  LaneRun run(*program, *numbers);
  run.load(circuit::getInputPorts(module), row, *clear);
  return run.run(circuit::getOutputPorts(module));
}

} // namespace ringsmith::fhe
