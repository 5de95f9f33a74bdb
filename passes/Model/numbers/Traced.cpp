#include "passes/Model/numbers/Traced.h"

#include <algorithm>

namespace ringsmith::numbers {

constexpr size_t kMaxIntegerBits = 4096;
/// Reals are simulated in doubles.
constexpr size_t kMaxRealBits = 1000;

NodeId TracedFormula::add(Node node, Origin origin) {
  nodes.push_back(std::move(node));
  origins.push_back(origin);
  return nodes.size() - 1;
}

TracedFormula TracedFormula::inputsOnly() const {
  TracedFormula start;
  start.inputs = inputs;
  start.maxRows = maxRows;
  start.nodes.reserve(nodes.size()); // A vector that grows copies its nodes, as a move may throw.
  for (NodeId input = 0; input < inputs; ++input)
    start.add(nodes[input], origins[input]);
  return start;
}

std::vector<uint32_t> TracedFormula::countUses() const {
  std::vector<uint32_t> uses(nodes.size());
  for (const NodeId output : outputs)
    ++uses[output];
  for (size_t id = nodes.size(); id-- > 0;)
    if (uses[id] != 0)
      for (const NodeId operand : nodes[id].operands)
        ++uses[operand];
  return uses;
}

std::vector<bool> TracedFormula::spreadFrom(std::vector<bool> markedInputs) const {
  std::vector<bool> marks = std::move(markedInputs);
  for (NodeId id = inputs; id < nodes.size(); ++id)
    marks.push_back(std::ranges::any_of(nodes[id].operands,
                                        [&](NodeId operand) -> bool { return marks[operand]; }));
  return marks;
}

TracedFormula TracedFormula::rebuild(const Rebuilder &addNode) const {
  const std::vector<uint32_t> uses = countUses();
  TracedFormula built = inputsOnly();
  std::vector<NodeId> renamed(nodes.size());
  for (NodeId id = 0; id < nodes.size(); ++id) {
    renamed[id] = id;
    if (id < inputs || uses[id] == 0)
      continue;
    Node node = nodes[id];
    for (NodeId &operand : node.operands)
      operand = renamed[operand];
    renamed[id] = addNode(built, id, std::move(node));
  }
  for (const NodeId output : outputs)
    built.outputs.push_back(renamed[output]);
  return built;
}

TracedFormula TracedFormula::withoutDeadNodes() const {
  return rebuild([&](TracedFormula &built, NodeId id, Node node) {
    return built.add(std::move(node), origins[id]);
  });
}

void TracedFormula::fail(NodeId at, std::string message) const {
  throw FormulaError{origins[at], std::move(message)};
}

Node makeNode(Kind kind, const NumberType &type, std::vector<NodeId> operands) {
  Node node;
  node.kind = kind;
  node.type = type;
  node.operands = std::move(operands);
  return node;
}

Node makeFunction(Formula::Function function, NodeId operand, std::vector<Number> parameters) {
  Node node = makeNode(Kind::Function, realType(), {operand});
  node.function = function;
  node.coefficients = std::move(parameters);
  return node;
}

Node makeSum(const NumberType &type, std::vector<NodeId> operands, std::vector<Number> coefficients,
             const Number &constant) {
  Node node = makeNode(Kind::Sum, type, std::move(operands));
  node.coefficients = std::move(coefficients);
  node.constant = constant;
  return node;
}

size_t countBits(const Number &value) {
  return std::max(mpz_sizeinbase(value.get_num_mpz_t(), 2),
                  mpz_sizeinbase(value.get_den_mpz_t(), 2));
}

void checkSize(const TracedFormula &formula, NodeId at, const Number &value) {
  const bool real = isReal(formula.nodes[at].type);
  const size_t limit = real ? kMaxRealBits : kMaxIntegerBits;
  if (countBits(value) > limit && abs(value) > Integer(Integer(1) << limit))
    formula.fail(at, "this value may exceed 2^" + std::to_string(limit) + ", the limit for " +
                         (real ? "a real; narrow the ranges of the inputs"
                               : "an integer; narrow the ranges of the inputs, or use mod<M>"));
}

} // namespace ringsmith::numbers
