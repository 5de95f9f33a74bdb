#include "frontend/verilog/Verilog.h"

#include "frontend/verilog/Netlist.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace ringsmith::verilog {
namespace {

constexpr StringRef kOnlyClassic = "only Yosys's classic parser takes this design, and it ";
constexpr StringRef kLosesDefaults =
    "would give any value where no arm of this `case` matches; make it a plain `case`";

/// One parser's try at a design. It refuses the slips that Yosys lets pass.
class Attempt {
public:
  /// How well a refusal is likely to name the design's fault, and not a limit of the parser.
  enum class Insight : uint8_t { None, Place, Netlist };

  Attempt(Parser parser, const Files &files, Yosys &yosys, const Places &places,
          const ReadOptions &options)
      : parser(parser), files(files), yosys(yosys), places(places), options(options),
        start(files.roots.front().text.take_front(0)) {}

  Draft run() {
    if (parser == Parser::Classic)
      refuseWhatClassicMisreads();
    std::string top = options.top;
    const std::vector<std::string> unused = files.outline.unusedModules();
    if (top.empty() && (parser == Parser::Classic || !llvm::all_of(unused, isPlainName)))
      top = chooseTop(unused);
    Netlist netlist = synthesize(top);
    if (!top.empty())
      return read(netlist, top);
    // To slang, a module that contains itself is used.
    const std::vector<std::string> made = netlist.modules();
    std::vector<std::string> candidates = made;
    for (const std::string &name : unused)
      if (files.outline.isRecursive(name) && !llvm::is_contained(made, name))
        candidates.push_back(name);
    top = chooseTop(candidates);
    return made == std::vector{top} ? read(netlist, top) : read(synthesize(top), top);
  }

  Insight insight = Insight::Place;

private:
  [[nodiscard]] Location locate(const Message &message) const {
    return places(message.place.value_or(start));
  }

  void refuseWhatClassicMisreads() const {
    // It gives wrong values where such a part reaches below the vector.
    if (const std::optional<Token> part = files.outline.findFallingAssignment())
      fail(places(*part), kOnlyClassic,
           "can misread an assignment to a part with '-:'; write it with '+:'");
    if (const std::optional<Token> word = files.outline.findCaseQualifier())
      fail(places(*word), kOnlyClassic, kLosesDefaults);
    if (const std::optional<Token> name = files.overridden)
      fail(places(*name), kOnlyClassic, "would let this override -D; put it under `ifndef");
  }

  [[nodiscard]] std::string chooseTop(std::vector<std::string> names) const {
    if (names.size() > 1)
      llvm::erase_if(names, [&](const std::string &name) { return !files.outline.hasBody(name); });
    if (names.empty())
      fail(places(start), "this file has no module with a body that no other module uses");
    if (names.size() > 1)
      fail(places(start), "the circuit could be any of the modules ", llvm::join(names, ", "),
           "; name one with --top");
    return names.front();
  }

  Netlist synthesize(StringRef top) {
    Synthesis synthesis = yosys.synthesize(parser, top);
    messages = std::move(synthesis.messages);
    for (const Message &message : messages) {
      refuseTwoDrivers(message.text); // Later passes may fail on them.
      if (!message.isError)
        continue;
      if (!message.place || StringRef(message.text).starts_with("unknown module '$"))
        insight = Insight::None;
      if (StringRef(message.text).contains("--udp-handling"))
        fail(locate(message), "a user-defined primitive cannot be read; write it as a module");
      fail(locate(message), message.text);
    }
    if (parser != Parser::Classic)
      insight = Insight::Netlist;
    return {std::move(synthesis.netlist), yosys, places, start};
  }

  Draft read(const Netlist &netlist, StringRef top) {
    if (netlist.modules().empty())
      fail(places(start), "the module '", top, "' has no body");
    for (const auto &[name, value] : options.defines)
      if (!files.usesMacro(name) && !files.outline.hasParameter(top, name))
        fail(places(start), "cannot define ", name, ": the module '", top,
             "' has no parameter of that name, and no file uses such a macro");
    llvm::StringSet<> seen;
    for (const Message &warning : messages) {
      refuseSlip(warning);
      if (isWorthShowing(warning) && seen.insert(warning.text).second)
        emitWarning(locate(warning)) << warning.text;
    }
    return netlist.read(parser == Parser::Classic ? netlist.ports() : orderPorts(netlist, top));
  }

