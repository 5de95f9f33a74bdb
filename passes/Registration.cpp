#include "passes/Registration.h"

#include "dialects/Circuit/CircuitTypes.h"
#include "dialects/Exec/ExecTypes.h"
#include "dialects/FHE/FHETypes.h"
#include "passes/Circuit/Passes.h"
#include "passes/Exec/Passes.h"
#include "passes/FHE/Passes.h"
#include "passes/Gates/Passes.h"
#include "passes/Select/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Transforms/Passes.h"

namespace ringsmith {
namespace generated {
#define GEN_PASS_REGISTRATION
#include "passes/Circuit/Passes.h.inc"
#define GEN_PASS_REGISTRATION
#include "passes/Exec/Passes.h.inc"
#define GEN_PASS_REGISTRATION
#include "passes/FHE/Passes.h.inc"
#define GEN_PASS_REGISTRATION
#include "passes/Gates/Passes.h.inc"
#define GEN_PASS_REGISTRATION
#include "passes/Select/Passes.h.inc"
} // namespace generated

void registerDialects(mlir::DialectRegistry &registry) {
  registry.insert<circuit::CircuitDialect, fhe::FHEDialect, exec::ExecDialect,
                  mlir::arith::ArithDialect, mlir::func::FuncDialect>();
}

void registerPasses() {
  mlir::registerCanonicalizerPass();
  generated::registerCircuitPasses();
  generated::registerSelectPasses();
  generated::registerFHEPasses();
  generated::registerGatesPasses();
  generated::registerExecPasses();
}

} // namespace ringsmith
