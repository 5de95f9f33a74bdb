#include "frontend/verilog/Yosys.h"

#include "runtime/common/process/Child.h"
#include "runtime/common/process/Installation.h"
#include "runtime/common/support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

#include <cstring>
#include <fcntl.h>
#include <unistd.h>

using namespace mlir;
namespace fs = llvm::sys::fs;

namespace ringsmith::verilog {
namespace {

constexpr StringRef kSlangOptions =
    "-j 1 -D YOSYS --no-proc --single-unit --ignore-timing --ignore-assertions "
    "--allow-use-before-declare "
    "--unroll-limit 1000000 --diag-source=false -Wimplicit-net -Wport-width-expand "
    "-Wport-width-trunc -Wwidth-expand -Wwidth-trunc";

/// Yosys has no gates for `**`. This squares and multiplies.
constexpr StringRef kPowerMap = R"(
(* techmap_celltype = "$pow" *)
module power #(parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1)
    (input [A_WIDTH-1:0] A, input [B_WIDTH-1:0] B, output [Y_WIDTH-1:0] Y);
  wire [Y_WIDTH-1:0] squares[0:B_WIDTH], products[0:B_WIDTH];
  assign squares[0] = {{Y_WIDTH{A_SIGNED && A[A_WIDTH-1]}}, A}, products[0] = 1;
  genvar i;
  for (i = 0; i < B_WIDTH; i = i + 1)
    assign squares[i+1] = squares[i] * squares[i],
           products[i+1] = B[i] ? products[i] * squares[i] : products[i];
  assign Y = B_SIGNED && B[B_WIDTH-1] && A != 1 && !(A_SIGNED && &A) ? 0 : products[B_WIDTH];
endmodule
)";

/// Slang ties a variable that nothing assigns to x. This leaves it undriven, as a net would be.
constexpr StringRef kUnassignedMap = R"(
(* techmap_celltype = "$buf" *)
module unassigned #(parameter WIDTH = 1, _TECHMAP_CONSTMSK_A_ = 0, _TECHMAP_CONSTVAL_A_ = 0)
    (input [WIDTH-1:0] A, output [WIDTH-1:0] Y);
  wire _TECHMAP_FAIL_ = !(&_TECHMAP_CONSTMSK_A_ && _TECHMAP_CONSTVAL_A_ === {WIDTH{1'bx}});
endmodule
)";

/// No wire is ever x, so a constant with an x is identical to none, and differs from one only where
/// its other bits do. The reader does the same for `==`.
constexpr StringRef kUnknownMap = R"(
(* techmap_celltype = "$eqx $nex $ne" *)
module unknown #(parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1,
    _TECHMAP_CELLTYPE_ = "", _TECHMAP_CONSTMSK_A_ = 0, _TECHMAP_CONSTVAL_A_ = 0,
    _TECHMAP_CONSTMSK_B_ = 0, _TECHMAP_CONSTVAL_B_ = 0)
    (input [A_WIDTH-1:0] A, input [B_WIDTH-1:0] B, output [Y_WIDTH-1:0] Y);
  localparam WIDTH = A_WIDTH > B_WIDTH ? A_WIDTH : B_WIDTH;
  localparam [WIDTH-1:0] LEFT = _TECHMAP_CONSTMSK_A_ & _TECHMAP_CONSTVAL_A_,
                         RIGHT = _TECHMAP_CONSTMSK_B_ & _TECHMAP_CONSTVAL_B_;
  wire _TECHMAP_FAIL_ = (^LEFT === 1'bx) == (^RIGHT === 1'bx);
  wire [WIDTH-1:0] known;
  genvar i;
  for (i = 0; i < WIDTH; i = i + 1)
    assign known[i] = (LEFT[i] ^ RIGHT[i]) !== 1'bx;
  assign Y = _TECHMAP_CELLTYPE_ == "$ne" ? |((A ^ B) & known) : _TECHMAP_CELLTYPE_ == "$nex";
endmodule
)";

/// Makes Yosys warn of a wire that is read and has two drivers. On a copy, each assignment becomes
/// a cell, so that a constant counts as a driver; an inverter, because `opt_clean` removes buffers.
constexpr StringRef kCheckDrivers = "design -push-copy; simplemap t:$buf; insbuf -buf $_NOT_ A Y; "
                                    "opt_clean; check; design -pop";

/// Nothing here may turn an undriven wire into a constant, or the reader could not refuse it.
/// `unique` and `priority` would let Yosys give any value where no arm matches, or two do.
std::string synthesisScript(StringRef powerMap, StringRef unknownMap) {
  return ("delete t:$print t:$check; attrmap -remove full_case -remove parallel_case; "
          "proc -noopt; " +
          kCheckDrivers +
          "; setattr -unset keep_hierarchy -unset keep; setattr -mod -unset keep_hierarchy; "
          "flatten -noscopeinfo -nocleanup; simplemap t:$buf; techmap -map " +
          unknownMap + " t:$eqx t:$nex t:$ne; opt_expr -keepdc; techmap -autoproc -map " +
          powerMap +
          " t:$pow; opt_expr -keepdc; opt_clean; wreduce -keepdc; "
          "alumacc; memory_collect; techmap -dont_map $mux -dont_map $pmux -dont_map $bmux "
          "-dont_map $shiftx -dont_map $shift -dont_map $shr -dont_map $eq; opt_expr -keepdc; "
          "opt_clean; select A:top; write_json -selected")
      .str();
}

/// The start of a command, to which each of Yosys's own is added as one argument. Its makers ship
/// it as a module for one version of Python, so an installation carries that interpreter too.
std::vector<std::string> findYosys() {
  const std::string python = libraryFolder() / "bin/python";
  if (!fs::can_execute(python))
    throw Error(Status::Resource, "this installation is incomplete: it lacks " + python +
                                      "; in a checkout, `make build` makes every part");
  return {python, "-BESs", libraryFolder() / "yosys/run_yosys.py"};
}

/// A value of `-D`, which may be a number as `.circ` writes it.
std::string asVerilog(StringRef value) {
  const bool isHex = value.starts_with_insensitive("0x");
  if (APInt number;
      (isHex || value.starts_with_insensitive("0b")) && !value.getAsInteger(0, number))
    return llvm::utostr(std::max(32U, number.getActiveBits())) + (isHex ? "'h" : "'b") +
           value.drop_front(2).str();
  return value.str();
}

/// One argument in a command file of slang.
std::string quoteForSlang(StringRef text) {
  std::string quoted;
  for (const char letter : text) {
    if (!llvm::isAlnum(letter))
      quoted += '\\';
    quoted += letter;
  }
  return quoted;
}

} // namespace

