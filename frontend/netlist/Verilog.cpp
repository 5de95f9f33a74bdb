// Combinational Verilog. Yosys maps it to single-bit cells, and its JSON says where each came from.
#include "frontend/netlist/VerilogChecks.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace mlir;
namespace json = llvm::json;

namespace ringsmith {
namespace {

using Literal = Draft::Literal;
using Kind = Draft::Kind;

/// Nothing here may turn an undriven wire into a constant, or the reader could not refuse it.
std::string synthesisScript(StringRef top) {
  return ("hierarchy -check -top " + top + "; proc -norom -noopt; " + kCheckDrivers +
          "; opt_expr -keepdc; flatten; opt_expr -keepdc; opt_clean; wreduce -keepdc; alumacc; "
          "memory_collect; " +
          kListMemories + "; memory_map; techmap; opt_expr -keepdc; opt_clean; write_json")
      .str();
}

/// Only such a name can go into a script.
bool isPlainName(StringRef name) {
  return !name.empty() && !llvm::isDigit(name[0]) && name[0] != '$' &&
         llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_' || c == '$'; });
}

/// The one module that no other uses.
std::string findTop(const Source &source) {
  const YosysRun listing = runYosys(source, "tee -q -o /dev/stdout ls * */c:* %M %d");
  if (listing.error) // Otherwise the synthesis repeats the warnings.
    checkMessages(source, listing, "");
  SmallVector<StringRef> names;
  for (const StringRef line : llvm::split(listing.output, '\n'))
    if (line.starts_with("  "))
      names.push_back(line.trim());
  if (names.empty())
    fail(source.locate(1, 1), "this file has no module with a body that no other module uses");
  if (names.size() > 1)
    fail(source.locate(1, 1), "the circuit could be any of the modules ", llvm::join(names, ", "),
         "; name one with --top");
  return names[0].str();
}

class Reader {
public:
  Reader(const Source &source, const Places &places) : places(places), draft(places) {
    source.text.split(lines, '\n');
  }

  Draft read(StringRef text, StringRef top) {
    llvm::Expected<json::Value> parsed = json::parse(text);
    if (!parsed)
      fail(places(lines[0]), "cannot read what Yosys wrote: ", toString(parsed.takeError()));
    const json::Object &module = member(member(asObject(*parsed), "modules"), top);
    moduleToken = tokenOf(module, lines[0].take_front(0));
    const json::Object &nets = member(module, "netnames");
    for (const auto &[name, net] : inOrderOfName(nets))
      if (const Token token = tokenOf(*net, {}); !token.empty() && !name.starts_with("$"))
        for (const json::Value &bit : bitsOf(*net, "bits"))
          if (bit.getAsInteger())
            wire(bit, token);

    // An object forgets the order of its members, which is that of the module's header.
    auto ports = inOrderOfName(member(module, "ports"));
    const StringRef listed =
        text.substr(text.find("\"ports\": {", text.find(("\"" + top + "\": {").str())) + 1);
    llvm::stable_sort(ports, [&](const auto &a, const auto &b) {
      return listed.find(("\"" + a.first + "\": {").str()) <
             listed.find(("\"" + b.first + "\": {").str());
    });
    for (const auto &[name, port] : ports)
      addPort(name, *port, tokenOf(member(nets, name), moduleToken));
    for (const auto &[name, cell] : inOrderOfName(member(module, "cells")))
      addCell(*cell);
    return std::move(draft);
  }

private:
  template <typename T>
  const T &expect(const T *found) const {
    if (found == nullptr)
      fail(places(lines[0]), "Yosys wrote a netlist of a form that this reader does not know");
    return *found;
  }
  const json::Object &asObject(const json::Value &value) const {
    return expect(value.getAsObject());
  }
  const json::Object &member(const json::Object &object, StringRef name) const {
    return expect(object.getObject(name));
  }
  const json::Array &bitsOf(const json::Object &object, StringRef name) const {
    return expect(object.getArray(name));
  }
  std::vector<std::pair<StringRef, const json::Object *>>
  inOrderOfName(const json::Object &object) const {
    std::vector<std::pair<StringRef, const json::Object *>> members;
    for (const auto &[name, value] : object)
      members.emplace_back(name, &asObject(value));
    llvm::sort(members, llvm::less_first());
    return members;
  }

