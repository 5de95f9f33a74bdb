#include "passes/FHE/NumberProgram.h"

#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/Published.h"
#include "dialects/Circuit/ToFormula.h"
#include "passes/FHE/Adopt.h"
#include "passes/Model/levelled/Noise.h"
#include "runtime/common/netlist/RangeCheck.h"
#include "runtime/common/params/Lookup.h"

#include <bit>

using namespace mlir;

namespace ringsmith::fhe {
namespace {

using Kind = Dataflow::Kind;

/// The type of each ciphertext of the secret ports.
std::vector<NumberType> ciphertextTypes(const std::vector<Port> &ports, uint32_t lanes) {
  std::vector<NumberType> types;
  for (const Port &port : ports)
    if (!port.isPublic && port.number)
      types.insert(types.end(), llvm::divideCeil(port.wires(), lanes), *port.number);
  return types;
}

LogicalResult readFacts(Operation *op, NumberGraph &numbers, NumberGraph::Facts &facts) {
  auto noteReals = [&](ArrayRef<Number> list) {
    numbers.hasReals |= llvm::any_of(list, [](const Number &x) { return x.get_den() != 1; });
  };
  if (const auto bound = op->getAttrOfType<FloatAttr>("bound"))
    facts.bound = bound.getValueAsDouble();
  if (const auto total = op->getAttrOfType<FloatAttr>("total"))
    facts.total = total.getValueAsDouble();
  if (!(facts.bound >= 0) || !(facts.total >= 0))
    return op->emitOpError("cannot have a negative bound");
  if (auto sum = dyn_cast<CombineOp>(op)) {
    facts.sum = {toNumbers(sum.getCoefficients()), toNumber(sum.getConstant())};
    noteReals(facts.sum.coefficients);
    noteReals(facts.sum.constant);
  } else if (auto rotation = dyn_cast<RotateOp>(op)) {
    facts.steps = rotation.getSteps();
    numbers.shiftsRows = numbers.lanes == 1 && numbers.maxRows != 0;
    if (facts.steps == 0 ||
        facts.steps >= (numbers.shiftsRows ? std::bit_ceil(numbers.maxRows) : numbers.lanes))
      return op->emitOpError() << "needs fewer steps than the " << numbers.lanes
                               << " lanes, and at least one";
  } else if (auto constant = dyn_cast<ConstantOp>(op)) {
    const std::optional<WeightLanes> diagonal = readWeightLanes(constant.getLanes());
    const std::vector<Number> lanes =
        diagonal ? std::vector<Number>() : toNumbers(cast<ArrayAttr>(constant.getLanes()));
    if ((diagonal ? diagonal->pattern.size() : lanes.size()) > numbers.lanes ||
        !llvm::all_of(op->getUsers(), llvm::IsaPred<MulOp, ToNttOp>))
      return op->emitOpError() << "needs at most " << numbers.lanes
                               << " lanes, and only serves products";
    noteReals(lanes);
    facts.bound = 0;
    for (const Number &lane : lanes)
      facts.bound = std::max(facts.bound, std::abs(toReal(lane)) * kRoundUp);
    if (diagonal) {
      numbers.hasReals = true;
      facts.layerBound = diagonal->greatest;
      for (const double weight : diagonal->weights)
        facts.bound = std::max<Real>(facts.bound, std::abs(weight));
    }
  } else if (isa<RealPartOp, CkksBootstrapOp, SlotSumOp>(op)) {
    numbers.hasReals |= !isa<CkksBootstrapOp>(op);
    if (auto real = dyn_cast<RealPartOp>(op)) {
      facts.tolerance = real.getTolerance().convertToDouble();
      facts.period = real.getPeriod().value_or(numbers.lanes);
      if (!std::has_single_bit(facts.period) || facts.period > numbers.lanes)
        return op->emitOpError() << "needs a period that divides the " << numbers.lanes << " lanes";
    }
  } else if (isa<RowSumOp>(op) && numbers.maxRows == 0) {
    return op->emitOpError("needs a greatest row count");
  } else if (isa<RowSumOp>(op) && numbers.lanes != 1) {
    numbers.hasReals = true; // Only under CKKS do a lane's rows lie in one run of slots.
  }
  return success();
}

LogicalResult readLookups(const Program &program, NumberGraph &numbers) {
  for (const NodeId node : program.graph.lookups) {
    const TfheParameters *set = lookup::findSet(program.lookupOf(node).getTable().size());
    if (set == nullptr || numbers.lanes != 1 ||
        (numbers.lookupRing != 0 && numbers.lookupRing != 2 * set->degree))
      return emitError(program.location(node),
                       "all tables need the size of one set of TFHE, and a row has one lane");
    numbers.lookupRing = 2 * set->degree;
    const auto deviations =
        program.main->getParentOp()->getAttrOfType<FloatAttr>(kLookupDeviationsAttrName);
    numbers.lookupDeviations = deviations ? deviations.getValueAsDouble() : set->lookupDeviations;
    numbers.facts[node].bound = lookup::repackedBound(*set);
    numbers.hasReals = true;
  }
  return success();
}

} // namespace

FailureOr<NumberGraph> readNumbers(ModuleOp module, const Program &program) {
  const Dataflow &graph = program.graph;
  const uint32_t lanes = getLanes(module);
  if (!std::has_single_bit(lanes))
    return emitError(module.getLoc()) << kLanesAttrName << " must be a power of two";
  const std::vector<Port> inputs = circuit::getInputPorts(module);
  const std::vector<Port> outputs = circuit::getOutputPorts(module);
  NumberGraph numbers{graph,
                      std::vector<NumberGraph::Facts>(graph.size()),
                      ciphertextTypes(inputs, lanes),
                      ciphertextTypes(outputs, lanes),
                      lanes,
                      circuit::getMaxRows(module)};
  numbers.reuse = readReuse(module);
  numbers.hasRowResults = module->hasAttr(circuit::kRowResultsAttrName);
  numbers.isUnjoined = module->hasAttr(kUnjoinedAttrName);
  numbers.checksRanges = endsInCheck(outputs);
  numbers.isApproximated = module->hasAttr(circuit::kApproximatedAttrName);
  for (const Port &port : circuit::getPublishedPorts(module))
    if (port.number && port.number->kind == NumberType::Kind::Integer)
      numbers.publishedWidth = std::max(
          numbers.publishedWidth, toReal(Number(port.number->range.high - port.number->range.low)));
  func::FuncOp main = program.main;
  if (numbers.inputs.size() != main.getNumArguments() ||
      numbers.outputs.size() != graph.results() ||
      !llvm::all_of(main.getArgumentTypes(), llvm::IsaPred<CiphertextType>))
    return emitError(main.getLoc())
           << "the module's ports need @main to take " << numbers.inputs.size()
           << " ciphertexts, and to return " << numbers.outputs.size();
  for (const Port &port : llvm::concat<const Port>(inputs, outputs))
    numbers.hasReals |= port.number && port.number->kind == NumberType::Kind::Real;
  for (NodeId node = 0; node < graph.size(); ++node)
    if (graph.kind(node) == Kind::Input)
      numbers.facts[node].bound = toReal(numbers.inputs[node].range.magnitude()) * kRoundUp;
    else if (failed(readFacts(program.values[node].getDefiningOp(), numbers, numbers.facts[node])))
      return failure();
  if (failed(readLookups(program, numbers)))
    return failure();
  return numbers;
}

void analyzeNumbers(const Program &program, const NumberGraph &numbers,
                    const Parameters &parameters, NumberAnalysis &analysis) {
  const Dataflow &graph = program.graph;
  const std::span<const Prime> chain = parameters.chain;
  std::vector<Estimate> operands;
  for (NodeId node = 0; node < graph.size(); ++node) {
    operands.clear();
    for (const NodeId operand : graph.operands(node))
      operands.push_back(analysis[operand]);
    NumberAnalysis::Step step{operands, program.type(node).scalingFactor()};
    const int limbs = program.type(node).getLimbs();
    auto useKey = [&](const KeyShape &key, uint32_t special) {
      step.keyNoise = std::max<Real>(
          step.keyNoise, keySwitchNoise(analysis.scale, chain.first(limbs), key.digitLimbs,
                                        std::span(parameters.special).first(special)));
    };
    if (graph.kind(node) == Kind::ModSwitch)
      step.divisor =
          product(chain.first(program.type(graph.operands(node)[0]).getLimbs()).subspan(limbs));
    if (auto op = program.values[node].getDefiningOp<RelinearizeOp>())
      useKey(parameters.keys[op.getKey().value_or(0)], op.getSpecial().value_or(0));
    for (const uint32_t galois : automorphisms(numbers, parameters, node)) {
      const KeyShape &key = parameters.keys[parameters.findKey(galois).value_or(0)];
      useKey(key, key.basis.special);
    }
    analysis.visit(node, step);
  }
}

std::map<uint32_t, uint32_t> productLimbs(const Program &program, const Parameters &parameters,
                                          const NumberAnalysis &analysis) {
  Real wideSize = 0;
  for (NodeId node = 0; node < program.graph.size(); ++node)
    wideSize = std::max(wideSize, analysis[node].wideSize);
  std::map<uint32_t, uint32_t> table{{0, 0}};
  for (const Value value : program.values) {
    const auto limbs = static_cast<uint32_t>(typeOf(value).getLimbs());
    if (typeOf(value).getForm() == Form::Coefficients || table.contains(limbs))
      continue;
    const std::optional<uint32_t> wide =
        wideSize == 0 ? limbs : wideLimbs(parameters.chain, limbs, wideSize);
    if (!wide)
      return {};
    table[limbs] = *wide;
  }
  return table;
}

} // namespace ringsmith::fhe
