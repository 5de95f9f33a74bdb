#include "frontend/netlist/VerilogChecks.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"

using namespace mlir;
namespace json = llvm::json;

namespace ringsmith {
namespace {

Location locateLine(const Source &source, unsigned line) {
  return source.locate(std::max(line, 1U), 1);
}

/// The first line of a member of `kind`, "cells" or "netnames", that `isMeant(module, name)`; or 0.
/// Yosys names these in some messages, but gives no place.
unsigned findLine(const Source &source, StringRef top, StringRef kind,
                  function_ref<bool(StringRef, StringRef)> isMeant) {
  json::Value design = nullptr;
  if (llvm::Expected<json::Value> parsed = json::parse(
          runYosys(source, "hierarchy -top " + top + "; proc -norom -noopt; write_json").output))
    design = std::move(*parsed);
  else
    llvm::consumeError(parsed.takeError());
  static const json::Object kEmpty;
  const auto member = [](const json::Value &value, StringRef name) -> const json::Object & {
    const json::Object *object = value.getAsObject();
    const json::Object *found = object != nullptr ? object->getObject(name) : nullptr;
    return found != nullptr ? *found : kEmpty;
  };
  unsigned first = 0;
  for (const auto &[moduleName, module] : member(design, "modules"))
    for (const auto &[name, item] : member(module, kind)) {
      const unsigned line = lastLineIn(member(item, "attributes").getString("src").value_or(""));
      if (line != 0 && (first == 0 || line < first) && isMeant(moduleName, name))
        first = line;
    }
  return first;
}

unsigned lineOf(const Source &source, const YosysMessage &message, StringRef top) {
  const StringRef text = message.text;
  if (message.line != 0 || top.empty() || !text.contains("cell "))
    return message.line;
  return findLine(source, top, "cells", [&](StringRef module, StringRef cell) {
    return text.contains(("port " + module + "." + cell + ".").str()) ||
           text.contains((module + "' in cell `\\" + cell + "'").str());
  });
}

/// `bit` reads "MODULE.\WIRE [3]:", or has no index.
[[noreturn]] void failAtTwoDrivers(const Source &source, StringRef bit, StringRef top) {
  const StringRef wire = bit.rtrim(':').split(" [").first;
  const unsigned line = findLine(source, top, "netnames", [&](StringRef module, StringRef name) {
    return wire == (module + ".\\" + name).str();
  });
  fail(locateLine(source, line), "the wire '",
       wire.contains(".\\") ? wire.rsplit(".\\").second : wire, "' has two drivers");
}

/// What to do about a warning that means wrong values; empty for any other.
StringRef remedyFor(StringRef warning) {
  if (warning.contains("is implicitly declared"))
    return "Declare the wire, or correct its name.";
  if (warning.contains("Resizing cell port"))
    return "Connect a value of the port's width.";
  if (warning.contains("out of bounds"))
    return "Select only bits that are declared.";
  return "";
}

} // namespace

void checkMessages(const Source &source, const YosysRun &run, StringRef top) {
  llvm::StringSet<> seen;
  for (const YosysMessage &warning : run.warnings) {
    StringRef text = warning.text;
    if (text.consume_front("multiple conflicting drivers for "))
      failAtTwoDrivers(source, text, top);
    // The reader finds these bit by bit; Yosys also sees a loop where a vector feeds its own bits.
    if (text.starts_with("found logic loop") || text.ends_with("is used but has no driver.") ||
        text.starts_with("Driver-driver conflict"))
      continue;
    if (!seen.insert((Twine(warning.line) + ":" + text).str()).second)
      continue;
    const Location loc = locateLine(source, lineOf(source, warning, top));
    if (const StringRef remedy = remedyFor(text); !remedy.empty())
      fail(loc, "Yosys: ", text, " ", remedy);
    emitWarning(loc) << "Yosys: " << text;
  }
  if (run.error)
    fail(locateLine(source, lineOf(source, *run.error, top)), "Yosys: ", run.error->text);
}

void checkMemories(const Source &source, StringRef listing) {
  unsigned line = 0;
  StringRef name;
  for (StringRef entry : llvm::split(listing, '\n')) {
    entry = entry.trim();
    if (entry.consume_front("attribute \\src ")) {
      line = lastLineIn(entry);
    } else if (entry.consume_front("cell $mem_v2 ")) {
      name = entry.ltrim('\\');
    } else if (entry.consume_front("parameter \\INIT ") && entry.contains('x')) {
      if (entry.split('\'').second.find_first_not_of('x') == StringRef::npos)
        fail(locateLine(source, line), "nothing gives the memory '", name, "' its contents");
      emitWarning(locateLine(source, line))
          << "part of the memory '" << name << "' has no contents, and may read as any value";
    }
  }
}

} // namespace ringsmith
