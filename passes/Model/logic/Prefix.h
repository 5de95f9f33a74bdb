// The values of the recurrence x' = generate ^ (propagate & x), by Sklansky's parallel prefix.
#pragma once

#include "passes/Model/logic/Graph.h"

namespace ringsmith::logic {

class Prefix {
public:
  /// Takes one step and returns the new x, which starts at 0.
  Literal step(Graph &graph, Literal generate, Literal propagate) {
    Block block{generate, propagate, 1};
    if (propagate == 0)
      blocks.clear();
    // Blocks have falling powers of two as lengths. Each step is joined to all of them, last first.
    size_t next = blocks.size();
    for (; next > 0 && blocks[next - 1].length == block.length; --next)
      block = join(graph, blocks[next - 1], block);
    blocks.resize(next);
    blocks.push_back(block);
    while (next-- > 0)
      block = join(graph, blocks[next], block);
    return block.generate;
  }

private:
  struct Block {
    Literal generate;
    Literal propagate;
    size_t length;
  };

  static Block join(Graph &graph, const Block &low, const Block &high) {
    const Literal generate =
        graph.addXor(high.generate, graph.addAnd(high.propagate, low.generate));
    return {generate, graph.addAnd(high.propagate, low.propagate), low.length + high.length};
  }

  std::vector<Block> blocks;
};

} // namespace ringsmith::logic
