#include "frontend/Read.h"

#include "dialects/Circuit/Ports.h"
#include "frontend/Source.h"
#include "frontend/circ/Circ.h"
#include "frontend/netlist/Readers.h"
#include "frontend/onnx/Onnx.h"
#include "runtime/common/support/Error.h"

#include "mlir/Parser/Parser.h"

using namespace mlir;

namespace ringsmith {

static OwningOpRef<ModuleOp> readMlir(llvm::SourceMgr &sources, MLIRContext &context) {
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(sources, &context);
  if (!module)
    return nullptr;
  for (const StringRef name : {circuit::kInputsAttrName, circuit::kOutputsAttrName})
    if (!(*module)->hasAttr(name))
      fail(module->getLoc(), "the module needs the attribute '", name, "' to list its ports");
  return module;
}

OwningOpRef<ModuleOp> readCircuit(llvm::SourceMgr &sources, MLIRContext &context, StringRef path,
                                  const ReadOptions &options) try {
  context.loadDialect<circuit::CircuitDialect>();
  // MLIR's own handler would begin these with "<unknown>:0:".
  const ScopedDiagnosticHandler placeless(&context, [](Diagnostic &diagnostic) {
    if (!isa<UnknownLoc>(diagnostic.getLocation()) ||
        diagnostic.getSeverity() != DiagnosticSeverity::Error)
      return failure();
    llvm::errs() << "error: " << diagnostic << "\n";
    return success();
  });
  const Location nowhere = UnknownLoc::get(&context);
  const Source source = loadSource(sources, path, nowhere);
  const Format format = options.format.value_or(source.detectFormat());
  if (!options.top.empty() && format != Format::Verilog)
    fail(nowhere, "--top names a Verilog module, but '", path, "' is not Verilog");
  if (!options.moreFiles.empty() && format != Format::Verilog)
    fail(nowhere, "only Verilog can be in several files, but '", path, "' is not Verilog");
  if (!options.includeFolders.empty() && format != Format::Verilog)
    fail(nowhere, "-I names a folder for Verilog, but '", path, "' is not Verilog");
  if (!options.model.isEmpty() && format != Format::Onnx)
    throw Error(Status::BadUsage, "--within, --range and --outputs are for ONNX models, and " +
                                      path.str() + " declares its own ports");
  if (format == Format::Circ)
    return readCirc(sources, source, options);
  if (!options.defines.empty() && format != Format::Verilog)
    fail(nowhere, "cannot define ", options.defines.front().first, ": '", path,
         "' is neither a .circ file nor Verilog, and has no constants");
  if (format == Format::Onnx)
    return readOnnx(sources, source, options);
  return format == Format::Mlir ? readMlir(sources, context)
                                : readNetlist(sources, source, format, options);
} catch (const ReadFailure &) {
  return nullptr;
}

} // namespace ringsmith
