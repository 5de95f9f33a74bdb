// Splits the pointwise operations of a block into regions, each of which becomes one kernel call.
#pragma once

#include "passes/Exec/KernelShape.h"

namespace ringsmith::exec {

struct RegionLimits {
  size_t loads; ///< The loads of one result. Beyond this, or `operations`, its operands are stored.
  size_t operations; ///< 1 stores every operation.
  size_t polys;      ///< Loads and stores of a region with several results; 0 for none such.
};

struct PointwiseRegion {
  KernelShape shape;
  llvm::SmallVector<mlir::Value> inputs;
  llvm::SmallVector<mlir::Value> outputs;
  llvm::SmallVector<mlir::Attribute> weights;
};

/// The region, numbered so that its shape does not depend on the order of the circuit's gates.
PointwiseRegion inCanonicalOrder(const PointwiseRegion &region);

/// A stable sort by this keeps every operation and region after those whose results it reads.
using Phase = std::pair<int, uint32_t>;

struct Partition {
  std::vector<std::pair<Phase, PointwiseRegion>> regions;
  llvm::DenseMap<mlir::Operation *, Phase>
      phases; ///< The phases of the batches and pointwise operations.
};

Partition findRegions(mlir::Block &block, const RegionLimits &limits);

} // namespace ringsmith::exec