  /// From an attribute such as "FILE:3.9-3.14|FILE:...", the last place that is in the source.
  Token tokenOf(const json::Object &object, Token otherwise) const {
    Token token = otherwise;
    for (StringRef place :
         llvm::split(member(object, "attributes").getString("src").value_or(""), '|')) {
      size_t line = 0;
      size_t column = 0;
      if (place.consume_front(kYosysInputName) && place.consume_front(":") &&
          !place.consumeInteger(10, line) && place.consume_front(".") &&
          !place.consumeInteger(10, column) && line - 1 < lines.size())
        token = lines[line - 1].substr(column - 1).take_while([](char c) {
          return llvm::isAlnum(c) || c == '_';
        });
    }
    return token;
  }

  Literal wire(const json::Value &bit, Token token) {
    if (const std::optional<int64_t> number = bit.getAsInteger()) {
      Literal &known = wires[*number];
      return known != 0 ? known : known = draft.newWire(token);
    }
    if (bit.getAsString() == "z")
      fail(places(token), "a circuit cannot have the high-impedance value z");
    return bit.getAsString() == "1" ? 1 : 0; // An x may be anything.
  }

  Literal drivenWire(const json::Value &bit, Token token) {
    if (!bit.getAsInteger())
      fail(places(token), "this drives a wire that is also tied to a constant");
    return wire(bit, token);
  }

  void addPort(StringRef name, const json::Object &port, Token token) {
    const std::optional<StringRef> direction = port.getString("direction");
    if (direction == "inout")
      fail(places(token), "the port '", name, "' is inout; a circuit has only inputs and outputs");
    for (const auto [index, bit] : llvm::enumerate(bitsOf(port, "bits"))) {
      const std::string pin = (name + "[" + Twine(index) + "]").str();
      if (direction == "input")
        draft.addInput({pin, drivenWire(bit, token), token});
      else if (bit.getAsString() == "x")
        fail(places(token), "nothing gives the output '", pin, "' a value");
      else
        draft.addOutput({pin, wire(bit, token), token});
    }
  }

  void addCell(const json::Object &cell) {
    const Token token = tokenOf(cell, moduleToken);
    const StringRef type = cell.getString("type").value_or("");
    auto bit = [&](StringRef pin) -> const json::Value & {
      return bitsOf(member(cell, "connections"), pin).front();
    };
    auto input = [&](StringRef pin) { return wire(bit(pin), token); };
    auto gate = [&](Kind kind, Literal lhs, Literal rhs) {
      return draft.gate(kind, lhs, rhs, token);
    };
    if (type.contains_insensitive("FF") || type.contains_insensitive("LATCH"))
      fail(places(token), "this makes a ", type.contains_insensitive("FF") ? "flip-flop" : "latch",
           ", but a circuit must be combinational: give every wire a value on every path");
    if (!llvm::is_contained({"$_NOT_", "$_BUF_", "$_AND_", "$_OR_", "$_XOR_", "$_XNOR_", "$_MUX_"},
                            type))
      fail(places(token), "Yosys could not turn this '", type, "' into gates");

    const Literal a = input("A");
    Literal value = type == "$_NOT_" ? a ^ 1 : a;
    if (type == "$_AND_")
      value = gate(Kind::And, a, input("B"));
    else if (type == "$_OR_")
      value = draft.anyOf({a, input("B")}, token);
    else if (type == "$_XOR_" || type == "$_XNOR_")
      value = gate(Kind::Xor, a, input("B")) ^ (type == "$_XNOR_" ? 1 : 0);
    if (type == "$_MUX_") {
      const Literal difference = gate(Kind::Xor, a, input("B"));
      value = gate(Kind::Xor, a, gate(Kind::And, input("S"), difference));
    }
    // An error about this wire names it, so it keeps the token of its declaration if it has one.
    const Literal driven = drivenWire(bit("Y"), token);
    draft.drive(driven, value, draft.nodes[driven / 2].token);
  }

  const Places &places;
  Draft draft;
  SmallVector<StringRef> lines;
  Token moduleToken;
  DenseMap<int64_t, Literal> wires;
};

} // namespace

Draft parseVerilog(llvm::SourceMgr &sources, const Source &source, const Places &places,
                   StringRef top) {
  const std::string name = top.empty() ? findTop(source) : top.str();
  if (!isPlainName(name))
    fail(source.locate(1, 1), "the top module needs a name of letters, digits, _ and $, not '",
         name, "'");
  const YosysRun run = runYosys(source, synthesisScript(name));
  checkMessages(source, run, name);
  for (const std::string &file : run.filesRead) // So that no output replaces one.
    loadSource(sources, file, source.locate(1, 1));
  const StringRef output = run.output;
  const size_t netlistStart = output.find("{\n  \"creator\"");
  checkMemories(source, output.take_front(netlistStart));
  return Reader(source, places).read(output.substr(netlistStart), name);
}

} // namespace ringsmith
