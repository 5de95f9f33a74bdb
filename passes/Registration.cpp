#include "passes/Registration.h"

#include "dialects/Circuit/CircuitTypes.h"
#include "passes/Circuit/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Transforms/Passes.h"

namespace ringsmith {

void registerDialects(mlir::DialectRegistry &registry) {
  registry.insert<circuit::CircuitDialect, mlir::func::FuncDialect>();
}

void registerPasses() {
  mlir::registerCanonicalizerPass();
  registerCircuitPasses();
}

} // namespace ringsmith
