// The one way in for every circuit file.
#pragma once

#include "frontend/Format.h"
#include "frontend/ModelOptions.h"
#include "runtime/common/io/NumberRows.h"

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
  ModelOptions model = {};
  /// The rows of `--calibrate`, if there are any, for the ranges of a model's inputs.
  std::function<NumberRows(std::span<const Port>)> readSamples = nullptr;
};

/// Reads a .circ file, a netlist, an ONNX model or MLIR text, told apart by content; `-` is
/// standard input. Every file read is added to `sources`, which must start empty. On failure,
/// reports diagnostics through `context` and returns null. Options that do not suit throw Error.
mlir::OwningOpRef<mlir::ModuleOp> readCircuit(llvm::SourceMgr &sources, mlir::MLIRContext &context,
                                              llvm::StringRef path, const ReadOptions &options);

} // namespace ringsmith
