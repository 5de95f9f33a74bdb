// And-inverter graphs, in ASCII (`aag`) and in binary (`aig`), after Biere's FORMAT document.
#include "frontend/netlist/Draft.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace ringsmith {
namespace {

using Literal = Draft::Literal;

/// Variables may be sparse, so they may go far beyond the limit on gates.
constexpr uint64_t kMaxVariable = uint64_t{1} << 30;

class AigerParser {
public:
  AigerParser(const Source &source, const Places &places)
      : text(source.text), rest(text.ltrim()), places(places), draft(places) {}

  Draft parse() {
    parseHeader();
    for (uint64_t input = 0; input < inputs; ++input) {
      const Token token = isBinary ? header[2] : nextLine(1, "inputs", input, inputs)[0];
      const Literal wire = isBinary ? wireOf(2 * (input + 1), token) : definedWire(token);
      draft.addInput({"i" + std::to_string(input), wire, token});
    }
    for (uint64_t output = 0; output < outputs; ++output) {
      const Token token = nextLine(1, "outputs", output, outputs)[0];
      draft.addOutput({"o" + std::to_string(output), usedWire(token), token});
    }
    for (uint64_t gate = 0; gate < gates; ++gate)
      isBinary ? parseBinaryGate(gate) : parseTextGate(gate);
    parseSymbols();
    return std::move(draft);
  }

private:
  Token takeLine() {
    const Token line = rest.take_until([](char letter) { return letter == '\n'; });
    rest = rest.substr(line.size() + 1);
    return line;
  }

  uint64_t number(Token token, StringRef what, uint64_t most) const {
    uint64_t value = 0;
    if (!llvm::all_of(token, llvm::isDigit))
      fail(places(token), "expected ", what, ", got '", token, "'");
    if (token.getAsInteger(10, value) || value > most)
      fail(places(token), what, " must be at most ", most, ", got ", token);
    return value;
  }

  void parseHeader() {
    const Token line = takeLine();
    llvm::SplitString(line, header);
    if (header.size() < 6 || header.size() > 10 || (header[0] != "aag" && header[0] != "aig"))
      fail(places(line), "an AIGER file starts with 'aag' or 'aig' and the five numbers M I L O A");
    isBinary = header[0] == "aig";
    if (isBinary && line.ends_with("\r"))
      fail(places(line),
           "this binary file has had its line ends changed to CRLF, which damages it");
    variables = number(header[1], "the greatest variable", kMaxVariable);
    inputs = number(header[2], "the number of inputs", kMaxPins);
    if (number(header[3], "the number of latches", kMaxVariable) != 0)
      fail(places(header[3]), "a latch holds state, but a circuit must be combinational; "
                              "unroll it over the cycles that you need");
    outputs = number(header[4], "the number of outputs", kMaxPins);
    gates = number(header[5], "the number of gates", kMaxGates);
    for (const Token count : llvm::drop_begin(header, 6))
      if (count != "0")
        fail(places(count), "properties and constraints cannot be evaluated; make them outputs");
    if (variables < inputs + gates || (isBinary && variables != inputs + gates))
      fail(places(header[1]), "the header has ", variables, " variables, but ", inputs,
           " inputs and ", gates, " gates");
  }

  SmallVector<Token, 3> nextLine(size_t size, StringRef section, uint64_t done, uint64_t due) {
    rest = rest.ltrim();
    if (rest.empty())
      fail(places(text.rtrim().take_back(0)), "the file ends here, after ", done, " of the ", due,
           " ", section, " that its header promises");
    const Token line = takeLine();
    SmallVector<Token, 3> fields;
    llvm::SplitString(line, fields);
    if (fields.size() != size || !llvm::isDigit(line.front()))
      fail(places(line), "the header promises ", due, " ", section, ", each a line of ", size,
           size == 1 ? " number" : " numbers", ", but there are only ", done);
    if (fields.back().end() == text.end() && 10 * literal(fields.back()) <= 2 * variables + 1)
      fail(places(fields.back()), "the file ends within this line; it may have been cut short");
    return fields;
  }

