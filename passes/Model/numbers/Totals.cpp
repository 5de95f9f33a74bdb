#include "passes/Model/numbers/Totals.h"

#include "runtime/common/netlist/Stages.h"

#include <algorithm>

namespace ringsmith::numbers {

static bool isInLaterPass(const Node &node, NodeStage own, std::span<const NodeStage> stages) {
  return node.isTotal() ? stages[node.operands[0]].needsTotal : own.isPerRow && own.needsTotal;
}

void checkTotals(const TracedFormula &formula) {
  const std::vector<uint32_t> uses = formula.countUses();
  const std::vector<NodeStage> stages = findStages(formula);
  std::vector<bool> followsExtreme(formula.nodes.size());
  for (NodeId id = 0; id < formula.nodes.size(); ++id) {
    if (uses[id] == 0)
      continue;
    const Node &node = formula.nodes[id];
    if ((node.isTotal() || node.kind == Kind::RowCount || node.kind == Kind::RowShift) &&
        formula.maxRows == 0)
      formula.fail(id, "a circuit that sums over its rows must declare the most that it takes, as "
                       "in 'circuit name(...) over 1000 rows -> (...)'");
    followsExtreme[id] = node.kind == Kind::RowMax || node.kind == Kind::RowArgMax ||
                         std::ranges::any_of(node.operands, [&](NodeId each) -> bool {
                           return followsExtreme[each];
                         });
    if (followsExtreme[id] && isInLaterPass(node, stages[id], stages))
      formula.fail(
          id,
          "this takes a second pass over the rows, which only 'sum' and 'mean' can have a part in");
  }
  if (formula.maxRows == 0 || std::ranges::any_of(formula.outputs, [&](NodeId id) {
        return stages[id].isPerRow && stages[id].needsTotal;
      }))
    return;
  for (const NodeId output : formula.outputs)
    if (stages[output].isPerRow)
      formula.fail(output,
                   "this output differs from row to row, but a circuit 'over' its rows gives "
                   "one row; use 'sum(x over rows)' or 'mean(x over rows)'");
}

std::optional<NodeId> findSecondPass(const TracedFormula &formula) {
  const std::vector<NodeStage> stages = findStages(formula);
  for (NodeId id = 0; id < formula.nodes.size(); ++id)
    if (isInLaterPass(formula.nodes[id], stages[id], stages))
      return id;
  return std::nullopt;
}

} // namespace ringsmith::numbers