Yosys::Yosys(Files &files, const ReadOptions &options)
    : files(files), options(options), program(findYosys()) {
  for (const Source &root : files.roots) {
    // Yosys could not read standard input again, nor skip a byte-order mark.
    fs::file_status status;
    const bool isAsRead = !fs::status(root.name.getValue(), status) &&
                          fs::is_regular_file(status) && status.getSize() == root.text.size();
    sharedRoots.push_back(isAsRead ? share(root.name.getValue()) : shareCopy(root, root.text));
  }
  for (const std::string &folder : files.folders)
    sharedFolders.try_emplace(folder, share(folder));
}

Yosys::~Yosys() {
  for (const int descriptor : descriptors)
    close(descriptor);
}

/// Yosys inherits the file open and knows it by number, so no name of the user's is in a script.
std::string Yosys::share(const Twine &path) {
  const int descriptor = open(path.str().c_str(), O_PATH);
  if (descriptor < 0)
    throw Error(Status::Resource, "cannot open " + path.str() + ": " + std::strerror(errno));
  descriptors.push_back(descriptor);
  return "/proc/self/fd/" + std::to_string(descriptor);
}

std::string Yosys::shareText(StringRef text) { return share(texts.emplace_back("v", text).path()); }

std::string Yosys::shareCopy(const Source &source, StringRef text) {
  hasCopies = true;
  std::string shared = shareText(text);
  if (fs::UniqueID identity{}; !fs::getUniqueID(shared, identity))
    files.addCopy(identity, source);
  return shared;
}

std::vector<std::string> Yosys::slangCommands(Parser parser, StringRef top) {
  // Slang fails on a top module whose name has to be escaped, so it gets a copy with a plain one.
  std::vector<std::string> roots = sharedRoots;
  std::string topName = top.str();
  const Token declared = files.outline.nameOf(top);
  for (const auto [root, shared] : llvm::zip_equal(files.roots, roots))
    if (!isPlainName(top) && declared.begin() >= root.text.begin() &&
        declared.end() <= root.text.end()) {
      topName.assign(top.size(), '_');
      shared = shareCopy(
          root, root.text.str().replace(declared.begin() - root.text.begin(), top.size(), topName));
    }

  std::string arguments = top.empty() ? "" : "--top=" + quoteForSlang(topName) + "\n";
  for (const auto &[name, value] : options.defines)
    arguments += (files.usesMacro(name) ? "-D " : "-G ") +
                 quoteForSlang(name + "=" + asVerilog(value)) + "\n";
  if (hasCopies) // Beside a copy there are other people's temporary files.
    arguments += "--incdir-first\n";
  for (const std::string &folder : files.folders)
    arguments += "-I " + sharedFolders.at(folder) + "\n";
  return {("read_slang " + kSlangOptions + (parser == Parser::Slang2005 ? " --std 1364-2005" : "") +
           " -f " + shareText(arguments) + " " + llvm::join(roots, " "))
              .str(),
          "techmap -map " + shareText(kUnassignedMap) + " t:$buf"};
}

