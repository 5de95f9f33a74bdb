#pragma once

#include "passes/Pipeline.h"
#include "runtime/common/io/InputFile.h"
#include "runtime/common/io/NumberRows.h"
#include "tools/ringsmith/Options.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/SourceMgr.h"

namespace ringsmith {

/// Thrown after the diagnostics that explain it have been printed.
struct CircuitRefused : std::exception {};

/// One circuit on its way through the stages. Failures throw CircuitRefused or Error.
class Compilation {
public:
  /// Reads the circuit.
  explicit Compilation(const Options &options);

  /// Every file that the circuit was read from.
  [[nodiscard]] std::vector<std::string> sourceFiles() const;
  /// The flags of ringsmith-opt that take the circuit, as read, to `stage`.
  [[nodiscard]] std::string pipelineFlags(Stage stage);

  /// Only the ports and the circuit as written.
  const Manifest &asWritten();
  /// Stages come in order: none can be asked for after a later one.
  std::string textAt(Stage stage);
  const Manifest &manifest();
  /// What stored parameters have no room for, after the stage `fhe`.
  [[nodiscard]] const std::vector<std::string> &lacks() const { return pipeline->lacks(); }
  /// The page of `ringsmith explain`.
  std::string explain();

  void onPass(std::function<void(llvm::StringRef)> report) { pipeline->onPass = std::move(report); }

private:
  void adoptSchedule();
  void readSamples();
  /// A model has them read twice: first for the ranges of its inputs.
  NumberRows parseSamples(std::span<const Port> inputs, std::span<const Port> outputs);
  void checkStoredParameters();

  const Options &options;
  mlir::MLIRContext context;
  llvm::SourceMgr sources;
  mlir::SourceMgrDiagnosticHandler diagnostics;
  mlir::OwningOpRef<mlir::ModuleOp> module;
  std::optional<InputFile> sampleFile;
  bool isScheduled = false; ///< Whether the file was already at the stage `fhe`.
  std::optional<Pipeline> pipeline;
};

} // namespace ringsmith
