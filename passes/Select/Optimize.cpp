// The search proposes circuits; the cost model that picks the ring decides among them.
#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToNetlist.h"
#include "dialects/FHE/ModuleAttrs.h"
#include "passes/Circuit/LiteralValues.h"
#include "passes/Circuit/Passes.h"
#include "passes/Model/logic/Equivalence.h"
#include "passes/Model/logic/Search.h"
#include "passes/Select/ChoosingPass.h"
#include "runtime/common/params/Parameters.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith {

#define GEN_PASS_DEF_CIRCUITOPTIMIZE
#include "passes/Select/Passes.h.inc"

namespace {

using logic::Graph;
using Verdict = logic::Comparison::Verdict;

/// A slight gain is not worth the regularity of the circuit as written, which shares kernels.
constexpr double kLeastGain = 0.97;

/// The longest chain of products of two ciphertexts.
uint32_t secretDepth(const Graph &graph, std::span<const Port> inputs) {
  std::vector<std::optional<uint32_t>> depths(1); // None for a wire in the clear.
  for (const Port &port : inputs)
    depths.insert(depths.end(), port.wires(), port.isPublic ? std::nullopt : std::optional(0U));
  for (logic::Node node = graph.firstGate(); node < graph.size(); ++node) {
    const auto [lhs, rhs] = graph.operands(node);
    depths.push_back(std::max(depths[lhs], depths[rhs]));
    if (graph[node].isAnd && depths[lhs] && depths[rhs])
      depths.back() = depths.back().value_or(0) + 1;
  }
  uint32_t depth = 0;
  for (const logic::Literal output : graph.outputs)
    depth = std::max(depth, depths[output / 2].value_or(0));
  return depth;
}

/// A copy of `module` with other gates, each at the location of the gate that it stands for.
OwningOpRef<ModuleOp> withGates(ModuleOp module, const Graph &graph) {
  auto oldMain = module.lookupSymbol<func::FuncOp>(kMainName);
  std::vector<Location> origins;
  for (Operation &op : oldMain.front())
    if (isa<XorOp, AndOp>(op))
      origins.push_back(op.getLoc());

  OwningOpRef<ModuleOp> copy = module.cloneWithoutRegions();
  OpBuilder builder = OpBuilder::atBlockEnd(&copy->getBodyRegion().emplaceBlock());
  func::FuncOp main = builder.cloneWithoutRegions(oldMain);
  LiteralValues body(*main.addEntryBlock());
  for (logic::Node node = graph.firstGate(); node < graph.size(); ++node)
    body.addGate(graph[node].isAnd, graph[node].lhs, graph[node].rhs, origins[graph[node].origin]);
  body.finish(graph.outputs, oldMain.front().getTerminator()->getLoc());
  return copy;
}

struct OptimizePass : ChoosingPass<impl::CircuitOptimizeBase<OptimizePass>> {
  using ChoosingPass::ChoosingPass;

  const FailureOr<Netlist> &netlist() { return getAnalysis<NetlistAnalysis>(); }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    const FailureOr<Netlist> written = netlist();
    OpPassManager simplify(ModuleOp::getOperationName());
    simplify.addPass(createCircuitSimplify());
    simplify.addPass(createCircuitRemoveDeadGates());
    if (failed(written) || failed(runPipeline(simplify, module)))
      return signalPassFailure();
    try {
      rewrite(module);
    } catch (const std::logic_error &fault) {
      emitError(module.getLoc()) << "internal error: " << fault.what()
                                 << "; -O1 avoids the optimizer";
      return signalPassFailure();
    }
    if (failed(check(*written, *netlist())))
      return signalPassFailure();
    markAnalysesPreserved<NetlistAnalysis>();
  }

  void rewrite(ModuleOp module) {
    const StringAttr objective = StringAttr::get(&getContext(), minimizeDepth ? "depth" : "time");
    if (module->getAttr(fhe::kRewrittenAttrName) == objective)
      return;
    const logic::Proposals proposals = logic::searchCircuits(
        *netlist(), minimizeDepth ? logic::Objective::Depth : logic::Objective::Time);
    if (const Graph *chosen = choose(module, proposals)) {
      module->setAttr(fhe::kRewrittenAttrName, objective);
      module.lookupSymbol<func::FuncOp>(kMainName).getBody().takeBody(
          withGates(module, *chosen)->lookupSymbol<func::FuncOp>(kMainName).getBody());
      getAnalysisManager().invalidate({});
    }
  }

