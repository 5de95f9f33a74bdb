#include "frontend/netlist/Draft.h"

namespace ringsmith {

void Places::add(const Source &source) {
  File &file = files[source.text.begin()] = {source, {source.text.begin()}};
  for (const char &letter : source.text)
    if (letter == '\n')
      file.lineStarts.push_back(&letter + 1);
}

mlir::Location Places::operator()(Token token) const {
  const auto &[source, lineStarts] = files.lower_bound(token.data())->second;
  const auto next = llvm::upper_bound(lineStarts, token.data());
  return source.locate(next - lineStarts.begin(), token.data() - *std::prev(next) + 1);
}

void failAtState(mlir::Location loc, llvm::StringRef keyword) {
  fail(loc, "'", keyword,
       "' holds state, but a circuit must be combinational; "
       "unroll it over the cycles that you need");
}

Draft::Literal Draft::add(Node node) {
  if (nodes.size() >= kMaxDraftNodes)
    fail((*places)(node.token), "the netlist passes the limit of ", kMaxDraftNodes,
         " gates and wires here");
  nodes.push_back(node);
  return 2 * (nodes.size() - 1);
}

Draft::Literal Draft::wire(Token name) {
  Literal &known = wiresByName[name];
  if (known == 0)
    known = newWire(name);
  return known;
}

void Draft::define(Literal wire, Node node) {
  Node &old = nodes[wire / 2];
  if (old.kind != Kind::Undriven) {
    mlir::emitError((*places)(node.token))
        .append("the wire '", old.token, "' has two drivers")
        .attachNote((*places)(old.token))
        .append("the other is here");
    throw ReadFailure();
  }
  old = node;
}

void Draft::drive(Literal wire, Literal value, Token token) {
  define(wire, {Kind::Copy, value, 0, token});
}

Draft::Literal Draft::allOf(llvm::SmallVector<Literal> factors, Token token) {
  if (factors.size() < 2)
    return factors.empty() ? 1 : factors.front();
  auto *middle = factors.end() - factors.size() / 2;
  const Literal lhs = allOf({factors.begin(), middle}, token);
  return gate(Kind::And, lhs, allOf({middle, factors.end()}, token), token);
}

Draft::Literal Draft::anyOf(llvm::SmallVector<Literal> terms, Token token) {
  for (Literal &term : terms)
    term ^= 1;
  return allOf(std::move(terms), token) ^ 1;
}

Draft::Literal Draft::foldedGate(Kind kind, Literal lhs, Literal rhs, Token token) {
  if (lhs > rhs)
    std::swap(lhs, rhs);
  if (lhs > 1 && lhs / 2 != rhs / 2)
    return gate(kind, lhs, rhs, token);
  if (kind == Kind::Xor)
    return lhs ^ rhs;
  return lhs == 1 || lhs == rhs ? rhs : 0;
}

Draft::Literal Draft::select(Literal condition, Literal ifZero, Literal ifOne, Token token) {
  if (ifOne < 2) // Then it takes no XOR.
    return foldedGate(Kind::And, condition ^ 1, ifZero ^ ifOne, token) ^ ifOne;
  const Literal difference = foldedGate(Kind::Xor, ifZero, ifOne, token);
  return foldedGate(Kind::Xor, ifZero, foldedGate(Kind::And, condition, difference, token), token);
}

void Draft::addInput(Pin pin) {
  if (inputs.size() == kMaxPins)
    fail((*places)(pin.token), "a circuit has at most ", kMaxPins, " inputs");
  define(pin.wire, {Kind::Input, 0, 0, pin.token});
  inputs.push_back(std::move(pin));
}

void Draft::addOutput(Pin pin) {
  if (outputs.size() == kMaxPins)
    fail((*places)(pin.token), "a circuit has at most ", kMaxPins, " outputs");
  outputs.push_back(std::move(pin));
}

Draft::Literal Draft::append(const Draft &part) {
  const Literal offset = 2 * nodes.size();
  for (const Node &node : part.nodes)
    add({node.kind, node.lhs + offset, node.rhs + offset, node.token});
  return offset;
}

llvm::SmallVector<Draft::Literal> Draft::operandsOf(uint32_t node) const {
  const auto &[kind, lhs, rhs, token] = nodes[node];
  if (kind == Kind::Lookup)
    return tables[lhs].index;
  if (kind > Kind::Copy)
    return {lhs, rhs};
  return llvm::SmallVector<Literal>(kind == Kind::Copy ? 1 : 0, lhs);
}

std::vector<uint32_t> Draft::order() const {
  enum class State : uint8_t { New, Open, Done };
  std::vector<State> states(nodes.size());
  std::vector<uint32_t> sorted;
  std::vector<uint32_t> path;
  const auto open = [&](uint32_t node) {
    const Token token = nodes[node].token;
    if (nodes[node].kind == Kind::Undriven)
      fail((*places)(token), "nothing drives the wire '", token, "'");
    if (states[node] == State::Open)
      fail((*places)(token), "'", token, "' depends on itself; a circuit cannot have a cycle",
           cycleAdvice);
    states[node] = State::Open;
    path.push_back(node);
  };
  const auto visit = [&](uint32_t root) {
    if (states[root] == State::New)
      open(root);
    while (!path.empty()) {
      const llvm::SmallVector<Literal> operands = operandsOf(path.back());
      const auto *waiting = llvm::find_if(
          operands, [&](Literal operand) { return states[operand / 2] != State::Done; });
      if (waiting != operands.end()) {
        open(*waiting / 2);
      } else {
        states[path.back()] = State::Done;
        sorted.push_back(path.back());
        path.pop_back();
      }
    }
  };
  for (uint32_t node = 0; node < nodes.size(); ++node)
    if (keepsDeadGates && nodes[node].kind != Kind::Undriven)
      visit(node);
  for (const Pin &output : outputs)
    visit(output.wire / 2);
  return sorted;
}

} // namespace ringsmith
