#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToFormula.h"
#include "dialects/Circuit/ToNetlist.h"
#include "passes/FHE/Adopt.h"
#include "passes/FHE/Checked.h"
#include "passes/FHE/Netlists.h"
#include "passes/FHE/Program.h"
#include "passes/Gates/Model/Choice.h"
#include "passes/Gates/Model/SecretPart.h"
#include "passes/Gates/Passes.h"
#include "passes/Optimize/PredictCost.h"
#include "runtime/common/support/Error.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_CIRCUITTOGATES
#include "passes/Gates/Passes.h.inc"

namespace {

using namespace gates;

/// The values of the nodes of @main, numbered as in a netlist. Public gates are built anew.
std::vector<Value> findNodes(func::FuncOp main, const SecretPart &part, OpBuilder &builder) {
  std::vector<Value> nodes{circuit::ConstantOp::create(builder, main.getLoc(), false)};
  llvm::append_range(nodes, main.getArguments());
  for (Operation &op : main.front())
    if (isa<circuit::XorOp, circuit::AndOp>(op))
      nodes.push_back(op.getResult(0));
  for (const auto [index, gate] : llvm::enumerate(part.circuit.gates)) {
    const size_t node = part.circuit.inputs + 1 + index;
    if (part.isSecret[node])
      continue;
    const Location loc = nodes[node].getLoc();
    const auto valueOf = [&](Netlist::Literal literal) {
      const Value value = nodes[literal / 2];
      return literal % 2 == 0 ? value : circuit::NotOp::create(builder, loc, value);
    };
    const Value lhs = valueOf(gate.lhs);
    const Value rhs = valueOf(gate.rhs);
    nodes[node] = gate.kind == Netlist::Kind::And
                      ? Value(circuit::AndOp::create(builder, loc, lhs, rhs))
                      : Value(circuit::XorOp::create(builder, loc, lhs, rhs));
  }
  return nodes;
}

/// Replaces the secret gates of @main by those of `program`.
void rewrite(func::FuncOp main, const SecretPart &part, const GateProgram &program) {
  OpBuilder builder(main.front().getTerminator());
  const std::vector<Value> nodes = findNodes(main, part, builder);
  const Type lwe = builder.getType<fhe::LweType>();
  std::vector<Value> wires;
  for (uint32_t source = 0; source < program.sources; ++source) {
    Value node = nodes[part.origins[source + 1]];
    if (source < part.secretInputs) {
      node.setType(lwe);
      wires.push_back(node);
      continue;
    }
    wires.push_back(fhe::TrivialOp::create(builder, node.getLoc(), lwe, node));
  }
  const auto valuesOf = [&](ArrayRef<Wire> chosen) {
    return llvm::map_to_vector(chosen, [&](Wire wire) { return wires[wire]; });
  };
  for (const Gate &gate : program.gates) {
    const Location loc = nodes[part.origins[gate.origin]].getLoc();
    if (gate.kind == Gate::Kind::Bootstrap)
      llvm::append_range(wires, fhe::BootstrapOp::create(
                                    builder, loc, SmallVector<Type>(gate.results(), lwe),
                                    valuesOf(gate.operands), gate.weights, gate.offset, gate.tables)
                                    .getBits());
    else
      wires.push_back(fhe::GateOp::create(builder, loc, lwe, static_cast<fhe::GateKind>(gate.kind),
                                          valuesOf(gate.operands)));
  }
  fhe::setOutputs(main, valuesOf(program.outputs));
  fhe::eraseDeadOps(main);
}

struct CircuitToGatesPass : impl::CircuitToGatesBase<CircuitToGatesPass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    addPredictionDialects(registry);
  }

  void runOnOperation() override {
    if (circuit::hasNumbers(getOperation()) || batch == 0 || batch > UINT32_MAX)
      return; // fhe-select-parameters names what is wrong with the options.
    try {
      if (failed(choose(getOperation())))
        signalPassFailure();
    } catch (const Error &error) {
      emitError(getOperation().getLoc(), error.what());
      signalPassFailure();
    }
  }

  LogicalResult choose(ModuleOp module) {
    const FailureOr<Netlist> netlist = circuit::toNetlist(module);
    if (failed(netlist))
      return failure();
    std::vector<bool> isPublic = fhe::publicWires(module);
    isPublic.resize(netlist->inputs);
    const SecretPart part = findSecretPart(*netlist, isPublic);
    const uint32_t depth = andDepth(part.netlist);
    const Rivals rivals = findRivals({batch, security, ring, insecure, scheme}, depth);

    std::optional<Choice> choice;
    if (rivals.gates || compare)
      choice = chooseMapping(part.netlist, {rivals.gates.value_or(GateSchemeKind::Tfhe),
                                            rivals.gates ? ring.getValue() : 0, batch, fold});
    double levelled = INFINITY;
    if ((rivals.levelled && rivals.gates) || compare) {
      levelled = predictLevelledTime(
          module, depth, {batch, security, rivals.levelled ? ring.getValue() : 0, insecure},
          choice && !compare ? choice->microseconds : INFINITY);
      noteTimes(module, levelled, choice);
    }
    if (!rivals.levelled && !choice)
      return emitError(module.getLoc())
             << "under " << scheme.getValue() << ", no parameters keep the failure of this circuit "
             << "below 2^-64" << (ring != 0 ? "; leave out --ring" : "");
    if (!rivals.gates || !choice || (rivals.levelled && levelled <= choice->microseconds))
      return success();
    if (fhe::readReuse(module).spareDepth != 0) {
      refreshOutputs(*choice, batch);
      fhe::setKeptLimbs(module, 1);
    }
    fhe::forgetReuse(module);
    rewrite(module.lookupSymbol<func::FuncOp>(circuit::kMainName), part, choice->program);
    module->setAttr(fhe::kGatesAttrName,
                    fhe::GatesAttr::get(&getContext(), schemeName(choice->parameters.scheme),
                                        choice->parameters.ring, batch));
    return success();
  }

  static void noteTimes(ModuleOp module, double levelled, const std::optional<Choice> &choice) {
    Builder builder(module);
    NamedAttrList times;
    if (std::isfinite(levelled))
      times.set(schemeName(SchemeKind::Bgv), builder.getI64IntegerAttr(std::llround(levelled)));
    if (choice)
      times.set(schemeName(choice->parameters.scheme),
                builder.getI64IntegerAttr(std::llround(choice->microseconds)));
    module->setAttr(kPredictedTimesAttrName, times.getDictionary(module.getContext()));
  }
};

} // namespace
} // namespace ringsmith
