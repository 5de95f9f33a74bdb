#include "passes/FHE/Program.h"

#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToFormula.h"
#include "passes/FHE/Adopt.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace ringsmith::fhe {
namespace {

using Kind = Dataflow::Kind;

std::optional<Kind> kindOf(Operation *op) {
  return llvm::TypeSwitch<Operation *, std::optional<Kind>>(op)
      .Case([](EncodeOp) { return Kind::Encode; })
      .Case([](LiftOp) { return Kind::Lift; })
      .Case([](AddOp) { return Kind::Add; })
      .Case([](NotOp) { return Kind::Not; })
      .Case([](MulOp) { return Kind::Mul; })
      .Case([](RelinearizeOp) { return Kind::Relinearize; })
      .Case([](ModSwitchOp) { return Kind::ModSwitch; })
      .Case([](DropOp) { return Kind::Drop; })
      .Case([](ToNttOp) { return Kind::ToNtt; })
      .Case([](ToCoefficientsOp) { return Kind::ToCoefficients; })
      .Case([](ClearOp) { return Kind::Encode; })
      .Case([](ConstantOp) { return Kind::Constant; })
      .Case([](CombineOp) { return Kind::Combine; })
      .Case([](RotateOp) { return Kind::Rotate; })
      .Case([](RowSumOp) { return Kind::RowSum; })
      .Case([](SlotSumOp) { return Kind::SlotSum; })
      .Case([](RealPartOp) { return Kind::RealPart; })
      .Case([](CkksBootstrapOp) { return Kind::Bootstrap; })
      .Case([](RepackOp) { return Kind::Repack; })
      .Default([](Operation *) { return std::nullopt; });
}

LogicalResult checkProgress(Value value, Kind kind, Decided expected) {
  const CiphertextType type = typeOf(value);
  const char *missing = nullptr;
  if (expected >= Decided::Limbs && type.getLimbs() == CiphertextType::kUndecided)
    missing = "limbs, which fhe-select-parameters decides";
  if (expected >= Decided::Forms && type.getForm() == Form::Undecided)
    missing = "form, which fhe-place-switches decides";
  if (expected >= Decided::Degrees && type.getDegree() == CiphertextType::kUndecided)
    missing = "degree, which fhe-relinearize decides";
  if (missing != nullptr)
    return emitError(value.getLoc()) << "this value lacks its " << missing;

  const bool finishesProduct = kind == Kind::Relinearize || kind == Kind::ToCoefficients;
  const bool changesForm = kind == Kind::ModSwitch || kind == Kind::ToNtt || kind == Kind::Lift ||
                           kind == Kind::Bootstrap;
  if ((expected < Decided::Degrees && finishesProduct) ||
      (expected < Decided::Forms && changesForm) ||
      (expected < Decided::Limbs &&
       (kind == Kind::Drop || type.getLimbs() != CiphertextType::kUndecided)))
    return emitError(value.getLoc(),
                     "this value is already scheduled further than the pass expects");
  return success();
}

} // namespace

FailureOr<func::FuncOp> findMain(ModuleOp module) {
  auto main = module.lookupSymbol<func::FuncOp>(circuit::kMainName);
  if (!main || !main.getBody().hasOneBlock())
    return emitError(module.getLoc(), "a program needs a function @main of one block");
  return main;
}

void setOutputs(func::FuncOp function, ValueRange outputs) {
  Block &body = function.front();
  body.getTerminator()->setOperands(outputs);
  function.setType(FunctionType::get(function.getContext(), body.getArgumentTypes(),
                                     body.getTerminator()->getOperandTypes()));
}

void eraseDeadOps(func::FuncOp function) {
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(function.front())))
    if (isOpTriviallyDead(&op))
      op.erase();
}

