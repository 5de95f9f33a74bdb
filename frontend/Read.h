// The one way in for every circuit file.
#pragma once

#include "frontend/Format.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace llvm {
class SourceMgr;
} // namespace llvm

namespace ringsmith {

struct ReadOptions {
  /// New values, by name, for constants of a .circ file, or parameters and macros of Verilog. A
  /// name that it lacks is an error.
  std::vector<std::pair<std::string, std::string>> defines;
  std::optional<Format> format; ///< Overrides what the content suggests.
  std::string top; ///< The module of a Verilog file; empty for the only one that no other uses.
  std::vector<std::string> moreFiles = {}; ///< The further files of Verilog, read after the first.
  std::vector<std::string> includeFolders = {};
};

/// Reads a .circ file, a netlist or MLIR text, told apart by content; `-` is standard input.
/// Every file read is added to `sources`, which must start empty. On failure, reports diagnostics
/// through `context` and returns null.
mlir::OwningOpRef<mlir::ModuleOp> readCircuit(llvm::SourceMgr &sources, mlir::MLIRContext &context,
                                              llvm::StringRef path, const ReadOptions &options);

} // namespace ringsmith
