#include "frontend/netlist/Yosys.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace mlir;

namespace ringsmith {
namespace {

class Stream {
public:
  Stream(Location loc, StringRef content) : loc(loc) {
    int descriptor = -1;
    require(llvm::sys::fs::createTemporaryFile("ringsmith", "yosys", descriptor, path));
    remover.setFile(path);
    llvm::raw_fd_ostream stream(descriptor, true);
    stream << content;
    stream.close();
    const std::error_code failure = stream.error();
    stream.clear_error();
    require(failure);
  }

  [[nodiscard]] std::string read() const {
    const auto buffer = llvm::MemoryBuffer::getFile(path);
    require(buffer.getError());
    return (*buffer)->getBuffer().str();
  }

  SmallString<128> path;

private:
  void require(std::error_code failure) const {
    if (failure)
      fail(loc, "cannot use a temporary file for Yosys: ", failure.message());
  }

  Location loc;
  llvm::FileRemover remover;
};

/// Yosys writes "FILE:LINE: " before the severity, or "(FILE:LINE)" in the text, if it knows a
/// place.
YosysMessage parseMessage(StringRef place, StringRef text) {
  if (const unsigned line = lastLineIn(place); line != 0 || place.starts_with(kYosysInputName))
    return {line, text.trim().str()};
  return {lastLineIn(text), (place + text.trim()).str()};
}

std::vector<YosysMessage> parseWarnings(StringRef log) {
  std::vector<YosysMessage> warnings;
  for (const StringRef line : llvm::split(log, '\n'))
    if (const auto [place, text] = line.split("Warning: "); !text.empty())
      warnings.push_back(parseMessage(place, text));
  return warnings;
}

YosysMessage parseError(StringRef log) {
  const size_t at = log.rfind("ERROR: ");
  if (at == StringRef::npos)
    return {0, ("stopped without saying why: " + log.trim().take_back(500)).str()};
  return parseMessage(log.slice(log.rfind('\n', at) + 1, at), log.substr(at).split(' ').second);
}

/// `rule` is "OUTPUTS: INPUTS" as make reads it, with a backslash before each blank of a name.
std::vector<std::string> parseFilesRead(StringRef rule, StringRef folder) {
  std::vector<std::string> files;
  std::string name;
  for (const StringRef word : llvm::split(rule.split(": ").second.rtrim('\n'), ' ')) {
    name += word;
    if (word.ends_with("\\")) {
      name.back() = ' ';
      continue;
    }
    if (!name.empty() && name != kYosysInputName)
      files.push_back(folder.empty() || name.starts_with('/') ? name : (folder + "/" + name).str());
    name.clear();
  }
  return files;
}

} // namespace

unsigned lastLineIn(StringRef places) {
  unsigned line = 0;
  StringRef rest = places.rsplit(kYosysInputName).second;
  return rest.consume_front(":") && !rest.consumeInteger(10, line) ? line : 0;
}

YosysRun runYosys(const Source &source, const Twine &script) {
  const Location start = source.locate(1, 1);
  const llvm::ErrorOr<std::string> yosys = llvm::sys::findProgramByName("yosys");
  if (!yosys)
    fail(start, "Verilog is read by the program 'yosys', which is not on the PATH; install the "
                "package of that name");
  const Stream input(start, source.text);
  const Stream output(start, "");
  const Stream log(start, "");
  const Stream dependencies(start, "");
  // It runs in the source's folder, where an `include looks.
  const StringRef folder = llvm::sys::path::parent_path(source.name.getValue());
  const std::string inFolder = ("--chdir=" + (folder.empty() ? "." : folder)).str();
  const std::string commands = ("read_verilog -sv " + kYosysInputName + "; " + script).str();
  SmallString<128> rulePath = dependencies.path;
  if (const std::error_code failure = llvm::sys::fs::make_absolute(rulePath))
    fail(start, "cannot use a temporary file for Yosys: ", failure.message());
  const int status = llvm::sys::ExecuteAndWait(
      "/usr/bin/env", {"env", inFolder, *yosys, "-q", "-E", rulePath, "-p", commands}, std::nullopt,
      {input.path.str(), output.path.str(), log.path.str()});
  const std::string messages = log.read();
  return {output.read(), parseWarnings(messages),
          status == 0 ? std::nullopt : std::optional(parseError(messages)),
          parseFilesRead(dependencies.read(), folder)};
}

} // namespace ringsmith
