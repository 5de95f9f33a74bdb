#pragma once

#include "frontend/ModelOptions.h"
#include "frontend/onnx/Comparisons.h"
#include "frontend/onnx/Constants.h"

#include "frontend/onnx/WholeTensors.h"
#include "llvm/ADT/StringSet.h"

namespace onnx {
class AttributeProto;
class NodeProto;
} // namespace onnx

namespace ringsmith::onnx_import {

/// What the nodes of a graph share.
struct Import {
  Import(llvm::SourceMgr &sources, const Source &source, mlir::Location loc,
         const ModelOptions &options)
      : options(options), constants(sources, source), scalars(loc) {}

  /// Throws Error without `--within`.
  [[nodiscard]] const Number &precision() const;

  const ModelOptions &options;
  ConstantReader constants;
  Scalars scalars;
  Comparisons comparisons{scalars};
  WholeTensors wholes{scalars};
  int64_t opset = 0;
  int64_t batch = 1; ///< The size of the inputs' first axis, or 1 if that is open.
  /// Whether that size is fixed at 1. Then no operator can mix rows, wherever their axis goes.
  bool isSingleRow = false;
  llvm::StringSet<> needed;
  llvm::StringMap<Tensor> tensors;
};

/// One node, as its operator sees it. Whatever is missing or malformed fails at the node.
class Node {
public:
  Node(Import &import, const onnx::NodeProto &proto)
      : import(import), scalars(import.scalars), loc(import.scalars.loc), proto(proto) {}

  [[nodiscard]] llvm::StringRef type() const;
  [[nodiscard]] int inputCount() const;
  [[nodiscard]] int outputCount() const;
  [[nodiscard]] bool hasInput(int position) const;
  /// Of any type, and perhaps empty.
  [[nodiscard]] const Tensor &anyInput(int position) const;
  /// At least one number.
  [[nodiscard]] const Tensor &input(int position) const;
  [[nodiscard]] std::vector<double> constantInput(int position) const;
  /// Whether any result of the model depends on that output.
  [[nodiscard]] bool needsOutput(int position) const;

  [[nodiscard]] bool has(llvm::StringRef attribute) const { return find(attribute) != nullptr; }
  [[nodiscard]] int64_t integer(llvm::StringRef attribute,
                                std::optional<int64_t> otherwise = std::nullopt) const;
  [[nodiscard]] double real(llvm::StringRef attribute, double otherwise) const;
  /// The first of `choices` if it is missing.
  [[nodiscard]] llvm::StringRef choice(llvm::StringRef attribute,
                                       llvm::ArrayRef<llvm::StringRef> choices) const;
  /// A list that is missing is empty.
  [[nodiscard]] Shape integers(llvm::StringRef attribute) const;
  /// They may also be in the attribute `NAME_as_tensor`.
  [[nodiscard]] std::vector<double> reals(llvm::StringRef attribute) const;
  [[nodiscard]] std::vector<std::string> texts(llvm::StringRef attribute) const;
  [[nodiscard]] Tensor tensor(llvm::StringRef attribute) const;
  /// These two were attributes in older sets of operators, and are inputs in newer ones.
  [[nodiscard]] double real(llvm::StringRef attribute, int position, double otherwise) const;
  [[nodiscard]] Shape integers(llvm::StringRef attribute, int position) const;

  /// Axes from 0 up, for ones that may count from the end. None may occur twice.
  [[nodiscard]] Shape axes(llvm::ArrayRef<int64_t> given, int64_t rank) const;
  /// The same, where the operator moves or combines the elements along them.
  [[nodiscard]] Shape axesOf(const Tensor &tensor, llvm::ArrayRef<int64_t> given) const;
  [[nodiscard]] int64_t axisOf(const Tensor &tensor, int64_t given) const {
    return axesOf(tensor, given).front();
  }
  /// Its shape for a whole batch, as the model's own arithmetic on shapes knows it.
  [[nodiscard]] Shape batchShape(const Tensor &tensor) const;
  /// Fails if `tensor` has rows, and the operator does not keep them apart along the first axis.
  void requireRowsApart(const Tensor &tensor, bool areApart) const;
  /// `tensor`, stretched to a shape that `broadcastShapes` gave for it.
  [[nodiscard]] Tensor stretch(const Tensor &tensor, const Shape &shape) const;

  Import &import;
  Scalars &scalars;
  const mlir::Location loc;

private:
  [[nodiscard]] const onnx::AttributeProto *find(llvm::StringRef attribute) const;
  /// `kind` is an `AttributeProto::AttributeType`.
  [[nodiscard]] const onnx::AttributeProto *find(llvm::StringRef attribute, int kind) const;

  const onnx::NodeProto &proto;
};

} // namespace ringsmith::onnx_import
