#pragma once

#include "frontend/netlist/Draft.h"

namespace ringsmith {

/// How Yosys names the source in messages and attributes, before `:LINE`.
inline constexpr llvm::StringLiteral kYosysInputName = "/dev/stdin";

/// Runs the program `yosys` on a Verilog source and then `script`, and returns its standard output.
/// The source arrives on standard input, so its name is never part of a script. Fails with Yosys's
/// own error, at its line.
std::string runYosys(const Source &source, const llvm::Twine &script);

} // namespace ringsmith
