// The ports of a circuit, which are attributes of its module and outlive every lowering.
#pragma once

#include "dialects/Circuit/CircuitTypes.h"
#include "runtime/common/netlist/Netlist.h"

#include "mlir/IR/BuiltinOps.h"

namespace ringsmith::circuit {

inline constexpr llvm::StringLiteral kInputsAttrName = "circuit.inputs";
inline constexpr llvm::StringLiteral kOutputsAttrName = "circuit.outputs";
inline constexpr llvm::StringLiteral kMaxRowsAttrName = "circuit.max_rows";
/// Marks a circuit over its rows whose outputs still differ from row to row.
inline constexpr llvm::StringLiteral kRowResultsAttrName = "circuit.row_results";
/// The rows of `--calibrate`, one after another. They are dropped once functions are approximated.
inline constexpr llvm::StringLiteral kSamplesAttrName = "circuit.samples";
/// Marks a circuit whose precision was measured on those rows, and not proved.
inline constexpr llvm::StringLiteral kMeasuredAttrName = "circuit.measured";
/// The names of the secret inputs that have one value for all rows.
inline constexpr llvm::StringLiteral kUniformAttrName = "circuit.uniform";
/// Marks a circuit of numbers that is in the flat form, and whose sums are as passes left them.
inline constexpr llvm::StringLiteral kFlatAttrName = "circuit.flat";
/// On a module that is not flat: a bool that decides whether its layers give whole tensors.
inline constexpr llvm::StringLiteral kWholeTensorsAttrName = "circuit.whole_tensors";
/// Marks a circuit whose words are to be expanded with ripple carries.
inline constexpr llvm::StringLiteral kRippleAttrName = "circuit.ripple";
/// Marks a circuit whose products are to be summed by counters of seven bits.
inline constexpr llvm::StringLiteral kCountersAttrName = "circuit.counters";
/// Marks a circuit of bits over its rows, which has the three parts of a `RowFold`. Its last inputs
/// are the row's number and the states `earlier`, `later` and `total`. Its last outputs are the
/// states `made` and `merged`.
inline constexpr llvm::StringLiteral kFoldsAttrName = "circuit.folds";
inline constexpr size_t kFoldInputs = 4;
inline constexpr size_t kFoldOutputs = 2;
/// The values of the public ports whose names have this prefix. Those follow the declared ports,
/// and stand for constants on which no choice of the compiler may depend.
inline constexpr llvm::StringLiteral kThresholdsAttrName = "circuit.thresholds";
inline constexpr llvm::StringLiteral kThresholdsPrefix = "#thresholds";
inline constexpr llvm::StringLiteral kMainName = "main";

/// The most rows that a circuit may declare.
inline constexpr int64_t kMaxRows = int64_t{1} << 40;

/// From the flat form on, a circuit's ports are all of one kind. Before, one number decides.
enum class PortKind : uint8_t { Bits, Numbers };
PortKind getPortKind(mlir::ModuleOp module);

/// These are empty if the module lacks the attribute.
std::vector<Port> getInputPorts(mlir::ModuleOp module);
std::vector<Port> getOutputPorts(mlir::ModuleOp module);
std::vector<std::string> getUniformPorts(mlir::ModuleOp module);
/// Whether it is uniform, for every `lanes` wires of each secret input.
std::vector<bool> findUniformInputs(mlir::ModuleOp module, uint32_t lanes);

inline bool holdsThresholds(const Port &port) { return port.name.starts_with(kThresholdsPrefix); }

/// Whether any port has a form.
bool hasForms(mlir::ModuleOp module);
/// The bits of the state of a circuit that folds its rows, and otherwise 0.
uint32_t getStateBits(mlir::ModuleOp module);

/// Whether each wire of the ports is secret.
std::vector<bool> findSecretWires(llvm::ArrayRef<Port> inputs);

void setPorts(mlir::ModuleOp module, llvm::ArrayRef<Port> inputs, llvm::ArrayRef<Port> outputs);
void setPorts(mlir::ModuleOp module, llvm::ArrayRef<PortAttr> inputs,
              llvm::ArrayRef<PortAttr> outputs);

} // namespace ringsmith::circuit
