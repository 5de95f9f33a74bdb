#include "frontend/verilog/Netlist.h"

#include "frontend/netlist/Cells.h"
#include "frontend/verilog/Selectors.h"
#include "runtime/common/support/Error.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
namespace json = llvm::json;

namespace ringsmith::verilog {
namespace {

using Literal = Draft::Literal;
using Literals = SmallVector<Literal>;

template <typename T>
const T &expect(const T *found) {
  if (found == nullptr)
    throw Error(Status::Resource, "Yosys wrote a netlist of a form that this reader does not know");
  return *found;
}

const json::Object &member(const json::Object &object, StringRef name) {
  return expect(object.getObject(name));
}

std::vector<std::pair<StringRef, const json::Object *>> inOrderOfName(const json::Object &object) {
  std::vector<std::pair<StringRef, const json::Object *>> members;
  for (const auto &[name, value] : object)
    members.emplace_back(name, &expect(value.getAsObject()));
  llvm::sort(members, llvm::less_first());
  return members;
}

const json::Object &onlyModule(const json::Value &design) {
  return *inOrderOfName(member(expect(design.getAsObject()), "modules")).at(0).second;
}

Token placeOf(const json::Object &object, Yosys &yosys, Token otherwise) {
  return yosys.locate(member(object, "attributes").getString("src").value_or(""))
      .value_or(otherwise);
}

struct Cell {
  const json::Object &object;
  StringRef type;
  Token token;

  [[nodiscard]] const json::Array &bits(StringRef pin) const {
    return expect(member(object, "connections").getArray(pin));
  }
  /// Binary digits, the highest first.
  [[nodiscard]] StringRef digits(StringRef parameter) const {
    return member(object, "parameters").getString(parameter).value_or("");
  }
  [[nodiscard]] bool has(StringRef parameter) const { return digits(parameter).contains('1'); }
};

/// The bit `column` of each word.
Literals columnOf(ArrayRef<Literal> words, size_t width, size_t column) {
  Literals bits;
  for (size_t at = column; at < words.size(); at += width)
    bits.push_back(words[at]);
  return bits;
}

} // namespace

class Netlist::Reader {
public:
  explicit Reader(const Netlist &netlist)
      : netlist(netlist), places(netlist.places), draft(places) {}

  Draft read(ArrayRef<std::string> ports) {
    const json::Object &module = onlyModule(netlist.design);
    const Token moduleToken = placeOf(module, netlist.yosys, netlist.start);
    for (const auto &[name, net] : inOrderOfName(member(module, "netnames")))
      if (const Token token = placeOf(*net, netlist.yosys, {});
          !token.empty() && !name.starts_with("$"))
        for (const json::Value &bit : expect(net->getArray("bits")))
          if (bit.getAsInteger())
            wire(bit, token);
    const uint32_t namedNodes = draft.nodes.size();

    for (const std::string &name : ports)
      addPort(name, member(member(module, "ports"), name));
    for (const auto &[name, cell] : inOrderOfName(member(module, "cells")))
      addCell(
          {*cell, cell->getString("type").value_or(""), placeOf(*cell, netlist.yosys, moduleToken)},
          name);
    draft.keepsDeadGates = false;
    draft.cycleAdvice = ", so give a variable a value on every path, such as by a `default`";
    findTables(draft, multiplexers, namedNodes);
    return std::move(draft);
  }

private:
  [[noreturn]] void failAtHighImpedance(Token token) const {
    fail(places(token), "a circuit cannot have the high-impedance value z");
  }

  Literal wire(const json::Value &bit, Token token) {
    if (const std::optional<int64_t> number = bit.getAsInteger()) {
      Literal &known = wires[*number];
      return known != 0 ? known : known = draft.newWire(token);
    }
    if (bit.getAsString() == "z")
      failAtHighImpedance(token);
    return bit.getAsString() == "1" ? 1 : 0; // An x may be anything.
  }

  Literal drivenWire(const json::Value &bit, Token token) {
    if (!bit.getAsInteger())
      fail(places(token), "this drives a wire that is also tied to a constant");
    return wire(bit, token);
  }

