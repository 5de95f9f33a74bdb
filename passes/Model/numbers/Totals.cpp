#include "passes/Model/numbers/Totals.h"

namespace ringsmith::numbers {

void checkTotals(const TracedFormula &formula) {
  const std::vector<uint32_t> uses = formula.countUses();
  std::vector<bool> isPerRow(formula.nodes.size());
  std::vector<bool> isTotal(formula.nodes.size());
  for (NodeId id = 0; id < formula.nodes.size(); ++id) {
    if (uses[id] == 0)
      continue;
    const Node &node = formula.nodes[id];
    bool perRow = node.kind == Kind::Input || node.kind == Kind::IsRow;
    bool total = false;
    for (const NodeId operand : node.operands) {
      perRow = perRow || isPerRow[operand];
      total = total || isTotal[operand];
    }
    const bool sums = node.isTotal() || node.kind == Kind::RowCount;
    if ((sums || node.kind == Kind::RowShift) && formula.maxRows == 0)
      formula.fail(id, "a circuit that sums over its rows must declare the most that it takes, as "
                       "in 'circuit name(...) over 1000 rows -> (...)'");
    if (sums && total)
      formula.fail(id, "this already depends on a total over the rows, and cannot be summed again");
    if (perRow && total)
      formula.fail(id, "this combines a value of one row with a total over the rows, which is "
                       "known only after the last row");
    isPerRow[id] = perRow && !sums;
    isTotal[id] = total || sums;
  }
  for (const NodeId output : formula.outputs)
    if (formula.maxRows != 0 && isPerRow[output])
      formula.fail(output,
                   "this output differs from row to row, but a circuit 'over' its rows gives "
                   "one row; use 'sum(x over rows)' or 'mean(x over rows)'");
}

} // namespace ringsmith::numbers
