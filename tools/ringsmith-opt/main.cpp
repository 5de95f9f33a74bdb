// Runs passes on MLIR text.
#include "passes/Registration.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  ringsmith::registerDialects(registry);
  ringsmith::registerPasses();
  return mlir::asMainReturnCode(mlir::MlirOptMain(argc, argv, "Ringsmith's passes\n", registry));
}
