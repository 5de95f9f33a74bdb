#include "passes/Gates/Module.h"

#include "dialects/Circuit/Ports.h"
#include "passes/FHE/Program.h"

using namespace mlir;

namespace ringsmith::gates {
namespace {

/// Still without operands.
std::optional<Gate> toGate(Operation *op) {
  if (auto gate = dyn_cast<fhe::GateOp>(op))
    return Gate{static_cast<Gate::Kind>(gate.getKind()), {}};
  if (auto gate = dyn_cast<fhe::BootstrapOp>(op))
    return Gate{Gate::Kind::Bootstrap,
                {},
                0,
                gate.getWeights().vec(),
                static_cast<int32_t>(gate.getOffset()),
                gate.getTables().vec()};
  return std::nullopt;
}

} // namespace

FailureOr<Module> Module::read(ModuleOp module) {
  FailureOr<func::FuncOp> main = fhe::findMain(module);
  if (failed(main))
    return failure();
  const fhe::GatesAttr attribute = fhe::getGatesAttr(module);
  if (!attribute)
    return emitError(module.getLoc()) << "the module lacks the attribute " << fhe::kGatesAttrName;
  const GateParameters parameters = fhe::toParameters(attribute);

  std::vector<Value> values;
  DenseMap<Value, Wire> wires;
  const auto define = [&](Value value) {
    wires[value] = values.size();
    values.push_back(value);
  };
  llvm::for_each(llvm::make_filter_range(main->getArguments(), fhe::isLwe), define);
  const uint32_t secretInputs = values.size();
  llvm::for_each(main->getOps<fhe::TrivialOp>(), define);
  const uint32_t stateBits = circuit::getStateBits(module);
  if (secretInputs < 3 * stateBits || main->getNumResults() < 2 * stateBits)
    return emitError(main->getLoc(), "@main lacks the wires of the states");
  const State state = State::of(stateBits, secretInputs);
  std::unique_ptr<GateModel> model =
      makeGateModel(parameters, state.firstRelated(parameters, fhe::getKeptLimbs(module) != 0));

  GateProgram program(values.size());
  for (Operation &op : main->front().without_terminator()) {
    if (isa<fhe::TrivialOp>(op) || isa_and_present<circuit::CircuitDialect>(op.getDialect()))
      continue;
    std::optional<Gate> gate = toGate(&op);
    if (!gate)
      return emitError(op.getLoc())
             << "'" << op.getName() << "' does not apply to " << attribute.getScheme();
    for (const Value operand : op.getOperands())
      gate->operands.push_back(wires.lookup(operand));
    if (const std::string fault = model->findFault(*gate); !fault.empty())
      return emitError(op.getLoc(), fault);
    program.add(std::move(*gate));
    llvm::for_each(op.getResults(), define);
  }
  Operation *terminator = main->front().getTerminator();
  for (const Value output : terminator->getOperands()) {
    if (!fhe::isLwe(output))
      return emitError(terminator->getLoc(), "every output must be a !fhe.lwe");
    program.outputs.push_back(wires.lookup(output));
  }
  return Module{*main,
                parameters,
                attribute.getBatch(),
                std::move(model),
                std::move(program),
                secretInputs,
                std::move(values),
                state};
}

} // namespace ringsmith::gates
