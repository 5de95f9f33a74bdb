// Dinic's maximum flow, with each vertex split in two by an arc that carries its cost. Nothing
// recurses, since a path can be as long as the circuit.
#include "passes/Model/levelled/MinCut.h"

#include <algorithm>

namespace ringsmith {
namespace {

constexpr uint32_t kNoVertex = UINT32_MAX;
constexpr int32_t kUnlimited = INT32_MAX / 2;

uint32_t entryOf(uint32_t vertex) { return 2 * vertex; }
uint32_t exitOf(uint32_t vertex) { return 2 * vertex + 1; }

} // namespace

VertexCut::VertexCut(uint32_t vertices)
    : vertices(vertices), source(2 * vertices), sink(source + 1), firstArc(sink + 1, kNoVertex) {
  for (uint32_t vertex = 0; vertex < vertices; ++vertex)
    addArc(entryOf(vertex), exitOf(vertex), kVertexCost);
}

void VertexCut::addArc(uint32_t from, uint32_t to, int32_t capacity) {
  arcs.push_back({to, firstArc[from], capacity});
  firstArc[from] = arcs.size() - 1;
  arcs.push_back({from, firstArc[to], 0});
  firstArc[to] = arcs.size() - 1;
}

void VertexCut::addEdge(uint32_t from, uint32_t to) {
  addArc(exitOf(from), entryOf(to), kUnlimited);
}
void VertexCut::addSource(uint32_t vertex) { addArc(source, entryOf(vertex), kUnlimited); }
void VertexCut::addSink(uint32_t vertex) { addArc(exitOf(vertex), sink, kUnlimited); }
void VertexCut::preferCutAfter(uint32_t vertex, int32_t cost) {
  addArc(source, entryOf(vertex), cost);
}
void VertexCut::preferCutBefore(uint32_t vertex, int32_t cost) {
  addArc(entryOf(vertex), sink, cost);
}

std::vector<uint32_t> VertexCut::distancesFrom(uint32_t start, bool backwards) const {
  std::vector<uint32_t> distance(firstArc.size(), kNoVertex);
  std::vector<uint32_t> queue{start};
  distance[start] = 0;
  for (size_t head = 0; head < queue.size(); ++head)
    for (uint32_t a = firstArc[queue[head]]; a != kNoVertex; a = arcs[a].next)
      if (arcs[backwards ? a ^ 1 : a].room > 0 && distance[arcs[a].to] == kNoVertex) {
        distance[arcs[a].to] = distance[queue[head]] + 1;
        if (arcs[a].to != sink)
          queue.push_back(arcs[a].to);
      }
  return distance;
}

/// Fills every path whose arcs each lead one step further from the source. The sink may be reached
/// at any distance, so that parts of the graph that differ in size advance in the same phase.
void VertexCut::pushBlockingFlow(const std::vector<uint32_t> &distance) {
  std::vector<uint32_t> untried = firstArc;
  std::vector<uint32_t> path;
  for (;;) {
    const uint32_t at = path.empty() ? source : arcs[path.back()].to;
    if (at == sink) {
      const auto narrowest =
          std::ranges::min_element(path, {}, [&](uint32_t a) { return arcs[a].room; });
      const int32_t flow = arcs[*narrowest].room;
      for (const uint32_t a : path) {
        arcs[a].room -= flow;
        arcs[a ^ 1].room += flow;
      }
      path.erase(narrowest, path.end());
      continue;
    }
    uint32_t &a = untried[at];
    auto leadsOn = [&](const Arc &arc) {
      return arc.room > 0 && (arc.to == sink || (distance[arc.to] == distance[at] + 1 &&
                                                 untried[arc.to] != kNoVertex));
    };
    while (a != kNoVertex && !leadsOn(arcs[a]))
      a = arcs[a].next;
    if (a != kNoVertex)
      path.push_back(a);
    else if (path.empty())
      return;
    else
      path.pop_back();
  }
}

std::vector<bool> VertexCut::solve(Nearest side) && {
  std::vector<uint32_t> distance;
  while ((distance = distancesFrom(source, false))[sink] != kNoVertex)
    pushBlockingFlow(distance);
  if (side == Nearest::Sinks)
    distance = distancesFrom(sink, true);
  auto isBeforeCut = [&](uint32_t node) {
    return (distance[node] != kNoVertex) == (side == Nearest::Sources);
  };
  std::vector<bool> cut(vertices);
  for (uint32_t vertex = 0; vertex < vertices; ++vertex)
    cut[vertex] = isBeforeCut(entryOf(vertex)) && !isBeforeCut(exitOf(vertex));
  return cut;
}

} // namespace ringsmith
