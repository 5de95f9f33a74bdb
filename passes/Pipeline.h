// The one order of passes, from a circuit as it was read to the last stage of MLIR.
#pragma once

#include "passes/Select/PipelineOptions.h"
#include "runtime/common/files/Header.h"
#include "runtime/common/manifest/Manifest.h"

#include "mlir/IR/BuiltinOps.h"

namespace ringsmith {

/// Takes one module through the stages, and fills in its manifest on the way. It chooses a family
/// of schemes once, and runs only that family's passes. A failure has been reported.
class Pipeline {
public:
  /// What the program must fit, as `--parameters-from`, `--spare-depth` and `--resident` give it.
  struct Constraints {
    const Header *stored = nullptr;
    uint32_t spareDepth = 0;
    bool isResident = false;
  };

  /// A module that has parameters already is only checked and lowered.
  Pipeline(mlir::ModuleOp module, PipelineOptions options, Constraints constraints);

  /// Far enough for the ports, and for the circuit as written.
  mlir::LogicalResult read();
  /// Does nothing if the module is past `stage`.
  mlir::LogicalResult advanceTo(Stage stage);

  /// Whole from the stage `Exec` on.
  [[nodiscard]] const Manifest &manifest() const { return description; }
  /// What stored parameters have no room for, from the stage `Fhe` on.
  [[nodiscard]] const std::vector<std::string> &lacks() const { return lackedProtection; }
  /// The passes that have run, as ringsmith-opt takes them.
  [[nodiscard]] std::string passesRun() const;

  std::function<void(llvm::StringRef)> onPass; ///< Is told the name of each pass that begins.

private:
  class Session;

  [[nodiscard]] bool hasNumbers() const;
  mlir::LogicalResult chooseCarries(Session &session);
  mlir::LogicalResult describeSource(Session &session);
  mlir::LogicalResult describeReference(Session &session);
  mlir::LogicalResult holdValues(Session &session);
  mlir::LogicalResult rewriteCircuit(Session &session);
  mlir::LogicalResult schedule(Session &session);
  mlir::LogicalResult describeChecked(Session &session);
  mlir::LogicalResult plan(Session &session);
  mlir::LogicalResult lowerToLlvm();
  void constrain();

  mlir::ModuleOp module;
  PipelineOptions options;
  Constraints constraints;
  bool isBuiltForGates = false; ///< Whether its words became deep gates, as those win under TFHE.
  std::optional<Family> family; ///< Once it is chosen, or if the module came with a schedule.
  Stage next = Stage::Circuit;
  mlir::OwningOpRef<mlir::ModuleOp> unapproximated; ///< For advice, if it has functions of secrets.
  Manifest description;
  std::vector<std::string> lackedProtection;
  std::vector<std::string> passNames;
};

} // namespace ringsmith
