// Between `circuit.linear` and the map that it holds.
#pragma once

#include "dialects/Circuit/CircuitOps.h"
#include "runtime/common/netlist/LinearMap.h"

#include "mlir/IR/BuiltinOps.h"

namespace ringsmith::circuit {

inline LinearMap toLinearMap(LinearOp op) {
  return {op.getChannels(),      op.getArea(),      op.getFilters(),
          op.getGroups(),        op.getTaps(),      op.getPositions().vec(),
          op.getWeights().vec(), op.getBias().vec()};
}

inline mlir::Value buildLinear(mlir::OpBuilder &builder, mlir::Location loc, mlir::Type type,
                               const LinearMap &map, mlir::ValueRange inputs) {
  return LinearOp::create(builder, loc, type, inputs, map.channels, map.area, map.filters,
                          map.groups, map.taps, map.positions, map.weights, map.bias);
}

inline bool hasTensors(mlir::ModuleOp module) {
  return module.walk([](LinearOp) { return mlir::WalkResult::interrupt(); }).wasInterrupted();
}

} // namespace ringsmith::circuit
