#include "frontend/netlist/Yosys.h"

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

/// Yosys ends with "ERROR: text", after "FILE:LINE: " if it knows the place.
[[noreturn]] void report(const Source &source, StringRef log) {
  const size_t at = log.rfind("ERROR: ");
  if (at == StringRef::npos)
    fail(source.locate(1, 1), "Yosys stopped without saying why: ", log.trim().take_back(500));
  StringRef place = log.slice(log.rfind('\n', at) + 1, at);
  const StringRef message = log.substr(at).split(' ').second.trim();
  unsigned line = 1;
  if (place.consume_front(kYosysInputName) && place.consume_front(":") &&
      !place.consumeInteger(10, line))
    place = "";
  fail(source.locate(std::max(line, 1U), 1), "Yosys: ", place, message);
}

} // namespace

std::string runYosys(const Source &source, const Twine &script) {
  const Location start = source.locate(1, 1);
  const llvm::ErrorOr<std::string> yosys = llvm::sys::findProgramByName("yosys");
  if (!yosys)
    fail(start, "Verilog is read by the program 'yosys', which is not on the PATH; install the "
                "package of that name");
  const Stream input(start, source.text);
  const Stream output(start, "");
  const Stream log(start, "");
  // It runs in the source's folder, where an `include looks.
  const StringRef folder = llvm::sys::path::parent_path(source.name.getValue());
  const std::string inFolder = ("--chdir=" + (folder.empty() ? "." : folder)).str();
  const std::string commands = ("read_verilog -sv " + kYosysInputName + "; " + script).str();
  if (llvm::sys::ExecuteAndWait("/usr/bin/env", {"env", inFolder, *yosys, "-q", "-p", commands},
                                std::nullopt,
                                {input.path.str(), output.path.str(), log.path.str()}) != 0)
    report(source, log.read());
  return output.read();
}

} // namespace ringsmith
