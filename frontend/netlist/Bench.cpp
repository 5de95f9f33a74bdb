// The format of the ISCAS benchmarks, with the constants and look-up tables that ABC adds to it.
#include "frontend/netlist/Cells.h"
#include "frontend/netlist/Cover.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace ringsmith {
namespace {

using Literal = Draft::Literal;

class BenchParser {
public:
  explicit BenchParser(const Places &places) : places(places), draft(places) {}

  Draft parse(StringRef text) {
    for (const StringRef line : llvm::split(text, '\n')) {
      rest = line.split('#').first.trim();
      if (!rest.empty())
        parseLine();
    }
    return std::move(draft);
  }

private:
  [[noreturn]] void refuse(const Twine &expected) const {
    if (rest.empty())
      fail(places(rest), "the line ends here, before ", expected);
    fail(places(rest), "expected ", expected, ", got '", rest, "'");
  }

  bool accept(StringRef text) {
    const bool isThere = rest.consume_front(text);
    rest = rest.ltrim();
    return isThere;
  }

  void expect(StringRef text) {
    if (!accept(text))
      refuse("'" + text + "'");
  }

  Token takeName() {
    const Token name = rest.take_until(
        [](char letter) { return llvm::isSpace(letter) || StringRef("(),=").contains(letter); });
    if (name.empty())
      refuse("a name");
    accept(name);
    return name;
  }

  void parseLine() {
    const Token first = takeName();
    const bool isInput = first.equals_insensitive("INPUT");
    if ((isInput || first.equals_insensitive("OUTPUT")) && accept("(")) {
      const Token name = takeName();
      expect(")");
      Draft::Pin pin{name.str(), draft.wire(name), name};
      isInput ? draft.addInput(std::move(pin)) : draft.addOutput(std::move(pin));
    } else {
      expect("=");
      const Literal value = parseGate();
      draft.drive(draft.wire(first), value, first);
    }
    if (!rest.empty())
      refuse("the end of the line");
  }

  SmallVector<Literal> parseOperands() {
    SmallVector<Literal> operands;
    expect("(");
    do
      operands.push_back(draft.wire(takeName()));
    while (accept(","));
    expect(")");
    return operands;
  }

  Literal parseGate() {
    const Token type = takeName();
    if (type.equals_insensitive("gnd") || type.equals_insensitive("vdd"))
      return type.equals_insensitive("vdd") ? 1 : 0;
    if (type.starts_with_insensitive("DFF"))
      failAtState(places(type), type);
    if (type.equals_insensitive("LUT"))
      return parseLut();
    const SmallVector<Literal> operands = parseOperands();
    if (const std::optional<Literal> value = buildBasicGate(draft, type, operands, type))
      return *value;
    fail(places(type), "there is no gate '", type, "' of ", operands.size(),
         " operands; the gates are AND, NAND, OR, NOR, XOR, XNOR, LUT, and NOT and BUFF of one");
  }

  /// Bit i of the table is the result where the operands, the first lowest, spell i.
  Literal parseLut() {
    const Token digits = takeName();
    const SmallVector<Literal> operands = parseOperands();
    if (operands.size() > kMaxIndexBits)
      fail(places(digits), "a LUT has at most ", kMaxIndexBits, " operands");
    const unsigned points = 1U << operands.size();
    APInt table;
    if (!digits.starts_with_insensitive("0x") || digits.size() > points + 2 ||
        digits.getAsInteger(0, table) || table.getActiveBits() > points)
      fail(places(digits), "expected a table of ", points, " bits, such as 0x2, got '", digits,
           "'");
    std::vector<std::string> cubes;
    for (unsigned point = 0; point < table.getActiveBits(); ++point)
      if (table[point]) {
        std::string &cube = cubes.emplace_back();
        for (unsigned bit = 0; bit < operands.size(); ++bit)
          cube += "01"[point >> bit & 1];
      }
    return buildCover(draft, operands, llvm::to_vector_of<StringRef>(cubes), digits);
  }

  const Places &places;
  Draft draft;
  StringRef rest; ///< The unread part of the current line.
};

} // namespace

Draft parseBench(const Source &source, const Places &places) {
  return BenchParser(places).parse(source.text);
}

} // namespace ringsmith
