#include "runtime/common/netlist/Stages.h"

#include <algorithm>

namespace ringsmith {

std::vector<NodeStage> findStages(const Formula &formula) {
  using enum Formula::Kind;
  std::vector<NodeStage> stages;
  stages.reserve(formula.nodes.size());
  for (const Formula::Node &node : formula.nodes) {
    NodeStage stage{0, node.kind == Input || node.kind == IsRow, node.kind == RowCount};
    for (const Formula::NodeId operand : node.operands)
      stage = {std::max(stage.passes, stages[operand].passes),
               stage.isPerRow || stages[operand].isPerRow,
               stage.needsTotal || stages[operand].needsTotal};
    stages.push_back(node.isTotal() ? NodeStage{stage.passes + 1, false, true} : stage);
  }
  return stages;
}

bool hasRowResults(const Formula &formula) {
  const std::vector<NodeStage> stages = findStages(formula);
  return std::ranges::any_of(formula.outputs,
                             [&](Formula::NodeId id) { return stages[id].isPerRow; });
}

} // namespace ringsmith
