#include "passes/Model/logic/Graph.h"

#include <stdexcept>

namespace ringsmith::logic {

Graph::Graph(const Netlist &netlist) : Graph(netlist.inputs) {
  std::vector<Literal> images;
  for (Node node = 0; node <= inputs; ++node)
    images.push_back(2 * node);
  const auto image = [&](Literal literal) { return images[literal / 2] ^ (literal & 1); };
  for (const Netlist::Gate &gate : netlist.gates) {
    images.push_back(add(gate.kind == Netlist::Kind::And, image(gate.lhs), image(gate.rhs)));
    ++origin;
  }
  for (const Literal output : netlist.outputs)
    outputs.push_back(image(output));
  origin = 0;
}

Literal Graph::share(bool isAnd, Literal low, Literal high) {
  const auto [entry, isNew] =
      known.try_emplace(isAnd ? std::pair(low, high) : std::pair(high, low), size());
  if (isNew)
    gates.push_back(
        {low, high, std::max(depthOf(low), depthOf(high)) + (isAnd ? 1 : 0), origin, isAnd});
  return 2 * entry->second;
}

Literal Graph::addAnd(Literal lhs, Literal rhs) {
  const auto [low, high] = std::minmax(lhs, rhs);
  if (low == 0 || low == (high ^ 1))
    return 0;
  return low == 1 || low == high ? high : share(true, low, high);
}

Literal Graph::addXor(Literal lhs, Literal rhs) {
  const Literal negated = (lhs ^ rhs) & 1;
  const Literal low = std::min(lhs, rhs) & ~1U;
  const Literal high = std::max(lhs, rhs) & ~1U;
  if (low == 0 || low == high)
    return low ^ high ^ negated;
  return share(false, low, high) ^ negated;
}

uint32_t Graph::depth() const {
  uint32_t deepest = 0;
  for (const Literal output : outputs)
    deepest = std::max(deepest, depthOf(output));
  return deepest;
}

std::vector<uint32_t> Graph::fanouts() const {
  std::vector<uint32_t> counts(size());
  for (Node node = firstGate(); node < size(); ++node)
    for (const Node operand : operands(node))
      ++counts[operand];
  for (const Literal output : outputs)
    ++counts[output / 2];
  return counts;
}

std::vector<uint32_t> Graph::heights() const {
  std::vector<uint32_t> height(size());
  for (Node node = size(); node-- > firstGate();)
    for (const Node operand : operands(node))
      height[operand] = std::max(height[operand], height[node] + (gates[node].isAnd ? 1 : 0));
  return height;
}

Graph Graph::swept() const {
  std::vector<bool> isLive(size());
  for (const Literal output : outputs)
    isLive[output / 2] = true;
  for (Node node = size(); node-- > firstGate();)
    if (isLive[node])
      for (const Node operand : operands(node))
        isLive[operand] = true;
  Rebuild live(*this);
  for (Node node = firstGate(); node < size(); ++node)
    if (isLive[node])
      live.copy(node);
  for (const Literal output : outputs)
    live.graph.outputs.push_back(live(output));
  return std::move(live.graph);
}

Netlist Graph::toNetlist() const {
  Netlist netlist{.inputs = inputs, .gates = {}, .outputs = outputs};
  for (const Gate &gate : std::span(gates).subspan(firstGate()))
    netlist.addGate(gate.isAnd ? Netlist::Kind::And : Netlist::Kind::Xor, gate.lhs, gate.rhs);
  return netlist;
}

Rebuild::Rebuild(const Graph &old) : old(old), graph(old.inputs), images(old.size()) {
  for (Node node = 0; node < old.firstGate(); ++node)
    images[node] = 2 * node;
}

Literal Rebuild::copy(Node node) {
  visit(node);
  return images[node] = graph.add(old[node].isAnd, (*this)(old[node].lhs), (*this)(old[node].rhs));
}

Graph Rebuild::finish() {
  for (const Literal output : old.outputs)
    graph.outputs.push_back((*this)(output));
  return graph.swept();
}

void requireSound(bool holds, const char *rewrite) {
  if (!holds)
    throw std::logic_error(std::string(rewrite) + " does not match its truth table");
}

} // namespace ringsmith::logic