  uint64_t literal(Token token) const { return number(token, "a literal", 2 * variables + 1); }

  Literal wireOf(uint64_t literal, Token token) {
    if (literal < 2)
      return literal;
    Literal &wire = wires[literal / 2];
    if (wire == 0)
      wire = draft.newWire(token);
    return wire ^ (literal & 1);
  }
  Literal usedWire(Token token) { return wireOf(literal(token), token); }
  Literal definedWire(Token token) {
    const Literal wire = usedWire(token);
    if (wire < 2 || wire % 2 == 1)
      fail(places(token), "an input or a gate is an even literal of 2 or more, got ", token);
    return wire;
  }

  void parseTextGate(uint64_t gate) {
    const SmallVector<Token, 3> fields = nextLine(3, "gates", gate, gates);
    const Literal result = definedWire(fields[0]);
    const Literal lhs = usedWire(fields[1]);
    draft.drive(result, draft.gate(Draft::Kind::And, lhs, usedWire(fields[2]), fields[0]),
                fields[0]);
  }

  /// Binary data has no lines, so these gates are placed at their count in the header.
  void parseBinaryGate(uint64_t gate) {
    const Token token = header[5];
    const uint64_t result = 2 * (inputs + gate + 1);
    const uint64_t lhs = subtractDelta(result, gate);
    const uint64_t rhs = subtractDelta(lhs, gate);
    if (lhs == result)
      fail(places(token), "gate ", gate + 1, " depends on itself; a circuit cannot have a cycle");
    const Literal first = wireOf(lhs, token);
    const Literal value = draft.gate(Draft::Kind::And, first, wireOf(rhs, token), token);
    draft.drive(wireOf(result, token), value, token);
  }

  /// A delta has 7 bits a byte, lowest first; the top bit says that more follow.
  uint64_t subtractDelta(uint64_t from, uint64_t gate) {
    uint64_t delta = 0;
    for (unsigned shift = 0;; shift += 7) {
      if (rest.empty())
        fail(places(header[5]), "the file ends at byte ", text.size(), ", after ", gate, " of the ",
             gates, " gates that its header promises");
      const auto byte = static_cast<uint8_t>(rest.front());
      delta |= uint64_t{byte & 0x7fU} << shift;
      if (delta > from || shift > 28)
        fail(places(header[5]), "gate ", gate + 1, ", at byte ", rest.data() - text.data(),
             ", has an operand below 0");
      rest = rest.drop_front();
      if (byte < 0x80)
        return from - delta;
    }
  }

  void parseSymbols() {
    while (!rest.empty()) {
      const Token line = takeLine().trim();
      if (line.empty())
        continue;
      // Some writers put the comment, or data of their own, right after the `c`.
      if (line.front() == 'c')
        return;
      const auto [position, name] = llvm::getToken(line.drop_front());
      std::vector<Draft::Pin> &pins = line.front() == 'i' ? draft.inputs : draft.outputs;
      uint64_t index = 0;
      if ((line.front() != 'i' && line.front() != 'o') || position.getAsInteger(10, index) ||
          name.empty())
        fail(places(isBinary ? header[5] : line), "the header promises only ", gates,
             " gates, but what follows them is neither a symbol, such as 'i0 name', nor a comment");
      if (index >= pins.size())
        fail(places(line), "this names port ", index, ", but the header promises only ",
             pins.size());
      pins[index].name = name.trim();
      pins[index].token = line;
    }
  }

  StringRef text;
  StringRef rest;
  const Places &places;
  Draft draft;
  SmallVector<Token> header;
  bool isBinary = false;
  uint64_t variables = 0;
  uint64_t inputs = 0;
  uint64_t outputs = 0;
  uint64_t gates = 0;
  DenseMap<uint32_t, Literal> wires; ///< By variable.
};

} // namespace

Draft parseAiger(const Source &source, const Places &places) {
  return AigerParser(source, places).parse();
}

} // namespace ringsmith
