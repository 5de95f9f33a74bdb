#include "passes/Model/levelled/MinCut.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <random>

namespace ringsmith {
namespace {

using Nearest = VertexCut::Nearest;
using Set = uint32_t; ///< Bit v stands for vertex v.

/// Edges lead from lower vertices to higher ones.
struct SmallGraph {
  explicit SmallGraph(std::mt19937 &random) : predecessors(1 + random() % 11) {
    for (uint32_t vertex = 0; vertex < size(); ++vertex)
      predecessors[vertex] = sparseSet(random) & ((1U << vertex) - 1);
    sources = (sparseSet(random) | 3) & all();
    sinks = (sparseSet(random) | ~(all() >> 2)) & all();
  }

  static Set sparseSet(std::mt19937 &random) {
    const Set half = random();
    return half & random();
  }
  [[nodiscard]] uint32_t size() const { return predecessors.size(); }
  [[nodiscard]] Set all() const { return (1U << size()) - 1; }

  [[nodiscard]] Set reachedDespite(Set cut) const {
    Set reached = 0;
    for (uint32_t vertex = 0; vertex < size(); ++vertex)
      if ((sources >> vertex & 1) != 0 || (predecessors[vertex] & reached) != 0)
        reached |= 1U << vertex & ~cut;
    return reached;
  }

  [[nodiscard]] std::vector<Set> minimumCutsByBruteForce() const {
    std::vector<Set> cuts;
    for (int vertices = 0; cuts.empty(); ++vertices)
      for (Set cut = 0; cut <= all(); ++cut)
        if (std::popcount(cut) == vertices && (reachedDespite(cut) & sinks) == 0)
          cuts.push_back(cut);
    return cuts;
  }

  [[nodiscard]] Set solve(Nearest side) const {
    VertexCut problem(size());
    for (uint32_t vertex = 0; vertex < size(); ++vertex) {
      if ((sources >> vertex & 1) != 0)
        problem.addSource(vertex);
      if ((sinks >> vertex & 1) != 0)
        problem.addSink(vertex);
      for (uint32_t from = 0; from < vertex; ++from)
        if ((predecessors[vertex] >> from & 1) != 0)
          problem.addEdge(from, vertex);
    }
    const std::vector<bool> isCut = std::move(problem).solve(side);
    Set cut = 0;
    for (uint32_t vertex = 0; vertex < size(); ++vertex)
      cut |= Set{isCut[vertex]} << vertex;
    return cut;
  }

  std::vector<Set> predecessors;
  Set sources = 0;
  Set sinks = 0;
};

VertexCut chain(uint32_t vertices) {
  VertexCut problem(vertices);
  for (uint32_t vertex = 1; vertex < vertices; ++vertex)
    problem.addEdge(vertex - 1, vertex);
  problem.addSource(0);
  problem.addSink(vertices - 1);
  return problem;
}

TEST(MinCut, FindsTheNearestOfTheCutsThatBruteForceFinds) {
  for (uint32_t seed = 0; seed < 3000; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const SmallGraph graph(random);
    const std::vector<Set> cuts = graph.minimumCutsByBruteForce();
    const Set early = graph.solve(Nearest::Sources);
    const Set late = graph.solve(Nearest::Sinks);
    ASSERT_TRUE(std::ranges::binary_search(cuts, early));
    ASSERT_TRUE(std::ranges::binary_search(cuts, late));
    for (const Set other : cuts) {
      ASSERT_EQ(graph.reachedDespite(early) & ~graph.reachedDespite(other), 0U);
      ASSERT_EQ(graph.reachedDespite(other) & ~graph.reachedDespite(late), 0U);
    }
  }
}

TEST(MinCut, PreferencesChooseAmongEqualCuts) {
  VertexCut after = chain(4);
  after.preferCutAfter(2, 1);
  EXPECT_EQ(std::move(after).solve(Nearest::Sources), std::vector({false, false, true, false}));

  VertexCut before = chain(4);
  before.preferCutBefore(2, 1);
  EXPECT_EQ(std::move(before).solve(Nearest::Sinks), std::vector({false, true, false, false}));

  VertexCut both = chain(4);
  both.preferCutAfter(3, 2);
  both.preferCutBefore(1, 1);
  EXPECT_EQ(std::move(both).solve(Nearest::Sources), std::vector({false, false, false, true}));
}

TEST(MinCut, FollowsAPathTooLongForRecursion) {
  const std::vector<bool> cut = chain(1'000'000).solve(Nearest::Sinks);
  EXPECT_TRUE(cut.back());
  EXPECT_EQ(std::count(cut.begin(), cut.end(), true), 1);
}

} // namespace
} // namespace ringsmith
