// Writes a formula as operations on whole ciphertexts, in which each row takes some lanes.
#pragma once

#include "dialects/Circuit/ToFormula.h"
#include "runtime/common/netlist/Netlist.h"

namespace ringsmith::fhe {

struct LaidOut {
  llvm::SmallVector<mlir::Value> outputs;
  circuit::LocatedFormula clear; ///< From the wires of the public ports to each `fhe.clear`.
};

/// One row to a slot. A sum over rows takes `maxRows` at most.
LaidOut spreadRows(const circuit::LocatedFormula &source, std::span<const Port> inputs,
                   uint64_t maxRows, mlir::OpBuilder &builder);

/// Arrays across `lanes` lanes, a power of two. The formula may have nothing that is unpackable.
LaidOut packArrays(const circuit::LocatedFormula &source, std::span<const Port> inputs,
                   std::span<const Port> outputs, uint32_t lanes, mlir::OpBuilder &builder);

/// What in the formula needs one slot for each row, in words; or null.
const char *findUnpackable(const Formula &formula, uint64_t maxRows);

/// Whether it settles any value.
bool hasStages(const Formula &formula);

/// The multiplicative depth of each node, the node included.
std::vector<uint32_t> productDepths(const Formula &formula, bool countsAllButSums = false);

/// A function that cannot be computed in the clear, which no layout takes, other than a look-up or
/// a real part.
std::optional<Formula::NodeId> findSecretFunction(const Formula &formula,
                                                  std::span<const Port> inputs);

/// The number of products in the widest layer, or with stages of settled values; or of wires in the
/// widest port, if that is more.
size_t widestLayer(const Formula &formula, std::span<const Port> inputs,
                   std::span<const Port> outputs);

} // namespace ringsmith::fhe
