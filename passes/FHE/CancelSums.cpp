#include "passes/FHE/Passes.h"
#include "passes/FHE/Program.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_FHECANCELSUMS
#include "passes/FHE/Passes.h.inc"

namespace {

using namespace fhe;

/// A longer sum counts as one term of those that use it, which keeps the pass linear.
constexpr size_t kMaxTerms = 192;
/// The most operands of an `fhe.add` that this pass makes.
constexpr size_t kMaxOperands = 16;

/// A value as the exclusive or of nodes that are not sums.
struct Expansion {
  std::vector<NodeId> terms; ///< In increasing order.
  bool isNegated = false;
};

Value buildSum(OpBuilder &builder, Location location, SmallVector<Value> terms) {
  while (terms.size() > 1) {
    const ArrayRef<Value> part = ArrayRef(terms).take_back(kMaxOperands);
    CiphertextType type = typeOf(part[0]);
    for (const Value term : part) {
      type = type.withDegree(std::max(type.getDegree(), typeOf(term).getDegree()));
      if (typeOf(term).getForm() == Form::Product)
        type = type.withForm(Form::Product);
    }
    const Value sum = AddOp::create(builder, location, type, part);
    terms.pop_back_n(part.size());
    terms.push_back(sum);
  }
  return terms[0];
}

/// Whether the terms sum to the node's own type. They do not if, say, all its products cancel.
bool keepsType(const Program &program, NodeId node, const std::vector<NodeId> &terms) {
  const CiphertextType type = program.type(node);
  auto any = [&](auto holds) {
    return llvm::any_of(terms, [&](NodeId term) { return holds(program.type(term)); });
  };
  return any([&](CiphertextType term) { return term.getDegree() == type.getDegree(); }) &&
         any([&](CiphertextType term) { return term.getForm() == type.getForm(); });
}

struct CancelSumsPass : impl::FHECancelSumsBase<CancelSumsPass> {
  void runOnOperation() override {
    FailureOr<Program> program = Program::read(getOperation(), Decided::Forms);
    if (failed(program))
      return signalPassFailure();
    const Dataflow &graph = program->graph;
    std::vector<Expansion> expansions(graph.size());
    for (NodeId node = 0; node < graph.size(); ++node) {
      Expansion &sum = expansions[node];
      if (graph.isPlainSum(node))
        expand(*program, node, expansions);
      if (!graph.isPlainSum(node) || sum.terms.size() > kMaxTerms)
        sum = {{node}, false};
    }
    eraseDeadOps(program->main);
  }

  static void expand(Program &program, NodeId node, std::vector<Expansion> &expansions) {
    Expansion &sum = expansions[node];
    sum.isNegated = program.graph.kind(node) == Dataflow::Kind::Not;
    size_t written = 0;
    for (const NodeId operand : program.graph.operands(node)) {
      std::vector<NodeId> remaining;
      std::ranges::set_symmetric_difference(sum.terms, expansions[operand].terms,
                                            std::back_inserter(remaining));
      sum.terms = std::move(remaining);
      sum.isNegated ^= expansions[operand].isNegated;
      written += expansions[operand].terms.size();
    }
    if (sum.terms.size() == written || !keepsType(program, node, sum.terms))
      return;
    OpBuilder builder = program.builderAt(node);
    const Location location = program.location(node);
    Value value =
        buildSum(builder, location,
                 llvm::map_to_vector(sum.terms, [&](NodeId term) { return program.values[term]; }));
    if (sum.isNegated)
      value = NotOp::create(builder, location, value.getType(), value);
    program.values[node].replaceAllUsesWith(value);
    program.values[node] = value;
  }
};

} // namespace
} // namespace ringsmith
