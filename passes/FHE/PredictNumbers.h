// The layouts of a flat arithmetic circuit without functions of secrets, and their times.
#pragma once

#include "passes/FHE/Passes.h"

#include "mlir/IR/BuiltinOps.h"

#include <set>

namespace ringsmith::fhe {

/// The numbers of lanes that are worth comparing for `batch` rows. There is at least one.
mlir::FailureOr<std::set<size_t>> findLayouts(mlir::ModuleOp module, uint64_t batch);
void setLanes(mlir::ModuleOp module, size_t lanes);

struct Prediction {
  double time; ///< As `predictedTime`, and infinite if it fits no ring.
  size_t lanes;

  auto operator<=>(const Prediction &) const = default;
};

/// Schedules a copy in each layout. Nothing is reported, as later passes say why none fits.
Prediction predictFastest(mlir::ModuleOp module, const std::set<size_t> &layouts,
                          const CircuitChooseLayoutOptions &options);

} // namespace ringsmith::fhe