  /// Slang loses the order of the module's header.
  [[nodiscard]] std::vector<std::string> orderPorts(const Netlist &netlist, StringRef top) const {
    llvm::StringMap<size_t> positions;
    for (const Token word : files.outline.portListOf(top))
      positions.try_emplace(word, positions.size());
    std::map<size_t, std::string> ports;
    for (const std::string &port : netlist.ports()) {
      const auto found = positions.find(unescape(port));
      if (found == positions.end())
        fail(places(netlist.declarationOf(port)), "cannot tell the place of the port '", port,
             "' in the module's header; write its name there, outside any macro's arguments");
      ports[found->second] = port;
    }
    const auto ordered = llvm::make_second_range(ports);
    return {ordered.begin(), ordered.end()};
  }

  void refuseTwoDrivers(StringRef text) const {
    if (!text.consume_front("multiple conflicting drivers for ")) // MODULE.\INSTANCE.WIRE [3]:
      return;
    const auto [module, wire] = text.rtrim(':').split(" [").first.split(".\\");
    fail(places(files.outline.findName(module, wire.split('.').first).value_or(start)),
         "the wire '", wire.empty() ? module : wire, "' has two drivers");
  }

  void refuseSlip(const Message &warning) const {
    const StringRef text = warning.text;
    const auto changesWidthHere = [&](const Message &other) {
      return StringRef(other.name).contains("width-") && locate(other) == locate(warning);
    };
    if (text.contains("is implicitly declared") ||
        (warning.name == "implicit-net" && llvm::any_of(messages, changesWidthHere)))
      fail(locate(warning), text.rtrim('.'), "; declare the wire, or correct its name");
    if (text.contains("Resizing cell port") || StringRef(warning.name).starts_with("port-width-"))
      fail(locate(warning), text.rtrim('.'), "; connect a value of the port's width");
    if (text.contains("`full_case' comment"))
      fail(locate(warning), kOnlyClassic, kLosesDefaults);
    if (text.contains("out of bounds"))
      fail(locate(warning), text.rtrim('.'), "; select only bits that are declared");
    if (text.starts_with("high-impedance state"))
      fail(locate(warning), "a circuit cannot have the high-impedance value z");
  }

  /// The reader finds loops and drivers itself, bit by bit, and most of slang's warnings are lint.
  static bool isWorthShowing(const Message &warning) {
    if (!warning.name.empty())
      return warning.name == "vector-overflow" || warning.name == "redef-macro";
    return llvm::none_of(
        std::array{"found logic loop", "is used but has no driver", "Driver-driver conflict",
                   "non-edge sensitivity", "with list of registers", "support for tri-state"},
        [&](StringRef phrase) { return StringRef(warning.text).contains(phrase); });
  }

  Parser parser;
  const Files &files;
  Yosys &yosys;
  const Places &places;
  const ReadOptions &options;
  Token start;
  std::vector<Message> messages;
};

} // namespace
} // namespace ringsmith::verilog

namespace ringsmith {

Draft parseVerilog(llvm::SourceMgr &sources, const Source &source, Places &places,
                   const ReadOptions &options) {
  using namespace verilog;
  Files files(sources, source, places, options);
  Yosys yosys(files, options);
  MLIRContext *context = source.name.getContext();

  // What is reported comes from the parser that succeeds, or else from the one that saw most.
  std::optional<Draft> draft;
  std::optional<Attempt::Insight> best;
  std::vector<Diagnostic> reported;
  for (const Parser parser : {Parser::Slang, Parser::Slang2005, Parser::Classic}) {
    if (draft || (parser == Parser::Slang2005 && best == Attempt::Insight::Netlist))
      continue;
    std::vector<Diagnostic> held;
    const ScopedDiagnosticHandler holder(
        context, [&](Diagnostic &diagnostic) { held.push_back(std::move(diagnostic)); });
    Attempt attempt(parser, files, yosys, places, options);
    try {
      draft = attempt.run();
    } catch (const ReadFailure &) {
      if (best >= attempt.insight && (parser != Parser::Classic || best != Attempt::Insight::None))
        continue;
      best = attempt.insight;
    }
    reported = std::move(held);
  }
  for (Diagnostic &diagnostic : reported)
    context->getDiagEngine().emit(std::move(diagnostic));
  if (!draft)
    throw ReadFailure();
  return std::move(*draft);
}

} // namespace ringsmith
