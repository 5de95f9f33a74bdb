#pragma once

#include "passes/Optimize/Passes.h"
#include "runtime/common/params/GateParameters.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace ringsmith {

/// `Selection::cost` of a flat circuit's full schedule, or infinity if it fits no ring.
double predictCost(mlir::OwningOpRef<mlir::ModuleOp> flat, const CircuitPredictCostOptions &target);

/// What that cost leaves out, in the same microseconds: the time for which the launches of all
/// batches wait for each other, however little they hold. The circuit must fit a ring.
double predictLaunchCost(mlir::OwningOpRef<mlir::ModuleOp> flat,
                         const CircuitPredictCostOptions &target);

/// Both together, where the second matters. It may stop short at a time of `bound` or more.
double predictLevelledTime(mlir::ModuleOp flat, uint32_t depth,
                           const CircuitPredictCostOptions &target, double bound);

/// In the cost model's microseconds. Launches matter little to a circuit that takes longer, and
/// counting them takes most of a compilation.
inline constexpr double kMostLaunchBoundCost = 50'000;

/// The schemes that compete for a circuit of bits with this depth.
struct Rivals {
  bool levelled;
  std::optional<GateSchemeKind> gates;
};
Rivals findRivals(const CircuitPredictCostOptions &target, uint32_t depth);

/// Adds the dialects that those need.
void addPredictionDialects(mlir::DialectRegistry &registry);

} // namespace ringsmith
