// The one order of passes, which every tool shares.
#pragma once

#include <cstdint>
#include <set>
#include <string>

namespace mlir {
class OpPassManager;
} // namespace mlir

namespace ringsmith {

/// Each is taken after its last pass.
enum class Stage : uint8_t { Circuit, Fhe, Exec, Llvm, Ptx, Object };

/// What `--disable` names. -O1 adds all but the last to -O0.
enum class Optimization : uint8_t {
  MinCut,
  LateSwitches,
  SharedTransforms,
  CancelledSums,
  TunedKeys,
  MergedSwitches,
  Fusion,
  Batching,
  Packing,
  FoldedGates,
  Flooding
};

struct PipelineOptions {
  unsigned level = 2;
  std::set<Optimization> disabled;
  uint64_t batchRows = 2048;
  unsigned securityBits = 128;
  unsigned ring = 0; ///< 0 for any.
  std::string scheme = "auto";
  unsigned wordBits = 32;
  bool insecure = false;
  uint64_t memoryLimit = 0; ///< 0 for none.
  bool minimizeDepth = false;
  bool comparesSchemes = false; ///< Even where the choice is clear.
  bool verify = false;
  unsigned verifySeconds = 120;

  [[nodiscard]] bool has(Optimization optimization) const {
    return (level > 0 || optimization == Optimization::Flooding) &&
           !disabled.contains(optimization);
  }
};

/// From the flat circuit as written to the stage `Circuit`.
void buildCircuitPipeline(mlir::OpPassManager &manager, const PipelineOptions &options);
/// From there to a whole schedule, not yet checked.
void buildSchedulePipeline(mlir::OpPassManager &manager, const PipelineOptions &options);
/// From any whole schedule to the stage `Fhe`.
void buildCheckPipeline(mlir::OpPassManager &manager, const PipelineOptions &options);
void buildExecPipeline(mlir::OpPassManager &manager, const PipelineOptions &options);
void buildLlvmPipeline(mlir::OpPassManager &manager, const PipelineOptions &options);

} // namespace ringsmith