std::vector<std::string> Yosys::classicCommands(StringRef top) {
  // A script has no quotes that every command honours.
  const auto word = [&](StringRef text) {
    if (text.starts_with("#") || text.ends_with(";") ||
        (text.starts_with("\"") && !text.ends_with("\"")) ||
        llvm::any_of(text, [](unsigned char letter) { return letter <= ' '; }))
      fail(files.roots.front().locate(1, 1), "Yosys cannot be given '", text, "' for this design");
    return text.str();
  };
  std::string flags;
  std::string hierarchy = "hierarchy -check -top " + word(("\\" + top).str());
  for (const std::string &folder : files.folders)
    flags += " -I" + sharedFolders.at(folder);
  for (const auto &[name, value] : options.defines)
    if (files.usesMacro(name))
      flags += " " + word("-D" + name + "=" + asVerilog(value));
    else
      hierarchy += " -chparam " + word(name) + " " + word(asVerilog(value));
  std::vector<std::string> commands;
  for (const auto &[root, shared] : llvm::zip_equal(files.roots, sharedRoots))
    commands.push_back(llvm::join_items(" ", "read_verilog -sv -icells -I",
                                        sharedFolders.at(folderOf(root)), flags, shared));
  commands.push_back(hierarchy);
  commands.emplace_back("techmap -map +/simcells.v t:$_ANDNOT_ t:$_ORNOT_ t:$_NMUX_ t:$_MUX[0-9]* "
                        "t:$_AOI* t:$_OAI*");
  return commands;
}

std::optional<Token> Yosys::locate(StringRef places) {
  std::optional<Token> token;
  for (const StringRef place : llvm::split(places, '|')) {
    auto [file, numbers] = place.rsplit(':');
    size_t line = 0;
    size_t column = 1;
    if (numbers.consumeInteger(10, line) ||
        (numbers.consume_front(".") && numbers.consumeInteger(10, column)))
      continue;
    const auto [known, isNew] = identities.try_emplace(file);
    if (fs::UniqueID identity{};
        isNew && !fs::getUniqueID((file.starts_with("/") ? "" : files.folders.front() + "/") + file,
                                  identity))
      known->second = identity;
    if (const std::optional<fs::UniqueID> identity = known->second)
      if (const std::optional<Token> found = files.find(*identity, line, column))
        token = found;
  }
  return token;
}

/// Yosys writes "FILE:LINE: " before the severity, or "FILE:LINE" in the text, if it knows a place.
std::optional<Message> Yosys::parseMessage(StringRef line) {
  if (!line.contains("ERROR:") && !line.contains("Warning: "))
    return std::nullopt;
  static const llvm::Regex form("^((.*:[0-9][-0-9.]*): )?(ERROR|Warning): ?(.*)$");
  static const llvm::Regex innerPlace(R"(( at | \()(/proc/self/fd/[^:]*:[0-9][-0-9.]*)\)?)");
  SmallVector<StringRef> parts;
  if (!form.match(line.rtrim(), &parts))
    return std::nullopt;
  Message message{parts[3] == "ERROR", locate(parts[2]), parts[4].str(), ""};
  if (const auto [text, name] = parts[4].rsplit(" [-W"); name.ends_with("]")) {
    message.text = text;
    message.name = name.drop_back();
  } else if (!message.place && innerPlace.match(StringRef(parts[4]), &parts)) {
    message.place = locate(parts[2]);
    message.text = innerPlace.sub("", message.text);
  }
  return message;
}

Synthesis Yosys::synthesize(Parser parser, StringRef top) {
  std::vector<std::string> commands =
      parser == Parser::Classic ? classicCommands(top) : slangCommands(parser, top);
  commands.push_back(synthesisScript(shareText(kPowerMap), shareText(kUnknownMap)));
  std::vector<std::string> command = program;
  llvm::append_range(command, commands);
  // It runs in the first file's folder, where `$readmemh` looks.
  const ChildOutput output = captureChild(command, files.folders.front());
  const StringRef text = output.text;
  const size_t start =
      output.status == 0 && output.signal == 0 ? text.rfind("{\n  \"creator\"") : StringRef::npos;
  Synthesis synthesis{{}, text.slice(start, text.rfind("\n}\n") + 2).str()};
  const StringRef log = text.take_front(start);
  for (const StringRef line : llvm::split(log, '\n'))
    if (std::optional<Message> message = parseMessage(line))
      synthesis.messages.push_back(std::move(*message));
  if (!synthesis.netlist.empty())
    return synthesis;
  if (log.contains("std::bad_alloc") || log.contains("MemoryError"))
    throw Error(Status::Resource, "Yosys ran out of memory");
  if (llvm::none_of(synthesis.messages, [](const Message &each) { return each.isError; }))
    throw Error(Status::Resource,
                "Yosys did not finish: " +
                    (output.signal != 0 ? std::string(strsignal(output.signal))
                                        : log.rtrim().substr(log.rtrim().rfind('\n') + 1).str()));
  return synthesis;
}

} // namespace ringsmith::verilog
