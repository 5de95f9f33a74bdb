#pragma once

#include "frontend/onnx/Tensor.h"

#include <filesystem>
#include <map>

namespace llvm {
class SourceMgr;
} // namespace llvm

namespace onnx {
class TensorProto;
} // namespace onnx

namespace ringsmith::onnx_import {

/// For a `TensorProto::DataType`. Fails if it is not supported.
ElementType toElementType(mlir::Location loc, int64_t dataType);

/// A vector of strings.
Tensor makeTexts(std::vector<std::string> texts);

/// Reads the tensors that a model holds, or that files in its folder do.
class ConstantReader {
public:
  /// Each file that is read is added to `sources`.
  ConstantReader(llvm::SourceMgr &sources, const Source &model) : sources(sources), model(model) {}

  Tensor read(mlir::Location loc, const onnx::TensorProto &proto);

private:
  llvm::StringRef findExternal(mlir::Location loc, const onnx::TensorProto &proto, size_t bytes);
  llvm::StringRef load(mlir::Location loc, const std::string &location);

  llvm::SourceMgr &sources;
  Source model;
  std::map<std::filesystem::path, llvm::StringRef> files;
};

} // namespace ringsmith::onnx_import
