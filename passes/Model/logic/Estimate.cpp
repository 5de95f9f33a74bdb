#include "passes/Model/logic/Estimate.h"

#include "passes/Model/levelled/MinCut.h"
#include "passes/Model/levelled/RingModel.h"

namespace ringsmith::logic {

double estimateCost(const Graph &graph) {
  // As in a schedule, products run as late as they can, and a sum at its latest term's stage.
  const uint32_t depth = graph.depth();
  const std::vector<uint32_t> heights = graph.heights();
  std::vector<uint32_t> stages(graph.size());
  std::vector<bool> isFactor(graph.size());
  VertexCut cut(graph.size());
  for (Node node = graph.firstGate(); node < graph.size(); ++node) {
    const auto [lhs, rhs] = graph.operands(node);
    stages[node] = graph[node].isAnd ? depth - heights[node] : std::max(stages[lhs], stages[rhs]);
    if (graph[node].isAnd) {
      cut.addSource(node);
      isFactor[lhs] = isFactor[rhs] = true;
    }
    for (const Node operand : {lhs, rhs})
      if (stages[operand] != 0)
        stages[operand] == stages[node] ? cut.addEdge(operand, node) : cut.addSink(operand);
  }
  for (const Literal output : graph.outputs)
    cut.addSink(output / 2);
  const std::vector<bool> isRelinearized = std::move(cut).solve(VertexCut::Nearest::Sources);

  constexpr uint32_t kMostSpecialLimbs = 20;
  constexpr double kSumShare = 0.1;
  const RingModel &scheme = bgvBitModel();
  double cost = 0;
  for (Node node = 1; node < graph.size(); ++node) {
    const uint32_t limbs = heights[node] + 2;
    const double passes = (graph.isXor(node) ? kSumShare : 1) + (isFactor[node] ? 1 : 0) +
                          (isRelinearized[node] ? 2 : 0);
    cost += passes * limbs * 2 * scheme.costs().transform;
    // Past any real modulus, the cost of a key switch is carried on in a straight line.
    const uint32_t chain = std::min(limbs, 4 * kMostSpecialLimbs);
    const uint32_t special = std::min(chain, kMostSpecialLimbs);
    if (isRelinearized[node])
      cost += scheme.keySwitchCost({chain, special}, special) * limbs / chain;
  }
  return cost;
}

} // namespace ringsmith::logic
