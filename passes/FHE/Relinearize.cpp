// A node can be wanted in two versions: "open", a sum of products of its stage that is still in
// product form, and "closed", of degree 1. A node of the cut closes its own open version, and one
// after the cut sums closed operands.
#include "passes/FHE/Passes.h"
#include "passes/FHE/Program.h"
#include "passes/Model/levelled/MinCut.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_FHERELINEARIZE
#include "passes/FHE/Passes.h.inc"

namespace {

using namespace fhe;
using Kind = Dataflow::Kind;

/// An older term of an open sum must be in NTT form, which takes a switch and a transform. One of a
/// closed sum needs a pass over memory, and keeps the switch that follows from merging with the
/// relinearization.
constexpr int32_t kTransformPenalty = VertexCut::kVertexCost / 3;
constexpr int32_t kClosedSumPenalty = 1;

/// Whether each node can be had in NTT form from what the products' operands need anyway.
std::vector<bool> findFreeTransforms(const Dataflow &graph) {
  std::vector<bool> isFactor(graph.size());
  for (NodeId node = 0; node < graph.size(); ++node)
    if (graph.kind(node) == Kind::Mul)
      for (const NodeId operand : graph.operands(node))
        isFactor[operand] = true;
  std::vector<bool> isFree = findTransformCut(graph, isFactor);
  for (NodeId node = 0; node < graph.size(); ++node)
    if (graph.isPlainSum(node) &&
        llvm::all_of(graph.operands(node), [&](NodeId operand) { return isFree[operand]; }))
      isFree[node] = true;
  return isFree;
}

std::vector<bool> findRelinearizationCut(const Dataflow &graph,
                                         const std::vector<uint32_t> &stage) {
  const std::vector<bool> isFree = findFreeTransforms(graph);
  // Slots are moved in coefficient form, so the rest of that stage cannot be open.
  std::vector<bool> mustBeClosed(graph.size());
  VertexCut cut(graph.size());
  for (NodeId node = 0; node < graph.size(); ++node) {
    if (graph.kind(node) == Kind::Mul)
      cut.addSource(node);
    mustBeClosed[node] =
        graph.movesSlots(node) || llvm::any_of(graph.operands(node), [&](NodeId operand) {
          return mustBeClosed[operand] && stage[operand] == stage[node];
        });
    for (const NodeId operand : graph.operands(node)) {
      if (mustBeClosed[node]) {
        cut.addSink(operand);
        continue;
      }
      if (stage[operand] == stage[node]) {
        cut.addEdge(operand, node);
        if (graph.kind(node) == Kind::Combine && operand == graph.operands(node)[0])
          cut.preferCutAfter(node, kClosedSumPenalty);
        continue;
      }
      cut.addSink(operand);
      if (graph.isSum(node) && isFree[operand])
        cut.preferCutAfter(node, kClosedSumPenalty);
      else if (graph.isSum(node))
        cut.preferCutBefore(node, kTransformPenalty);
    }
  }
  for (const NodeId output : graph.outputs)
    cut.addSink(output);
  return std::move(cut).solve(VertexCut::Nearest::Sources);
}

class RelinearizationPlacer {
public:
  RelinearizationPlacer(const Program &program, bool eager)
      : program(program), graph(program.graph), stage(productStages(graph)),
        cut(eager ? std::vector<bool>(graph.size()) : findRelinearizationCut(graph, stage)),
        open(graph.size()), closed(graph.size()) {}

  void run() {
    markWanted();
    for (NodeId node = 0; node < graph.size(); ++node) {
      OpBuilder builder = program.builderAt(node);
      if (open[node].isWanted)
        open[node].value = buildOpen(builder, node);
      if (closed[node].isWanted)
        closed[node].value = buildClosed(builder, node);
    }
    program.finish(llvm::map_to_vector(graph.outputs, [&](NodeId n) { return closed[n].value; }));
  }

private:
  struct Version {
    bool isWanted = false;
    Value value;
  };

  [[nodiscard]] bool closesItself(NodeId node) const {
    return cut[node] || graph.kind(node) == Kind::Mul;
  }
  Version &termOfOpen(NodeId node, NodeId operand) {
    return stage[operand] == stage[node] ? open[operand] : closed[operand];
  }

  void markWanted() {
    for (const NodeId output : graph.outputs)
      closed[output].isWanted = true;
    for (NodeId node = graph.size(); node-- > 0;) {
      open[node].isWanted |= closed[node].isWanted && closesItself(node);
      for (const NodeId operand : graph.operands(node)) {
        termOfOpen(node, operand).isWanted |= open[node].isWanted;
        closed[operand].isWanted |= closed[node].isWanted && !closesItself(node);
      }
    }
  }

  Value buildOpen(OpBuilder &builder, NodeId node) {
    const auto terms = llvm::map_to_vector(
        graph.operands(node), [&](NodeId operand) { return termOfOpen(node, operand).value; });
    if (graph.isSum(node))
      return program.clone(builder, node, terms, Form::Product);
    const int degree = typeOf(terms[0]).getDegree() + typeOf(terms[1]).getDegree();
    return MulOp::create(builder, program.location(node),
                         program.type(node).withDegree(degree).withForm(Form::Product), terms[0],
                         terms[1]);
  }

  Value buildClosed(OpBuilder &builder, NodeId node) {
    if (closesItself(node)) {
      const Value sum = open[node].value;
      const CiphertextType type = typeOf(sum).withForm(Form::Undecided);
      if (type.getDegree() < 2)
        return ToCoefficientsOp::create(builder, sum.getLoc(), type, sum);
      return RelinearizeOp::create(builder, sum.getLoc(), type.withDegree(1), sum, nullptr,
                                   nullptr);
    }
    if (!graph.isSum(node) && !graph.movesSlots(node))
      return program.values[node];
    const auto terms = llvm::map_to_vector(graph.operands(node),
                                           [&](NodeId operand) { return closed[operand].value; });
    return program.clone(builder, node, terms, Form::Undecided);
  }

  const Program &program;
  const Dataflow &graph;
  std::vector<uint32_t> stage;
  std::vector<bool> cut;
  std::vector<Version> open;
  std::vector<Version> closed;
};

struct RelinearizePass : impl::FHERelinearizeBase<RelinearizePass> {
  using Base::Base;

  void runOnOperation() override {
    const FailureOr<Program> program = Program::read(getOperation(), Decided::Nothing);
    if (failed(program))
      return signalPassFailure();
    RelinearizationPlacer(*program, eager).run();
  }
};

} // namespace
} // namespace ringsmith
