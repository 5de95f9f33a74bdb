// Runs passes on MLIR text.
#include "passes/Registration.h"
#include "runtime/common/io/AtomicFile.h"
#include "runtime/common/support/Error.h"
#include "tools/support/Exhaustion.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/raw_ostream.h"

int main(int argc, char **argv) {
  ringsmith::exitCleanlyOnExhaustion();
  mlir::DialectRegistry registry;
  ringsmith::registerDialects(registry);
  ringsmith::registerPasses();
  const auto [input, output] =
      mlir::registerAndParseCLIOptions(argc, argv, "Ringsmith's passes\n", registry);
  try {
    ringsmith::checkOutputPath(output, {});
    // MLIR has more flags that write a file, such as --mlir-generate-reproducer.
    for (const llvm::StringRef argument : llvm::ArrayRef(argv, argc).drop_front())
      if (argument != input)
        ringsmith::checkOutputPath(
            (argument.starts_with("-") ? argument.split('=').second : argument).str(), {});
  } catch (const ringsmith::Error &refusal) {
    llvm::errs() << "error: " << refusal.what() << "\n";
    return static_cast<int>(refusal.status());
  }
  return mlir::asMainReturnCode(mlir::MlirOptMain(argc, argv, input, output, registry));
}
