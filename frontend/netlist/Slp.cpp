// The straight-line programs of NIST's circuit complexity project.
#include "frontend/netlist/Draft.h"
#include "frontend/netlist/Lines.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace mlir;

namespace ringsmith {
namespace {

using Literal = Draft::Literal;
using Kind = Draft::Kind;

struct GateType {
  StringRef name;
  Kind kind;
  Literal negatesOperands;
  Literal negatesResult;
};

constexpr std::array<GateType, 8> kGateTypes = {{{"XOR", Kind::Xor, 0, 0},
                                                 {"XNOR", Kind::Xor, 0, 1},
                                                 {"AND", Kind::And, 0, 0},
                                                 {"NAND", Kind::And, 0, 1},
                                                 {"OR", Kind::And, 1, 1},
                                                 {"NOR", Kind::And, 1, 0},
                                                 {"EQUAL", Kind::Copy, 0, 0},
                                                 {"NOT", Kind::Copy, 0, 1}}};

class SlpParser {
public:
  SlpParser(const Source &source, const Places &places)
      : lines(source), places(places), draft(places) {}

  Draft parse() {
    for (advance(); !isLine("begin", "SLP"); advance())
      parseHeading();
    for (advance(); !isLine("end", "SLP"); advance())
      parseGate();
    while (lines.next())
      if (!isLine("end", "circuit"))
        fail(lines.locate(), "only 'end circuit' may follow 'end SLP'");
    return std::move(draft);
  }

private:
  void advance() {
    if (!lines.next())
      fail(lines.locate(), "the file ends here, without 'end SLP'; it may have been cut short");
  }

  [[nodiscard]] bool isLine(StringRef first, StringRef second) const {
    return lines.size() >= 2 && lines[0].equals_insensitive(first) &&
           lines[1].equals_insensitive(second);
  }

  void parseHeading() {
    const bool isInput = lines[0].equals_insensitive("Inputs:");
    if (isInput || lines[0].equals_insensitive("Outputs:")) {
      for (size_t field = 1; field < lines.size(); ++field)
        parsePorts(lines[field], isInput);
    } else if (lines[0].equals_insensitive("GateSyntax:")) {
      if (lines.size() != 4 || lines[1] != "GateName" || lines[2] != "Output" ||
          lines[3] != "Inputs")
        fail(lines.locate(), "the only syntax of gates is 'GateName Output Inputs'");
    } else if (!isLine("begin", "circuit") && !lines[0].equals_insensitive("Internal:")) {
      fail(lines.locate(),
           "expected 'Inputs:', 'Outputs:', 'Internal:', 'GateSyntax:' or 'begin SLP', got '",
           lines[0], "'");
    }
  }

  /// A name, or a range of them such as `x1:x128`.
  void parsePorts(Token token, bool isInput) {
    const auto addPort = [&](const std::string &name) {
      Draft::Pin pin{name, wireOf(name, token), token};
      isInput ? draft.addInput(std::move(pin)) : draft.addOutput(std::move(pin));
    };
    if (!token.contains(':'))
      return addPort(token.str());
    auto [from, to] = token.split(':');
    const StringRef stem = from.rtrim("0123456789");
    const StringRef digits = from.drop_front(stem.size());
    uint32_t first = 0;
    uint32_t last = 0;
    if (digits.getAsInteger(10, first) || !to.consume_front(stem) || to.getAsInteger(10, last))
      fail(places(token), "expected a range such as 'x1:x8', got '", token, "'");
    const uint64_t count = uint64_t{std::max(first, last) - std::min(first, last)} + 1;
    if (count > kMaxPins)
      fail(places(token), "this range has ", count, " wires; the limit is ", kMaxPins);
    const size_t width = digits.starts_with("0") ? digits.size() : 0;
    for (uint64_t step = 0; step < count; ++step) {
      const std::string number = std::to_string(first <= last ? first + step : first - step);
      addPort(stem.str() + std::string(width - std::min(width, number.size()), '0') + number);
    }
  }

  Literal wireOf(StringRef name, Token token) {
    Literal &wire = wires[name];
    if (wire == 0)
      wire = draft.newWire(token);
    return wire;
  }

  Literal operand(size_t field) {
    const Token name = lines[field];
    if ((name == "0" || name == "1") && !wires.contains(name))
      return name == "1" ? 1 : 0;
    return wireOf(name, name);
  }

  void parseGate() {
    const auto *type = llvm::find_if(
        kGateTypes, [&](const GateType &each) { return lines[0].equals_insensitive(each.name); });
    if (type == kGateTypes.end())
      fail(lines.locate(), "unknown gate '", lines[0],
           "'; the gates are XOR, XNOR, AND, NAND, OR, NOR, EQUAL and NOT");
    const bool isUnary = type->kind == Kind::Copy;
    if (lines.size() != (isUnary ? 3 : 4))
      fail(lines.locate(), lines[0], " needs a result and ",
           isUnary ? "one operand" : "two operands");
    Literal value = operand(2) ^ type->negatesOperands;
    if (!isUnary)
      value = draft.gate(type->kind, value, operand(3) ^ type->negatesOperands, lines[1]);
    draft.drive(wireOf(lines[1], lines[1]), value ^ type->negatesResult, lines[1]);
  }

  Lines lines;
  const Places &places;
  Draft draft;
  llvm::StringMap<Literal> wires; ///< Owns the names, as those inside a range are not in the text.
};

} // namespace

Draft parseSlp(const Source &source, const Places &places) {
  return SlpParser(source, places).parse();
}

} // namespace ringsmith
