#pragma once

#include <cstdint>
#include <vector>

namespace ringsmith {

/// Finds the cheapest set of vertices that meets every path from a source to a sink.
class VertexCut {
public:
  enum class Nearest { Sources, Sinks };

  /// What a vertex in the cut costs unless that is set, on the scale of the preferences below.
  static constexpr int32_t kVertexCost = 1024;

  explicit VertexCut(uint32_t vertices);

  void setCost(uint32_t vertex, int32_t cost) { arcs[size_t{2} * vertex].room = cost; }
  void addEdge(uint32_t from, uint32_t to);
  void addSource(uint32_t vertex);
  void addSink(uint32_t vertex);
  /// Charges `cost` unless the cut passes through `vertex` or after it.
  void preferCutAfter(uint32_t vertex, int32_t cost);
  /// Charges `cost` unless the cut passes before `vertex`.
  void preferCutBefore(uint32_t vertex, int32_t cost);

  /// Whether each vertex is in the cut. Of equally cheap cuts, it is the nearest to one side.
  [[nodiscard]] std::vector<bool> solve(Nearest side) &&;

private:
  /// Arcs come in pairs: arc a ^ 1 is the reverse of arc a.
  struct Arc {
    uint32_t to;
    uint32_t next;
    int32_t room;
  };

  void addArc(uint32_t from, uint32_t to, int32_t capacity);
  [[nodiscard]] std::vector<uint32_t> distancesFrom(uint32_t start, bool backwards) const;
  void pushBlockingFlow(const std::vector<uint32_t> &distance);

  uint32_t vertices;
  uint32_t source;
  uint32_t sink;
  std::vector<uint32_t> firstArc;
  std::vector<Arc> arcs;
};

} // namespace ringsmith
