#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/Ports.h"
#include "passes/FHE/Adopt.h"
#include "passes/FHE/Program.h"
#include "passes/FHE/TargetedPass.h"
#include "passes/Gates/Mappings.h"
#include "passes/Gates/Passes.h"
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

struct CircuitToGatesPass : TargetedPass<impl::CircuitToGatesBase<CircuitToGatesPass>> {
  using TargetedPass::TargetedPass;

  void runOnOperation() override {
    try {
      if (failed(convert(getOperation())))
        signalPassFailure();
    } catch (const Error &error) {
      emitError(getOperation().getLoc(), error.what());
      signalPassFailure();
    }
  }

  LogicalResult convert(ModuleOp module) {
    if (findScheme(scheme))
      return emitError(module.getLoc())
             << "'" << target().scheme << "' is a levelled scheme, whose pass is circuit-to-fhe";
    auto &mappings = getAnalysis<MappingAnalysis>();
    if (!mappings.part)
      return failure();
    const std::string_view name = schemeName(target().gateScheme());
    std::optional<Choice> choice = mappings.map(target(), fold);
    if (!choice)
      return emitError(module.getLoc())
             << "under " << name << ", no parameters keep the failure of this circuit below 2^-64"
             << (target().ring != 0 ? "; leave out --ring" : "");
    const bool handsOver = mappings.handsOver;
    // Unpacking refreshes a result anyway.
    const bool comesBackAsIs = handsOver && choice->parameters.resultLayout() != WireLayout::Packed;
    if (comesBackAsIs || mappings.state.bits != 0)
      refreshOutputs(*choice, batch, comesBackAsIs);
    if (handsOver)
      fhe::setKeptLimbs(module, 1);
    fhe::forgetReuse(module);
    rewrite(module.lookupSymbol<func::FuncOp>(circuit::kMainName), *mappings.part, choice->program);
    module->setAttr(fhe::kGatesAttrName,
                    fhe::GatesAttr::get(&getContext(), name, choice->parameters.ring, batch));
    return success();
  }
};

} // namespace
} // namespace ringsmith
