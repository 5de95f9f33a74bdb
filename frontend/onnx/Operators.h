// The operators that a model may use. docs/models.md lists them.
#pragma once

#include "frontend/onnx/Node.h"

namespace ringsmith::onnx_import {

/// Its first results, or all. A later one may be left out unless the node needs it.
struct Results : llvm::SmallVector<Tensor, 1> {
  Results() = default;
  Results(Tensor only) { push_back(std::move(only)); }
};

struct Operator {
  llvm::StringRef name; ///< Those of ONNX-ML begin with `ai.onnx.ml.`.
  Results (*evaluate)(const Node &node);
  /// Separated by blanks. Any other attribute is refused, since it may change the meaning.
  llvm::StringRef attributes = "";
};

llvm::ArrayRef<Operator> elementwiseOperators();
llvm::ArrayRef<Operator> shapeOperators();
llvm::ArrayRef<Operator> indexingOperators();
llvm::ArrayRef<Operator> layerOperators();
llvm::ArrayRef<Operator> reductionOperators();
llvm::ArrayRef<Operator> classicalOperators();
llvm::ArrayRef<Operator> treeOperators();

} // namespace ringsmith::onnx_import
