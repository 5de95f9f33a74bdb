// Small circuits for the function of a cut, given when its leaves arrive.
#pragma once

#include "passes/Model/logic/Graph.h"
#include "passes/Model/logic/Table.h"

#include <deque>

namespace ringsmith::logic {

/// Rough costs on one limb, which guide local choices. A sum of products is closed, that is
/// relinearized, switched and transformed, only where it becomes a factor or an output.
inline constexpr float kProductCost = 1;
inline constexpr float kClosingCost = 8;
inline constexpr float kSumCost = 0.15F;

struct Recipe {
  Netlist gates;                            ///< A netlist of kMaxLeaves inputs and one output.
  std::array<uint8_t, kMaxLeaves> delays{}; ///< The most ANDs from each leaf to the output.
  uint8_t closedLeaves = 0;                 ///< A bit for each leaf that must be closed.
  float cost = 0;
  float closingCost = 0;

  Literal build(Graph &graph, std::span<const Literal> leaves) const;
};

/// Finds recipes and remembers them. Each is checked against its truth table.
class Recipes {
public:
  /// The first has the least depth; any others are cheaper. They live as long as this object.
  std::span<const Recipe> operator()(Table table, const Arrivals &arrivals);
  /// The subfunctions examined so far.
  [[nodiscard]] uint64_t work() const { return steps; }

private:
  llvm::DenseMap<std::pair<Table, uint32_t>, const std::vector<Recipe> *> known;
  std::deque<std::vector<Recipe>> store;
  uint64_t steps = 0;
};

} // namespace ringsmith::logic
