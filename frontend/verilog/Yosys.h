// Runs Yosys, which maps a design to single gates and to the cells that may be tables.
#pragma once

#include "frontend/verilog/Files.h"
#include "runtime/common/process/TemporaryFile.h"

#include <deque>

namespace ringsmith::verilog {

/// Yosys's readers, in the order in which they are tried.
enum class Parser : uint8_t {
  Slang,
  Slang2005, ///< For Verilog that has SystemVerilog's keywords as names.
  Classic,   ///< `read_verilog`, for Yosys's own cells and its liberties with the standard.
};

struct Message {
  bool isError = false;
  std::optional<Token> place;
  std::string text;
  std::string name; ///< The name of one of slang's warnings, such as `implicit-net`.
};

struct Synthesis {
  std::vector<Message> messages;
  std::string netlist; ///< JSON; empty after an error.
};

class Yosys {
public:
  /// Throws Error if there is no Yosys.
  Yosys(Files &files, const ReadOptions &options);
  Yosys(const Yosys &) = delete;
  Yosys &operator=(const Yosys &) = delete;
  ~Yosys();

  /// Without `top`, slang takes every module that no other uses. Throws Error if Yosys cannot run.
  Synthesis synthesize(Parser parser, llvm::StringRef top);

  /// The last place in the design's files of a list such as "FILE:3.9-3.14|FILE:7".
  std::optional<Token> locate(llvm::StringRef places);

private:
  std::string share(const llvm::Twine &path);
  std::string shareText(llvm::StringRef text);
  /// `text` stands for `source`, and has its lines and columns.
  std::string shareCopy(const Source &source, llvm::StringRef text);
  [[nodiscard]] std::vector<std::string> slangCommands(Parser parser, llvm::StringRef top);
  [[nodiscard]] std::vector<std::string> classicCommands(llvm::StringRef top);
  std::optional<Message> parseMessage(llvm::StringRef line);

  Files &files;
  const ReadOptions &options;
  std::vector<std::string> program;
  std::deque<TemporaryFile> texts;
  std::vector<int> descriptors;
  std::vector<std::string> sharedRoots;
  bool hasCopies = false;
  std::map<std::string, std::string> sharedFolders;
  llvm::StringMap<std::optional<llvm::sys::fs::UniqueID>>
      identities; ///< By Yosys's name for a file.
};

} // namespace ringsmith::verilog
