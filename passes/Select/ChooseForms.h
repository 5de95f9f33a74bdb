#pragma once

#include "passes/Circuit/Hold.h"
#include "passes/Select/PipelineOptions.h"
#include "runtime/common/files/Header.h"

namespace ringsmith {

struct ChosenForms {
  Forms forms;
  mlir::OwningOpRef<mlir::ModuleOp> held = nullptr; ///< The circuit in them, if it fits any ring.
};

/// The forms of least estimate for a flat circuit of numbers, or nothing if it needs none. If no
/// form fits, it is the one whose refusal tells most. `stored` is null without `--parameters-from`.
mlir::FailureOr<std::optional<ChosenForms>> chooseForms(mlir::ModuleOp flat, const Target &target,
                                                        Traffic traffic, const Header *stored,
                                                        uint32_t spareDepth);

/// Only a scheme of gates folds rows, and it gains nothing from a batch of more than there can be.
void aimAtFold(mlir::ModuleOp folding, Target &target);

} // namespace ringsmith
