#pragma once

#include "frontend/netlist/Draft.h"

namespace ringsmith {

/// How Yosys names the source in messages and attributes, before `:LINE`.
inline constexpr llvm::StringLiteral kYosysInputName = "/dev/stdin";

struct YosysMessage {
  unsigned line = 0; ///< In the source; 0 if Yosys gave none there.
  std::string text;
};

struct YosysRun {
  std::string output;
  std::vector<YosysMessage> warnings;
  std::optional<YosysMessage> error;
  std::vector<std::string> filesRead; ///< Other than the source.
};

/// Runs the program `yosys` on a Verilog source and then `script`. The source arrives on standard
/// input, so its name is never part of a script.
YosysRun runYosys(const Source &source, const llvm::Twine &script);

/// The last line of the source in an attribute such as "FILE:3.9-3.14|FILE:...", or 0.
unsigned lastLineIn(llvm::StringRef places);

} // namespace ringsmith
