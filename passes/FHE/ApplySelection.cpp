#include "passes/FHE/ApplySelection.h"

using namespace mlir;

namespace ringsmith::fhe {
namespace {

class Lowerer {
public:
  explicit Lowerer(bool mayDrop) : mayDrop(mayDrop) {}

  Value withLimbs(Value value, int limbs, Operation *user) {
    const CiphertextType type = typeOf(value).withLimbs(limbs);
    if (type == value.getType())
      return value;
    if (const Value known = lowered.lookup({value, limbs}))
      return known;
    OpBuilder builder(user);
    const Location location = user->getLoc();
    Value result;
    if (mayDrop || type.getDegree() == 0)
      result = DropOp::create(builder, location, type, value);
    else if (auto transform = value.getDefiningOp<ToNttOp>())
      result =
          ToNttOp::create(builder, location, type, withLimbs(transform.getInput(), limbs, user));
    else
      result = ModSwitchOp::create(builder, location, type, value);
    return lowered[{value, limbs}] = result;
  }

private:
  bool mayDrop;
  DenseMap<std::pair<Value, int>, Value> lowered;
};

} // namespace

void applySelection(const Program &program, std::span<const uint32_t> levels,
                    const Selection &selection) {
  const Dataflow &graph = program.graph;
  Lowerer lowerer(dropsLimbs(selection.parameters.scheme));
  auto limbsAt = [&](uint32_t level) { return static_cast<int>(selection.limbsAtLevel[level]); };
  std::vector<Value> values = program.values;
  for (NodeId node = 0; node < graph.size(); ++node) {
    const int limbs = limbsAt(levels[node]);
    const bool isSwitch = graph.kind(node) == Dataflow::Kind::ModSwitch;
    const int operandLimbs = limbsAt(
        graph.kind(node) == Dataflow::Kind::Bootstrap ? 0 : levels[node] + (isSwitch ? 1 : 0));
    values[node].setType(program.type(node).withLimbs(limbs));
    Operation *op = values[node].getDefiningOp();
    for (const auto [index, operand] : llvm::enumerate(graph.operands(node)))
      op->setOperand(index, lowerer.withLimbs(values[operand], operandLimbs, op));
    if (isSwitch && limbs == operandLimbs)
      values[node] = op->getOperand(0);
    if (auto relinearize = dyn_cast_if_present<RelinearizeOp>(op)) {
      relinearize.setKey(selection.keyUses.at(limbs).key);
      relinearize.setSpecial(selection.keyUses.at(limbs).special);
    }
  }
  Operation *terminator = func::FuncOp(program.main).front().getTerminator();
  program.finish(llvm::map_to_vector(graph.outputs, [&](NodeId node) {
    return lowerer.withLimbs(values[node], limbsAt(0), terminator);
  }));
}

std::string describeDepth(size_t depth, uint32_t spareDepth) {
  return std::to_string(depth) +
         (spareDepth == 0 ? "" : ", with --spare-depth " + std::to_string(spareDepth) + ",");
}

void explainMisfit(const Program &program, const Reuse &reuse, const std::string &reason) {
  const std::vector<NodeId> path = deepestPath(program.graph);
  InFlightDiagnostic error =
      emitError(path.empty() ? program.main->getLoc() : program.location(path.back()));
  error << "a circuit of depth " << describeDepth(path.size(), reuse.spareDepth)
        << " does not fit the parameters of --parameters-from: ";
  if (!reason.empty()) {
    error << reason;
    return;
  }
  const uint32_t limbs = reuse.given->ciphertextLimbs();
  error << "it needs more than their " << limbs << " limbs";
  if (!reuse.inputLimbs.empty() && std::ranges::min(reuse.inputLimbs) < limbs)
    error << ", or than its inputs have in that file (as few as "
          << std::ranges::min(reuse.inputLimbs) << ")";
  error << "; try --minimize depth, or give the first circuit a larger --spare-depth";
}

} // namespace ringsmith::fhe
