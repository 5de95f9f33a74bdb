// ABC's equations. From tightest to loosest, the operators are ! (NOT), * (AND), ^ (XOR), + (OR).
#include "frontend/netlist/Draft.h"

using namespace mlir;

namespace ringsmith {
namespace {

using Literal = Draft::Literal;
/// A product whose gates are not built yet, as it may turn out to be half of an XOR.
using Factors = SmallVector<Literal>;

constexpr unsigned kMaxNesting = 1000;
constexpr StringRef kPunctuation = "!*^+()=;&|~'";

class EqnParser {
public:
  EqnParser(const Source &source, const Places &places)
      : rest(source.text), places(places), draft(places) {}

  Draft parse() {
    for (advance(); !token.empty();) {
      target = takeName();
      expect("=");
      if (target == "INORDER" || target == "OUTORDER") {
        parsePorts();
      } else {
        if (constantOf(target))
          fail(places(target), "the constant '", target, "' cannot be assigned");
        const Literal value = build(parseSum(0));
        draft.drive(draft.wire(target), value, target);
      }
      expect(";");
    }
    return std::move(draft);
  }

private:
  /// At the end the token is empty, and just after the last one.
  void advance() {
    const Token end = token.empty() ? rest.take_front(0) : token.take_back(0);
    for (rest = rest.ltrim(); rest.starts_with("#");)
      rest = rest.substr(rest.find('\n')).ltrim();
    const Token word = rest.take_until([](char letter) {
      return static_cast<unsigned char>(letter) <= ' ' || letter == '#' ||
             kPunctuation.contains(letter);
    });
    token = rest.empty() ? end : word.empty() ? rest.take_front() : word;
    rest = rest.drop_front(token.size());
  }

  [[noreturn]] void refuse(const Twine &expected) const {
    if (token.empty())
      fail(places(token), "the file ends here, before ", expected);
    fail(places(token), "expected ", expected, ", got '", token, "'");
  }

  bool accept(StringRef text) {
    const bool isThere = token == text;
    if (isThere)
      advance();
    return isThere;
  }

  void expect(StringRef text) {
    if (!accept(text))
      refuse("'" + text + "'");
  }

  Token takeName() {
    const Token name = token;
    if (name.empty() || kPunctuation.contains(name.front()))
      refuse("a name");
    advance();
    return name;
  }

  static std::optional<Literal> constantOf(Token name) {
    if (name == "0" || name == "false")
      return 0;
    return name == "1" || name == "true" ? std::optional<Literal>(1) : std::nullopt;
  }

  void parsePorts() {
    while (token != ";") {
      const Token name = takeName();
      if (constantOf(name))
        fail(places(name), "the constant '", name, "' cannot be a port");
      Draft::Pin pin{name.str(), draft.wire(name), name};
      target == "INORDER" ? draft.addInput(std::move(pin)) : draft.addOutput(std::move(pin));
    }
  }

  Literal build(Factors factors) { return draft.allOf(std::move(factors), target); }

  Factors parseSum(unsigned depth) {
    SmallVector<Factors, 2> terms;
    do
      terms.push_back(parseXor(depth));
    while (accept("+"));
    if (terms.size() == 1)
      return terms[0];
    if (terms.size() == 2 && terms[0].size() == 2 && terms[1].size() == 2) {
      const Literal lhs = terms[0][0];
      const Literal rhs = terms[0][1];
      if (std::ranges::is_permutation(terms[1], std::array{lhs ^ 1, rhs ^ 1}))
        return {draft.gate(Draft::Kind::Xor, lhs, rhs ^ 1, target)};
    }
    SmallVector<Literal> built;
    for (Factors &term : terms)
      built.push_back(build(std::move(term)));
    return {draft.anyOf(std::move(built), target)};
  }

  Factors parseXor(unsigned depth) {
    Factors sum = parseProduct(depth);
    while (accept("^")) {
      const Literal lhs = build(sum);
      sum = {draft.gate(Draft::Kind::Xor, lhs, build(parseProduct(depth)), target)};
    }
    return sum;
  }

  Factors parseProduct(unsigned depth) {
    Factors first = parseFactor(depth);
    if (token != "*")
      return first;
    Factors factors{build(std::move(first))};
    while (accept("*"))
      factors.push_back(build(parseFactor(depth)));
    return factors;
  }

  Factors parseFactor(unsigned depth) {
    if (depth > kMaxNesting)
      fail(places(token), "this expression nests more than ", kMaxNesting, " deep");
    if (accept("!"))
      return {build(parseFactor(depth + 1)) ^ 1};
    if (accept("(")) {
      Factors inner = parseSum(depth + 1);
      expect(")");
      return inner;
    }
    const Token name = takeName();
    const std::optional<Literal> constant = constantOf(name);
    return {constant ? *constant : draft.wire(name)};
  }

  StringRef rest;
  const Places &places;
  Draft draft;
  Token token;
  Token target; ///< What the current statement assigns.
};

} // namespace

Draft parseEqn(const Source &source, const Places &places) {
  return EqnParser(source, places).parse();
}

} // namespace ringsmith
