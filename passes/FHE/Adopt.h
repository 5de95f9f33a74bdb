// `--parameters-from` and `--spare-depth`, as attributes of a module that is not yet scheduled.
#pragma once

#include "passes/Model/levelled/Reuse.h"

#include "mlir/IR/BuiltinOps.h"

namespace ringsmith {
struct EncryptedPort;
struct Header;
struct Port;
} // namespace ringsmith

namespace ringsmith::fhe {

/// For each of `inputs`, the stored port that stands for it, or null: that of the same name, or
/// else, in order, the first that is left and has its shape.
std::vector<const EncryptedPort *> pairPorts(const std::vector<Port> &inputs, const Header &stored);

/// Binds the module to the parameters of a key or a ciphertext. A ciphertext also says what the
/// inputs will be.
void adoptParameters(mlir::ModuleOp module, const Header &stored);
void setSpareDepth(mlir::ModuleOp module, uint32_t depth);

Reuse readReuse(mlir::ModuleOp module);
/// Removes what `readReuse` reads, once the parameters are chosen, and notes if they were given.
void forgetReuse(mlir::ModuleOp module);

/// `Dataflow::log2InputNoise`.
std::vector<double> getInputNoise(mlir::ModuleOp module);
/// Under a scheme of gates, the rows that a batch must have; or 0.
uint32_t getStoredBatchRows(mlir::ModuleOp module);

} // namespace ringsmith::fhe
