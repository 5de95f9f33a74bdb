#pragma once

#include "dialects/Exec/ExecTypes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <vector>

namespace ringsmith::exec {

/// A pointwise region, apart from its weights, the polynomials that it reads and their limbs.
struct KernelShape {
  enum class Code : uint8_t { Load, Add, AddOne, Mul, Scale, Constant };
  struct Node {
    Code code;
    Form form;
    std::vector<uint32_t> operands; ///< Earlier nodes.

    [[nodiscard]] bool takesWeight() const { return code == Code::Scale || code == Code::Constant; }
    auto operator<=>(const Node &) const = default;
  };

  std::vector<Node> nodes; ///< They take the kernel's inputs and weights in order.
  std::vector<uint32_t> outputs;

  /// Loads, stores, sums of two and products.
  [[nodiscard]] size_t operations() const;
  auto operator<=>(const KernelShape &) const = default;
};

/// The function on words that `kKernelAttrName` describes.
mlir::func::FuncOp buildKernel(mlir::OpBuilder &builder, mlir::Location location,
                               llvm::StringRef name, const KernelShape &shape, const Ring &ring,
                               unsigned wordBits);

} // namespace ringsmith::exec
