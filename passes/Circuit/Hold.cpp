#include "passes/Circuit/Hold.h"

#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/Published.h"
#include "dialects/Circuit/ToFormula.h"
#include "passes/Circuit/LiteralValues.h"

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
  Builder builder(copy);
  const Type bit = builder.getI1Type();
  main.setFunctionType(builder.getFunctionType(SmallVector<Type>(netlist.inputs, bit),
                                               SmallVector<Type>(netlist.outputs.size(), bit)));
  LiteralValues body(*main.addEntryBlock());
  for (const auto [gate, origin] : llvm::zip_equal(netlist.gates, gates.origins))
    body.addGate(gate.kind == Netlist::Kind::And, gate.lhs, gate.rhs, locations[origin]);
  body.finish(netlist.outputs, main.getLoc());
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
    if (ready)
      return become(ready);
    if (getPortKind(getOperation()) == PortKind::Numbers && failed(hold(getOperation())))
      signalPassFailure();
  }

  void become(ModuleOp held) {
    getOperation().getBodyRegion().takeBody(held.getBodyRegion());
    getOperation()->setAttrs(held->getAttrDictionary());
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
    become(*held->module);
    return success();
  }

  ModuleOp ready;
};

} // namespace

std::unique_ptr<Pass> createCircuitHold(const Forms &forms, ModuleOp held) {
  auto pass = std::make_unique<HoldPass>(forms.toOptions());
  pass->ready = held;
  return pass;
}

} // namespace ringsmith
