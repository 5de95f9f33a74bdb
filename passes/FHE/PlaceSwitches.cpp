// A value of degree 1 can be wanted in three versions:
//  - raw: in coefficient form, with all the noise of its stage's products;
//  - clean: in coefficient form, after a modulus switch;
//  - transformed: clean, and in NTT form.
// A term from an earlier stage joins a raw sum in its clean version. A rotation adds little
// noise, so that of a clean value is clean. A real part has no raw version.
#include "passes/FHE/Passes.h"
#include "passes/FHE/Program.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_FHEPLACESWITCHES
#include "passes/FHE/Passes.h.inc"

namespace {

using namespace fhe;
using Kind = Dataflow::Kind;

/// The sums that add to an earlier one from stage to stage, as weights do in training. A switch
/// after each would use up levels that no bootstrap of a function's argument gives back.
std::vector<bool> findRunningSums(const Dataflow &graph) {
  const std::vector<uint32_t> settled = countBefore(graph, Kind::RealPart);
  std::vector<uint32_t> lengths(graph.size());
  std::vector<bool> isRunning(graph.size());
  for (NodeId node = 0; node < graph.size(); ++node) {
    for (const NodeId operand : graph.operands(node))
      if (graph.isSum(node) && graph.isSum(operand) && !graph.nodes[node].isProductForm)
        lengths[node] =
            std::max(lengths[node], settled[operand] < settled[node] ? lengths[operand] + 1 : 0);
    isRunning[node] = lengths[node] > 1;
  }
  return isRunning;
}

class SwitchPlacer {
public:
  SwitchPlacer(const Program &program, bool eager, bool shareTransforms)
      : program(program), graph(program.graph), eager(eager), stage(productStages(graph)),
        isRunning(findRunningSums(graph)), transformsItself(graph.size()), raw(graph.size()),
        clean(graph.size()), transformed(graph.size()) {
    for (NodeId node = 0; node < graph.size(); ++node)
      for (const NodeId operand : graph.operands(node))
        if (isOpen(node) && !isOpen(operand))
          transformsItself[operand] = transformed[operand].isWanted = true;
    if (shareTransforms)
      transformsItself = findTransformCut(graph, transformsItself);
  }

  void run() {
    markWanted();
    for (NodeId node = 0; node < graph.size(); ++node) {
      OpBuilder builder = program.builderAt(node);
      if (isOpen(node)) {
        updateOperands(node);
        continue;
      }
      if (!isRebuilt(node)) {
        raw[node].value = program.values[node];
        raw[node].value.setType(program.type(node).withForm(Form::Coefficients));
        builder.setInsertionPointAfterValue(raw[node].value);
      }
      buildVersions(builder, node);
    }
    func::FuncOp main = program.main;
    OpBuilder builder(main.front().getTerminator());
    program.finish(llvm::map_to_vector(graph.outputs, [&](NodeId output) -> Value {
      const Value value = clean[output].value;
      if (typeOf(value).getDegree() == 1)
        return value;
      return LiftOp::create(builder, value.getLoc(), typeOf(value).withDegree(1), value);
    }));
  }

private:
  struct Version {
    bool isWanted = false;
    Value value;
  };

  [[nodiscard]] bool isOpen(NodeId node) const { return graph.nodes[node].isProductForm; }
  [[nodiscard]] bool isRebuilt(NodeId node) const {
    return graph.isSum(node) || graph.movesSlots(node);
  }
  /// Such a sum changes only the scale, with a weight of 1.
  [[nodiscard]] bool scalesRealPart(NodeId node) const {
    return graph.kind(node) == Kind::Combine && graph.operands(node).size() == 1 &&
           graph.kind(graph.operands(node)[0]) == Kind::RealPart;
  }

  [[nodiscard]] bool sumsCleanTerms(NodeId node) const {
    return (eager && graph.isPlainSum(node)) || isRunning[node] || scalesRealPart(node) ||
           graph.kind(node) == Kind::Rotate || graph.kind(node) == Kind::RealPart;
  }
  [[nodiscard]] bool sumsTransformedTerms(NodeId node) const {
    return graph.isPlainSum(node) && !transformsItself[node];
  }
  Version &termOfRaw(NodeId node, NodeId operand) {
    const bool isRaw = stage[operand] == stage[node] && graph.kind(operand) != Kind::RealPart;
    return isRaw ? raw[operand] : clean[operand];
  }

  void markWanted() {
    for (const NodeId output : graph.outputs)
      clean[output].isWanted = true;
    for (NodeId node = graph.size(); node-- > 0;) {
      clean[node].isWanted |= transformed[node].isWanted && !sumsTransformedTerms(node);
      raw[node].isWanted |= clean[node].isWanted && !sumsCleanTerms(node);
      if (!isRebuilt(node) || isOpen(node))
        continue;
      for (const NodeId operand : graph.operands(node)) {
        transformed[operand].isWanted |= transformed[node].isWanted && sumsTransformedTerms(node);
        clean[operand].isWanted |= clean[node].isWanted && sumsCleanTerms(node);
        termOfRaw(node, operand).isWanted |= raw[node].isWanted;
      }
    }
  }

  void updateOperands(NodeId node) {
    Operation *op = program.values[node].getDefiningOp();
    for (const auto [index, operand] : llvm::enumerate(graph.operands(node)))
      if (!isOpen(operand))
        op->setOperand(index, transformed[operand].value);
  }

  void buildVersions(OpBuilder &builder, NodeId node) {
    auto sumOf = [&](Form form, auto termOf) {
      return program.clone(builder, node, llvm::map_to_vector(graph.operands(node), termOf), form);
    };
    const Location location = program.location(node);
    if (raw[node].isWanted && isRebuilt(node))
      raw[node].value =
          sumOf(Form::Coefficients, [&](NodeId n) { return termOfRaw(node, n).value; });

    if (clean[node].isWanted) {
      const Value noisy = raw[node].value;
      if (sumsCleanTerms(node))
        clean[node].value = sumOf(Form::Coefficients, [&](NodeId n) { return clean[n].value; });
      else if (typeOf(noisy).getDegree() == 0)
        clean[node].value = noisy;
      else
        clean[node].value = ModSwitchOp::create(builder, location, noisy.getType(), noisy);
    }

    if (transformed[node].isWanted) {
      const Value input = clean[node].value;
      if (sumsTransformedTerms(node))
        transformed[node].value = sumOf(Form::Ntt, [&](NodeId n) { return transformed[n].value; });
      else
        transformed[node].value =
            ToNttOp::create(builder, location, typeOf(input).withForm(Form::Ntt), input);
    }
  }

  const Program &program;
  const Dataflow &graph;
  bool eager;
  std::vector<uint32_t> stage;
  std::vector<bool> isRunning;
  std::vector<bool> transformsItself;
  std::vector<Version> raw;
  std::vector<Version> clean;
  std::vector<Version> transformed;
};

struct PlaceSwitchesPass : impl::FHEPlaceSwitchesBase<PlaceSwitchesPass> {
  using Base::Base;

  void runOnOperation() override {
    const FailureOr<Program> program = Program::read(getOperation(), Decided::Degrees);
    if (failed(program))
      return signalPassFailure();
    SwitchPlacer(*program, eager, shareTransforms).run();
  }
};

} // namespace
} // namespace ringsmith
