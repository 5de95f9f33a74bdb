// Any bytes as an ONNX model: it is refused, or else gives a module that verifies.
#include "frontend/Read.h"
#include "runtime/common/process/TemporaryFile.h"
#include "runtime/common/support/Error.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"

using namespace ringsmith;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) try {
  const TemporaryFile file("onnx", {reinterpret_cast<const char *>(data), size});
  llvm::SourceMgr sources;
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  context.loadDialect<mlir::func::FuncDialect>();
  ReadOptions options{{}, Format::Onnx, ""};
  options.model.within = 0.125;
  options.readSamples = [](std::span<const Port> ports) {
    return NumberRows(countPortWires(ports), 1);
  };
  const auto module = readCircuit(sources, context, file.path(), options);
  if (module && failed(mlir::verify(*module)))
    std::abort();
  return 0;
} catch (const Error &) {
  return 0;
}