  /// Null if the circuit is best left as it is.
  const Graph *choose(ModuleOp module, const logic::Proposals &proposals) {
    if (proposals.circuits.empty())
      return nullptr;
    const Graph &shallowest = proposals.circuits.front();
    // The search takes every input for secret, so its depths hold only if they all are.
    const std::vector<Port> ports = getInputPorts(module);
    const bool isSecret = llvm::none_of(ports, [](const Port &port) { return port.isPublic; });
    const auto depthOf = [&](const Graph &graph) {
      return isSecret ? graph.depth() : secretDepth(graph, ports);
    };
    const uint32_t inputDepth = isSecret ? proposals.inputDepth : depthOf(Graph(*netlist()));
    const bool isShallower = depthOf(shallowest) < inputDepth;
    const CandidateSchemes candidates = findCandidates(target(), depthOf(shallowest));
    if ((minimizeDepth && isShallower) || (proposals.isDecided && isSecret && candidates.levelled))
      return &shallowest;
    if (minimizeDepth && depthOf(shallowest) > inputDepth)
      return nullptr;

    Candidate best{nullptr, INFINITY};
    if (candidates.levelled)
      best = chooseForRing(module, proposals, inputDepth, depthOf);
    if (candidates.gates)
      best = std::min(best, chooseForGates(module, proposals));
    // If nothing fits, the refusal should tell how near it came.
    return std::isinf(best.cost) && isShallower ? &shallowest : best.graph;
  }

  struct Candidate {
    const Graph *graph; ///< Null for the circuit as it is.
    double cost;

    bool operator<(const Candidate &other) const { return cost < other.cost; }
  };

  Candidate chooseForRing(ModuleOp module, const logic::Proposals &proposals, uint32_t inputDepth,
                          function_ref<uint32_t(const Graph &)> depthOf) {
    // Each level needs a limb.
    const double inputCost =
        inputDepth < Parameters::kMaxLimbs ? predictor().estimate(module.clone()) : INFINITY;
    const bool countsLaunches = inputCost < Predictor::kMostLaunchBoundEstimate;
    Candidate best{nullptr,
                   (inputCost + (countsLaunches ? predictor().launchLatency(module.clone()) : 0)) *
                       (minimizeDepth ? 1 : kLeastGain)};
    for (const Graph &graph : proposals.circuits) {
      if (depthOf(graph) >= Parameters::kMaxLimbs)
        continue;
      double cost = predictor().estimate(withGates(module, graph));
      if (cost > inputCost || cost >= best.cost)
        continue;
      if (countsLaunches)
        cost += predictor().launchLatency(withGates(module, graph));
      best = std::min(best, {&graph, cost});
    }
    return best;
  }

  Candidate chooseForGates(ModuleOp module, const logic::Proposals &proposals) {
    const auto costOf = [&](const Netlist &circuit) {
      return predictor().estimateGates(circuit, module);
    };
    Candidate best{nullptr, costOf(*netlist())};
    for (const Graph &graph : proposals.circuits)
      best = std::min(best, {&graph, costOf(graph.toNetlist())});
    return best;
  }

  LogicalResult check(const Netlist &written, const Netlist &rewritten) {
    const Location loc = getOperation().getLoc();
    logic::Comparison comparison = logic::compareOnRandomRows(written, rewritten);
    if (comparison.verdict != Verdict::Different && verifySeconds != 0)
      comparison = logic::proveEqual(written, rewritten, std::chrono::seconds(verifySeconds));
    if (comparison.verdict == Verdict::Different)
      return emitError(loc) << "internal error: the optimizer changed output wire "
                            << comparison.output << " for the input bits " << comparison.inputs
                            << "; -O1 avoids the optimizer";
    if (comparison.verdict == Verdict::Unknown && verifySeconds != 0)
      return emitError(loc)
             << "output wire " << comparison.output
             << " was not proved equal to the circuit as written within "
             << verifySeconds.getValue()
             << " s; raise --verify-timeout, or keep the circuit as written with -O1";
    return success();
  }
};

} // namespace
} // namespace ringsmith
