// What the linear models and the trees of ONNX-ML share.
#pragma once

#include "frontend/onnx/Node.h"

namespace ringsmith::onnx_import {

/// The first input, which must be one row of features.
llvm::ArrayRef<Scalar> readFeatures(const Node &node);

/// `NONE`, `LOGISTIC` or `SOFTMAX`.
llvm::StringRef readTransform(const Node &node);
/// One row of reals, after that transform.
Tensor transformScores(const Node &node, std::vector<Scalar> scores);

/// A classifier's labels: its strings, or else the integers of that attribute.
Tensor readClasses(const Node &node, llvm::StringRef integers);
/// One row's label.
Tensor chooseClass(const Node &node, const Tensor &classes, const Scalar &position);

} // namespace ringsmith::onnx_import
