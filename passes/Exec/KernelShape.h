#pragma once

#include "dialects/Exec/ExecTypes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <vector>

namespace ringsmith::exec {

/// A pointwise region, apart from which polynomials it reads and how many limbs they have.
struct KernelShape {
  enum class Code : uint8_t { Load, Add, AddOne, Mul };
  struct Node {
    Code code;
    Form form;
    std::vector<uint32_t> operands; ///< Earlier nodes.
    auto operator<=>(const Node &) const = default;
  };

  std::vector<Node> nodes; ///< The loads are the kernel's inputs, in order.
  std::vector<uint32_t> outputs;

  /// Loads, stores, sums of two and products.
  [[nodiscard]] size_t operations() const;
  auto operator<=>(const KernelShape &) const = default;
};

/// The function on words that `kKernelAttrName` describes.
mlir::func::FuncOp buildKernel(mlir::OpBuilder &builder, mlir::Location location,
                               llvm::StringRef name, const KernelShape &shape);

} // namespace ringsmith::exec