FailureOr<Program> Program::read(ModuleOp module, Decided expected) {
  const FailureOr<func::FuncOp> main = findMain(module);
  if (failed(main))
    return failure();
  Program program{*main, {}, circuit::getPortKind(module), {}};
  Dataflow &graph = program.graph;
  DenseMap<Value, NodeId> nodes;
  auto add = [&](Value value, Kind kind, ValueRange operands) {
    nodes[value] = graph.size();
    program.values.push_back(value);
    graph.nodes.push_back({kind, typeOf(value).getForm() == Form::Product,
                           static_cast<uint32_t>(graph.edges.size()),
                           static_cast<uint32_t>(operands.size())});
    for (const Value operand : operands)
      graph.edges.push_back(nodes.lookup(operand));
    return checkProgress(value, kind, expected);
  };

  const bool hasNumbers = program.ports == circuit::PortKind::Numbers;
  Block &body = program.main.front();
  for (const Value argument : body.getArguments())
    if (typeOf(argument) && failed(add(argument, Kind::Input, {})))
      return failure();
  graph.log2InputNoise = getInputNoise(module);
  graph.log2InputNoise.resize(std::min<size_t>(graph.log2InputNoise.size(), graph.size()));
  for (Operation &op : body.without_terminator()) {
    if (isa_and_present<circuit::CircuitDialect>(op.getDialect()) ||
        (hasNumbers && isa<ExtractOp, LookupOp>(op)))
      continue;
    const std::optional<Kind> kind = kindOf(&op);
    if (!kind)
      return emitError(op.getLoc()) << "'" << op.getName() << "' cannot be evaluated encrypted";
    if (hasNumbers ? isa<EncodeOp, LiftOp, AddOp, NotOp>(op)
                   : isa<ClearOp, ConstantOp, CombineOp, RotateOp, RowSumOp, SlotSumOp, RealPartOp,
                         CkksBootstrapOp, RepackOp>(op))
      return emitError(op.getLoc()) << "'" << op.getName() << "' does not apply to this circuit's "
                                    << (hasNumbers ? "numbers" : "bits");
    const bool isSource = kind == Kind::Encode || kind == Kind::Repack;
    if (failed(add(op.getResult(0), *kind, isSource ? ValueRange() : ValueRange(op.getOperands()))))
      return failure();
    if (kind == Kind::Repack)
      graph.lookups.push_back(graph.size() - 1);
  }
  for (const Value output : body.getTerminator()->getOperands()) {
    if (!typeOf(output))
      return emitError(body.getTerminator()->getLoc(),
                       "every output must be a ciphertext, as circuit-to-fhe makes them");
    graph.outputs.push_back(nodes.lookup(output));
  }
  for (const NodeId node : graph.lookups) {
    LookupOp lookup = program.lookupOf(node);
    auto extract = lookup ? lookup.getInput().getDefiningOp<ExtractOp>() : nullptr;
    if (!extract || program.type(node).getDegree() != 1 ||
        !llvm::is_contained({Form::Undecided, Form::Coefficients}, program.type(node).getForm()))
      return emitError(program.location(node), "fhe.repack takes an fhe.lookup of an fhe.extract, "
                                               "and gives degree 1 in coeff form");
    graph.outputs.push_back(nodes.lookup(extract.getInput()));
  }
  return program;
}

LookupOp Program::lookupOf(NodeId repack) const {
  return values[repack].getDefiningOp()->getOperand(0).getDefiningOp<LookupOp>();
}

OpBuilder Program::builderAt(NodeId node) const {
  if (Operation *op = values[node].getDefiningOp())
    return OpBuilder(op);
  return OpBuilder::atBlockBegin(Value(values[node]).getParentBlock());
}

Value Program::clone(OpBuilder &builder, NodeId node, ValueRange operands, Form form) const {
  int degree = graph.kind(node) == Kind::Combine ? 1 : 0;
  for (const Value operand : operands)
    degree = std::max(degree, typeOf(operand).getDegree());
  Operation *copy = builder.clone(*values[node].getDefiningOp());
  copy->setOperands(operands);
  copy->getResult(0).setType(
      builder.getType<CiphertextType>(degree, form, CiphertextType::kUndecided));
  return copy->getResult(0);
}

void Program::finish(ValueRange outputs) const {
  setOutputs(main, outputs.take_front(graph.results()));
  for (const auto [node, phases] : llvm::zip(graph.lookups, outputs.drop_front(graph.results()))) {
    Operation *extract = lookupOf(node).getInput().getDefiningOp();
    extract->setOperand(0, phases);
    if (Operation *last = phases.getDefiningOp(); last != nullptr && extract->isBeforeInBlock(last))
      last->moveBefore(extract); // A drop, which was made for a later use.
  }
  eraseDeadOps(main);
}

} // namespace ringsmith::fhe