  void addPort(StringRef id, const json::Object &port) {
    const Token token = netlist.declarationOf(id);
    const StringRef name = unescape(id);
    const std::optional<StringRef> direction = port.getString("direction");
    if (direction == "inout")
      fail(places(token), "the port '", name, "' is inout; a circuit has only inputs and outputs");
    for (const auto [index, bit] : llvm::enumerate(expect(port.getArray("bits")))) {
      const std::string pin = (name + "[" + Twine(index) + "]").str();
      if (direction == "input")
        draft.addInput({pin, drivenWire(bit, token), token});
      else if (bit.getAsString() == "x")
        fail(places(token), "nothing gives the output '", pin, "' a value");
      else
        draft.addOutput({pin, wire(bit, token), token});
    }
  }

  Literals input(const Cell &cell, StringRef pin) {
    return llvm::map_to_vector(cell.bits(pin),
                               [&](const json::Value &bit) { return wire(bit, cell.token); });
  }

  /// The operand of an arithmetic cell, widened to at least `width` bits.
  Literals extended(const Cell &cell, StringRef pin, size_t width) {
    Literals bits = input(cell, pin);
    const Literal fill = cell.has((pin + "_SIGNED").str()) && !bits.empty() ? bits.back() : 0;
    bits.resize(std::max(width, bits.size()), fill);
    return bits;
  }

  void addCell(const Cell &cell, StringRef name) {
    const bool isMemory = cell.type == "$mem_v2";
    const bool isClocked = cell.type.contains_insensitive("FF") ||
                           (isMemory && (cell.has("WR_PORTS") || cell.has("RD_CLK_ENABLE")));
    if (isClocked || cell.type.contains_insensitive("LATCH"))
      fail(places(cell.token), "this makes a ", isClocked ? "flip-flop" : "latch",
           ", but a circuit must be combinational: give every wire a value on every path");
    if (cell.type == "$_TBUF_")
      failAtHighImpedance(cell.token);
    const Literals values = isMemory ? readMemory(cell, name) : evaluate(cell);
    for (const auto [index, bit] : llvm::enumerate(cell.bits(isMemory ? "RD_DATA" : "Y"))) {
      // An error about this wire names it, so it keeps the token of its declaration if it has one.
      const Literal driven = drivenWire(bit, cell.token);
      draft.drive(driven, index < values.size() ? values[index] : 0, draft.nodes[driven / 2].token);
    }
  }

  Literals evaluate(const Cell &cell) {
    if (llvm::is_contained({"$mux", "$_MUX_", "$pmux", "$bmux"}, cell.type))
      return multiplex(cell);
    if (llvm::is_contained({"$shiftx", "$shift", "$shr"}, cell.type)) {
      const size_t width = cell.bits("Y").size();
      const bool fillsZeros = cell.type != "$shiftx";
      return selectors(cell).slice(extended(cell, "A", fillsZeros ? width : 0),
                                   {input(cell, "B"), cell.has("B_SIGNED"), fillsZeros}, 0, width);
    }
    if (cell.type == "$eq")
      return {compare(cell)};
    if (StringRef family = cell.type; family.consume_front("$_") && family.consume_back("_")) {
      const json::Object &pins = member(cell.object, "connections");
      Literals operands;
      for (const StringRef pin : {"A", "B"})
        if (pins.get(pin) != nullptr)
          llvm::append_range(operands, input(cell, pin));
      if (const std::optional<Literal> value = buildBasicGate(draft, family, operands, cell.token))
        return {*value};
    }
    fail(places(cell.token), "Yosys could not turn this '", cell.type, "' into gates");
  }

  Literal compare(const Cell &cell) {
    const auto isUnknown = [](const json::Value &bit) { return bit.getAsString() == "x"; };
    if (llvm::any_of(cell.bits("A"), isUnknown) || llvm::any_of(cell.bits("B"), isUnknown))
      return 0; // It is never true, so an `if` takes its other branch.
    const size_t width = std::max(cell.bits("A").size(), cell.bits("B").size());
    const Literals lhs = extended(cell, "A", width);
    Literals agreements = extended(cell, "B", width);
    for (const auto [bit, other] : llvm::zip_equal(agreements, lhs))
      bit = draft.foldedGate(Draft::Kind::Xor, bit, other, cell.token) ^ 1;
    llvm::erase(agreements, 1U);
    return draft.allOf(std::move(agreements), cell.token);
  }

