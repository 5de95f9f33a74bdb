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

/// Arrays across `lanes` lanes, a power of two. The formula may not sum over rows, or look up.
LaidOut packArrays(const circuit::LocatedFormula &source, std::span<const Port> inputs,
                   std::span<const Port> outputs, uint32_t lanes, mlir::OpBuilder &builder);

/// The multiplicative depth of each node, the node included.
std::vector<uint32_t> productDepths(const Formula &formula);

/// A function that cannot be computed in the clear, which no layout takes, other than a look-up.
std::optional<Formula::NodeId> findSecretFunction(const Formula &formula,
                                                  std::span<const Port> inputs);

/// The number of products in the widest layer, or of wires in the widest port, if that is more.
size_t widestLayer(const Formula &formula, std::span<const Port> inputs,
                   std::span<const Port> outputs);

} // namespace ringsmith::fhe
