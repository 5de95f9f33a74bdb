// The large layers of an unrolled circuit, which may become whole tensors.
#pragma once

#include "dialects/Circuit/CircuitOps.h"
#include "runtime/common/netlist/LinearMap.h"

namespace ringsmith {

enum class Tensors : uint8_t { Whole, Apart };

int64_t countProducts(circuit::LinearOp layer);
/// Whether it multiplies a variable by many constant reals.
bool isLayer(circuit::MatMulOp product);
/// The operand of a layer that is not its weights.
mlir::Value getLayerInput(circuit::MatMulOp layer);
LinearMap toLayerMap(circuit::MatMulOp layer);

/// Whether the layers are so large that single numbers would take long to compile.
bool favoursWholeTensors(mlir::Block &block);
/// Whether nothing but `circuit.element` reads a tensor.
bool mayTakeTensorsApart(mlir::Block &block);

} // namespace ringsmith