  Literals multiplex(const Cell &cell) {
    const size_t width = cell.bits("Y").size();
    const Literals a = input(cell, "A");
    const Literals b = cell.type == "$bmux" ? Literals() : input(cell, "B");
    const Literals conditions = input(cell, "S");
    Selectors builder = selectors(cell);
    Literals values;
    for (size_t bit = 0; bit < width; ++bit)
      if (cell.type == "$bmux")
        values.push_back(builder.slice(columnOf(a, width, bit), {conditions}, 0, 1).front());
      else if (conditions.size() != 1)
        values.push_back(builder.oneOf(conditions, columnOf(b, width, bit), a[bit]));
      else if (cell.bits("A")[bit].getAsString() == "x" || cell.bits("B")[bit].getAsString() == "x")
        values.push_back(a[bit] | b[bit]); // The x takes the other's value.
      else
        values.push_back(builder.either(conditions.front(), a[bit], b[bit]));
    return values;
  }

  Literals readMemory(const Cell &cell, StringRef name) {
    const StringRef contents = cell.digits("INIT");
    if (!name.starts_with("$") && contents.contains('x')) { // The others come from a `case`.
      if (contents.find_first_not_of('x') == StringRef::npos)
        fail(places(cell.token), "nothing gives the memory '", name, "' its contents");
      emitWarning(places(cell.token))
          << "part of the memory '" << name << "' has no contents, and may read as any value";
    }
    const Literals words = llvm::map_to_vector(llvm::reverse(contents),
                                               [](char digit) -> Literal { return digit == '1'; });
    const auto number = [&](StringRef parameter) {
      return APInt(32, cell.digits(parameter), 2).getSExtValue();
    };
    const Literals addresses = input(cell, "RD_ADDR");
    const int64_t width = number("WIDTH");
    const int64_t offset = number("OFFSET");
    Literals values;
    for (int64_t port = 0; port < number("RD_PORTS"); ++port) {
      const ArrayRef address = ArrayRef(addresses).slice(port * number("ABITS"), number("ABITS"));
      for (int64_t bit = 0; bit < width; ++bit)
        values.push_back(selectors(cell)
                             .slice(columnOf(words, width, bit), {address, offset < 0}, -offset, 1)
                             .front());
    }
    return values;
  }

  Selectors selectors(const Cell &cell) { return {draft, multiplexers, cell.token}; }

  const Netlist &netlist;
  const Places &places;
  Draft draft;
  Multiplexers multiplexers;
  DenseMap<int64_t, Literal> wires;
};

Netlist::Netlist(std::string text, Yosys &yosys, const Places &places, Token start)
    : text(json::isUTF8(text) ? std::move(text) : json::fixUTF8(text)), yosys(yosys),
      places(places), start(start) {
  llvm::Expected<json::Value> parsed = json::parse(this->text);
  if (!parsed)
    throw Error(Status::Resource, "cannot read what Yosys wrote: " + toString(parsed.takeError()));
  design = std::move(*parsed);
}

std::vector<std::string> Netlist::modules() const {
  std::vector<std::string> names;
  for (const auto &[name, module] : inOrderOfName(member(expect(design.getAsObject()), "modules")))
    names.push_back(name.str());
  return names;
}

Token Netlist::declarationOf(StringRef wire) const {
  const json::Object &module = onlyModule(design);
  const json::Object *net = member(module, "netnames").getObject(wire);
  const Token moduleToken = placeOf(module, yosys, start);
  return net != nullptr ? placeOf(*net, yosys, moduleToken) : moduleToken;
}

/// A parsed object forgets the order of its members.
std::vector<std::string> Netlist::ports() const {
  std::vector<std::string> names;
  const StringRef ports =
      StringRef(text).split("\n      \"ports\": {").second.split("\n      }").first;
  for (StringRef line : llvm::split(ports, '\n'))
    if (line.consume_back(": {"))
      names.push_back(llvm::cantFail(json::parse<std::string>(line)));
  return names;
}

Draft Netlist::read(ArrayRef<std::string> ports) const { return Reader(*this).read(ports); }

} // namespace ringsmith::verilog
