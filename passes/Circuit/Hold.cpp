#include "passes/Circuit/Hold.h"

#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/Published.h"
#include "dialects/Circuit/ToFormula.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith {

#define GEN_PASS_DEF_CIRCUITHOLD
#include "passes/Circuit/Passes.h.inc"

constexpr std::array<StringLiteral, 4> kFormNames = {"reals", "digits", "bits", "ripple-bits"};

CircuitHoldOptions Forms::toOptions() const {
  return {kFormNames[static_cast<size_t>(kind)].str(), llvm::to_vector(digits.digitBits),
          llvm::to_vector(digits.keptPorts), digits.arityBits, digits.splitsOutputs};
}

Holder::Holder(ModuleOp module, FlatNumbers flat)
    : source(std::move(flat.formula), getInputPorts(module), getPublishedPorts(module)),
      module(module), locations(std::move(flat.locations)) {}

void Holder::setGates(ModuleOp copy, const exact::TracedNetlist &gates) const {
  const Netlist &netlist = gates.netlist;
  auto main = copy.lookupSymbol<func::FuncOp>(kMainName);
  OpBuilder builder = OpBuilder::atBlockEnd(&main.getBody().emplaceBlock());
  std::vector<Value> values(2); // By literal.
  for (uint32_t input = 0; input < netlist.inputs; ++input)
    values.insert(values.end(), {main.front().addArgument(builder.getI1Type(), main.getLoc()), {}});
  const auto valueOf = [&](Netlist::Literal literal, Location loc) {
    if (!values[literal] && literal < 2)
      values[literal] = ConstantOp::create(builder, loc, literal == 1);
    else if (!values[literal])
      values[literal] = NotOp::create(builder, loc, values[literal ^ 1]);
    return values[literal];
  };
  for (const auto [gate, origin] : llvm::zip_equal(netlist.gates, gates.origins)) {
    const Location loc = locations[origin];
    const Value lhs = valueOf(gate.lhs, loc);
    const Value rhs = valueOf(gate.rhs, loc);
    values.insert(values.end(),
                  {gate.kind == Netlist::Kind::And ? Value(AndOp::create(builder, loc, lhs, rhs))
                                                   : Value(XorOp::create(builder, loc, lhs, rhs)),
                   {}});
  }
  const auto outputs = llvm::map_to_vector(
      netlist.outputs, [&](Netlist::Literal output) { return valueOf(output, main.getLoc()); });
  func::ReturnOp::create(builder, main.getLoc(), outputs);
  main.setFunctionType(
      builder.getFunctionType(main.front().getArgumentTypes(), ValueRange(outputs).getTypes()));
}

FailureOr<Holder::Copy> Holder::hold(const Forms &forms, size_t mostSize) const try {
  ModuleOp original = module;
  Copy copy{original.cloneWithoutRegions(), source.formula.nodes.size()};
  const ModuleOp held = *copy.module;
  OpBuilder builder = OpBuilder::atBlockEnd(&copy.module->getBodyRegion().emplaceBlock());
  builder.cloneWithoutRegions(original.lookupSymbol<func::FuncOp>(kMainName));
  if (forms.isInBits()) {
    const auto bits = exact::holdInBits(
        source, forms.kind == Forms::Kind::Bits ? Carries::Prefix : Carries::Ripple, mostSize);
    setPorts(held, bits.inputs, bits.outputs);
    setGates(held, bits.circuit);
    held->removeAttr(kFlatAttrName);
    held->removeAttr(kPublishedAttrName);
    if (source.formula.maxRows != 0)
      held->setAttr(kFoldsAttrName, builder.getUnitAttr());
    copy.size = bits.size;
    return copy;
  }
  const auto make = [&] {
    if (forms.kind == Forms::Kind::Reals)
      return exact::holdAsReals(source);
    auto digits = exact::holdInDigits(source, forms.digits, mostSize);
    setPorts(held, digits.inputs, digits.outputs);
    copy.size = digits.size;
    return std::move(digits.circuit);
  };
  if (failed(replaceMain(held, locations, /*wasFlat=*/false, make)))
    return failure();
  return copy;
} catch (const numbers::FormulaError &error) {
  return emitError(locations[error.origin], error.message);
}

namespace {

struct HoldPass : impl::CircuitHoldBase<HoldPass> {
  using Base::Base;

  void runOnOperation() override {
    if (getPortKind(getOperation()) == PortKind::Numbers && failed(hold(getOperation())))
      signalPassFailure();
  }

  LogicalResult hold(ModuleOp module) {
    const auto *name = llvm::find(kFormNames, form);
    const auto isDigit = [](uint32_t bits) {
      return bits >= 1 && bits <= PortForm::kMostDigitBits;
    };
    if (name == kFormNames.end() || !llvm::all_of(digitBits, isDigit) || !isDigit(arityBits))
      return emitError(module.getLoc()) << "the form is reals, digits, bits or ripple-bits, and "
                                           "digit-bits and arity-bits are 1 to "
                                        << PortForm::kMostDigitBits;
    if (hasForms(module))
      return emitError(module.getLoc(), "the ports of this circuit already have their forms");
    FailureOr<FlatNumbers> flat = readFlatNumbers(module);
    if (failed(flat))
      return failure();
    const Forms forms{static_cast<Forms::Kind>(name - kFormNames.begin()),
                      {{digitBits.begin(), digitBits.end()},
                       arityBits,
                       splitOutputs,
                       {keptPorts.begin(), keptPorts.end()}}};
    FailureOr<Holder::Copy> held = Holder(module, std::move(*flat)).hold(forms, kMaxOperations);
    if (failed(held))
      return failure();
    module.getBodyRegion().takeBody(held->module->getBodyRegion());
    module->setAttrs((*held->module)->getAttrDictionary());
    return success();
  }
};

} // namespace
} // namespace ringsmith
