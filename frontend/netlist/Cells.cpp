#include "frontend/netlist/Cells.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace mlir;

namespace ringsmith {
namespace {

using Literal = Draft::Literal;
/// The inputs by the names of their pins, in upper case.
using Inputs = std::map<std::string, Literal>;

/// A library's prefix, the family, the sizes, and the drive strength. A name such as `nand2b`,
/// whose last letter negates an input, does not match.
const llvm::Regex &cellName() {
  static const llvm::Regex pattern(
      R"(^(.*__|\$?_)?(X?N?OR|N?AND|NOT|INV|BUF|BUFF|BUFFER|ANDNOT|ORNOT|N?MUX|AOI|OAI|AO|OA|)"
      R"(ZERO|ONE|CONST)([0-9]*)(_?X([0-9LP].*)?|_[0-9]*)?$)");
  return pattern;
}

/// The operands of each first-level gate of a cell such as AOI21. Pins such as A1 and A2 share a
/// gate; A, B and C fill the gates in order. Empty if the pins do not fit `sizes`.
SmallVector<SmallVector<Literal>> groupInputs(const Inputs &inputs, StringRef sizes) {
  const bool areNumbered =
      llvm::any_of(inputs, [](const auto &input) { return llvm::isDigit(input.first.back()); });
  SmallVector<SmallVector<Literal>> groups;
  std::string found;
  char letter = 0;
  for (const auto &[pin, wire] : inputs) {
    if (areNumbered ? pin.front() != letter : sizes.starts_with(found)) {
      groups.emplace_back();
      found += '0';
    }
    letter = pin.front();
    groups.back().push_back(wire);
    ++found.back();
  }
  return std::ranges::is_permutation(found, sizes) ? groups : decltype(groups)();
}

std::optional<Literal> buildTwoLevels(Draft &draft, StringRef family, StringRef sizes,
                                      const Inputs &inputs, Token token) {
  // Yosys counts the pins instead.
  const auto groups = groupInputs(inputs, sizes == "3" ? "21" : sizes == "4" ? "22" : sizes);
  if (groups.size() < 2)
    return std::nullopt;
  const bool startsWithAnd = family.starts_with("A");
  SmallVector<Literal> terms;
  for (const SmallVector<Literal> &group : groups)
    terms.push_back(startsWithAnd ? draft.allOf(group, token) : draft.anyOf(group, token));
  return (startsWithAnd ? draft.anyOf(terms, token) : draft.allOf(terms, token)) ^
         (family.ends_with("I") ? 1 : 0);
}

std::optional<Literal> buildCell(Draft &draft, StringRef family, StringRef sizes,
                                 const Inputs &inputs, Token token) {
  const SmallVector<Literal> operands(llvm::make_second_range(inputs));
  const std::string pins = llvm::join(llvm::make_first_range(inputs), " ");
  if (family == "ZERO" || family == "ONE" || (family == "CONST" && (sizes == "0" || sizes == "1")))
    return pins.empty() ? std::optional<Literal>(family == "ONE" || sizes == "1") : std::nullopt;
  if (family.starts_with("AO") || family.starts_with("OA"))
    return buildTwoLevels(draft, family, sizes, inputs, token);
  // Libraries disagree on the order and the polarity of a MUX2 with the pins A and B.
  if (family.ends_with("MUX") && ((sizes.empty() && pins == "A B S") || pins == "A0 A1 S"))
    return draft.select(operands[2], operands[0], operands[1], token) ^ (family == "NMUX" ? 1 : 0);
  if (family.consume_back("NOT") && !family.empty())
    return pins == "A B" ? buildBasicGate(draft, family, {operands[0], operands[1] ^ 1}, token)
                         : std::nullopt;
  if (family.empty() || family == "INV" || family.starts_with("BUF")) // Their number is a strength.
    return buildBasicGate(draft, family.starts_with("BUF") ? "BUF" : "NOT", operands, token);
  if (operands.size() < 2 || (!sizes.empty() && sizes != std::to_string(operands.size())))
    return std::nullopt;
  return buildBasicGate(draft, family, operands, token);
}

} // namespace

std::optional<Literal> buildBasicGate(Draft &draft, StringRef family, ArrayRef<Literal> operands,
                                      Token token) {
  const std::string name = family.upper();
  const auto isOneOf = [&](std::initializer_list<StringRef> names) {
    return llvm::is_contained(names, name);
  };
  const Literal negation = isOneOf({"NAND", "NOR", "XNOR", "NOT", "INV"}) ? 1 : 0;
  if (operands.empty())
    return std::nullopt;
  if (isOneOf({"AND", "NAND"}) || (operands.size() == 1 && isOneOf({"NOT", "INV", "BUF", "BUFF"})))
    return draft.allOf(SmallVector<Literal>(operands), token) ^ negation;
  if (isOneOf({"OR", "NOR"}))
    return draft.anyOf(SmallVector<Literal>(operands), token) ^ negation;
  if (!isOneOf({"XOR", "XNOR"}))
    return std::nullopt;
  Literal sum = operands.front();
  for (const Literal operand : operands.drop_front())
    sum = draft.gate(Draft::Kind::Xor, sum, operand, token);
  return sum ^ negation;
}

void addCell(Draft &draft, Token cell, ArrayRef<Connection> connections) {
  const Places &places = *draft.places;
  std::string name = cell.upper();
  if (llvm::is_contained({"XOR2A", "XOR2B", "XNOR2A", "XNOR2B"}, name)) // MCNC's two layouts.
    name.pop_back();
  SmallVector<StringRef> parts;
  if (!cellName().match(name, &parts))
    fail(places(cell), "the function of the cell '", cell,
         "' is not known; add a '.model' of that name");

  static const llvm::Regex inputPin("^([A-F]|IN?|S)[0-9]?$");
  Inputs inputs;
  const Connection *output = nullptr;
  for (const Connection &connection : connections) {
    const std::string pin = connection.formal.upper();
    if (output == nullptr && llvm::is_contained({"O", "OUT", "Q", "X", "Y", "Z", "ZN"}, pin))
      output = &connection;
    else if (!inputPin.match(pin) || !inputs.try_emplace(pin, connection.wire).second)
      fail(places(connection.formal), "the cell '", cell, "' has no free pin '", connection.formal,
           "'; add a '.model' of that name if it should");
  }
  const std::optional<Literal> value = buildCell(draft, parts[2], parts[3], inputs, cell);
  if (!value || output == nullptr)
    fail(places(cell), "these pins do not tell the function of the cell '", cell,
         "'; connect them all, or add a '.model' of that name");
  draft.drive(output->wire, *value, output->actual);
}

} // namespace ringsmith
