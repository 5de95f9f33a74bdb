#include "frontend/verilog/Tables.h"

#include "frontend/verilog/Cut.h"

#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace ringsmith::verilog {
namespace {

using Literal = Draft::Literal;
using Kind = Draft::Kind;

/// A tree of multiplexers with constant leaves.
struct Tree {
  const Cut *index = nullptr;
  uint64_t leaves = 0;
  bool isTable = false;
};

class TableFinder {
public:
  TableFinder(Draft &draft, const Multiplexers &multiplexers, uint32_t namedNodes)
      : draft(draft), multiplexers(multiplexers), namedNodes(namedNodes), order(draft.order()) {}

  void run() {
    for (const uint32_t node : order)
      if (const auto found = multiplexers.find(node); found != multiplexers.end())
        if (const std::optional<Tree> tree = measure(found->second))
          trees[node] = *tree;
    const std::map<Cut, SmallVector<uint32_t>> roots = findRoots();
    for (const auto &[index, columns] : roots)
      draft.tables.push_back(tabulate(index, columns));
    for (const auto [table, columns] : llvm::enumerate(llvm::make_second_range(roots)))
      for (const auto [column, node] : llvm::enumerate(columns))
        draft.nodes[node] = {Kind::Lookup, static_cast<Literal>(table),
                             static_cast<Literal>(column), draft.nodes[node].token};
  }

private:
  /// Looks through copies and negations, until `isWanted`.
  uint32_t sourceOf(uint32_t node, function_ref<bool(uint32_t)> isWanted) const {
    while (draft.nodes[node].kind == Kind::Copy && !isWanted(node))
      node = draft.nodes[node].lhs / 2;
    return node;
  }

  const Cut *cutAbove(Cut nodes) {
    llvm::sort(nodes);
    nodes.erase(llvm::unique(nodes), nodes.end());
    const auto [known, isNew] = cuts.try_emplace(nodes);
    std::optional<Cut> &cut = known->second;
    if (isNew)
      cut = findSmallestCut(draft, nodes, kMaxIndexBits);
    return cut ? &*cut : nullptr;
  }

  std::optional<Tree> measure(const Multiplexer &multiplexer) {
    Tree tree;
    Cut deciding;
    SmallVector<Tree> branches;
    for (const Literal arm : multiplexer.arms) {
      const uint32_t source =
          sourceOf(arm / 2, [&](uint32_t node) { return multiplexers.contains(node); });
      if (draft.nodes[source].kind == Kind::Zero) {
        ++tree.leaves;
        continue;
      }
      if (!trees.contains(source))
        return std::nullopt;
      const Tree &branch = branches.emplace_back(trees.at(source));
      tree.leaves = llvm::SaturatingAdd(tree.leaves, branch.leaves);
      llvm::append_range(deciding, *branch.index);
    }
    for (const Literal condition : multiplexer.conditions)
      deciding.push_back(condition / 2);
    tree.index = cutAbove(std::move(deciding));
    if (tree.index == nullptr)
      return std::nullopt;
    const size_t bits = tree.index->size();
    // A full table behind an enable is cheaper as it stands than as one table of twice the size.
    const bool isGuard = multiplexer.arms.size() == 2 && branches.size() == 1 &&
                         branches[0].isTable && branches[0].index->size() < bits &&
                         branches[0].leaves >> branches[0].index->size() != 0;
    // A table takes about 2^(bits / 2) ANDs, and a few comparisons take fewer.
    tree.isTable = !isGuard && bits > 1 && tree.leaves > 2 && tree.leaves >= (1U << bits / 2) / 2;
    return tree;
  }

  /// The outermost tables that the outputs need, by their index.
  std::map<Cut, SmallVector<uint32_t>> findRoots() const {
    std::map<Cut, SmallVector<uint32_t>> roots;
    std::vector<bool> isLive(draft.nodes.size());
    for (const Draft::Pin &output : draft.outputs)
      isLive[output.wire / 2] = true;
    for (const uint32_t node : llvm::reverse(order)) {
      if (!isLive[node])
        continue;
      if (const Tree tree = trees.lookup(node); tree.isTable) {
        Cut index;
        for (const uint32_t bit : *tree.index)
          isLive[index.emplace_back(sourceOf(bit, [&](uint32_t at) { return at < namedNodes; }))] =
              true;
        llvm::sort(index);
        roots[index].push_back(node);
      } else {
        for (const Literal operand : draft.operandsOf(node))
          isLive[operand / 2] = true;
      }
    }
    for (auto &[index, columns] : roots)
      llvm::sort(columns);
    return roots;
  }

  /// Evaluates the gates between the index and the columns, on all its values at once.
  Draft::Table tabulate(const Cut &index, ArrayRef<uint32_t> columns) const {
    const unsigned size = 1U << index.size();
    Draft::Table table{{}, std::vector(size, APInt(columns.size(), 0))};
    DenseMap<uint32_t, APInt> values{{0, APInt(size, 0)}};
    for (const auto [bit, node] : llvm::enumerate(index)) {
      table.index.push_back(2 * node);
      values[node] = APInt::getSplat(size, APInt::getHighBitsSet(2U << bit, 1U << bit));
    }
    const auto valueOf = [&](Literal literal) {
      return literal % 2 == 0 ? values.at(literal / 2) : ~values.at(literal / 2);
    };
    for (SmallVector<uint32_t> pending(columns); !pending.empty();) {
      const uint32_t node = pending.back();
      const size_t depth = pending.size();
      if (values.contains(node)) {
        pending.pop_back();
        continue;
      }
      for (const Literal operand : draft.operandsOf(node))
        if (!values.contains(operand / 2))
          pending.push_back(operand / 2);
      if (pending.size() != depth)
        continue;
      const Draft::Node &gate = draft.nodes[node];
      APInt value = valueOf(gate.lhs);
      if (gate.kind != Kind::Copy)
        value = gate.kind == Kind::And ? value & valueOf(gate.rhs) : value ^ valueOf(gate.rhs);
      values[node] = std::move(value);
    }
    for (const auto [column, node] : llvm::enumerate(columns))
      for (unsigned entry = 0; entry < size; ++entry)
        table.entries[entry].setBitVal(column, values.at(node)[entry]);
    return table;
  }

  Draft &draft;
  const Multiplexers &multiplexers;
  uint32_t namedNodes;
  std::vector<uint32_t> order;
  DenseMap<uint32_t, Tree> trees;
  std::map<Cut, std::optional<Cut>> cuts;
};

} // namespace

void findTables(Draft &draft, const Multiplexers &multiplexers, uint32_t namedNodes) {
  TableFinder(draft, multiplexers, namedNodes).run();
}

} // namespace ringsmith::verilog
