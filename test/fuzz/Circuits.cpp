// Any bytes as a circuit, in each of the formats that have a reader here.
#include "frontend/Read.h"
#include "runtime/common/process/TemporaryFile.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"

using namespace ringsmith;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const TemporaryFile file("circuit", {reinterpret_cast<const char *>(data), size});
  llvm::SourceMgr sources;
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  context.loadDialect<mlir::func::FuncDialect>();
  const mlir::ScopedDiagnosticHandler silence(&context,
                                              [](mlir::Diagnostic &) { return mlir::success(); });
  // Yosys and MLIR have parsers of their own.
  for (const Format format : {Format::Circ, Format::Bristol, Format::Blif, Format::Aiger,
                              Format::Eqn, Format::Slp, Format::Bench, Format::Pla}) {
    sources = llvm::SourceMgr();
    const auto module = readCircuit(sources, context, file.path(), {{}, format, ""});
    if (module && failed(mlir::verify(*module)))
      std::abort();
  }
  return 0;
}
