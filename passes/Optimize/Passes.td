include "mlir/Pass/PassBase.td"

defvar targetOptions = [
  Option<"batch", "batch", "uint64_t", "2048", "The rows to evaluate at once">,
  Option<"security", "security", "unsigned", "128", "Bits of security: 128, 192 or 256">,
  Option<"ring", "ring", "unsigned", "0", "The index m of the only ring to consider">,
  Option<"insecure", "insecure", "bool", "false", "Accept that ring even if it is too small">,
  Option<"scheme", "scheme", "std::string", "\"auto\"", "auto, or the name of a scheme">];

def CircuitChooseTables : Pass<"circuit-choose-tables", "::mlir::ModuleOp"> {
  let summary = "Replace each function of a secret by a polynomial or a table, whichever is faster";
  let description = [{
    Does what `circuit-approximate` does. Where that leaves polynomials on paths of over 28, 20 or 11
    levels, it schedules a copy with tables for those that can be precise enough. It keeps the one
    that fits a ring and is predicted to be fastest for the batch.
  }];
  let options = !listconcat(targetOptions, [
    Option<"word", "word", "unsigned", "32", "Bits of a word: 32 or 64">]);
  let dependentDialects = ["::ringsmith::fhe::FHEDialect"];
}

def CircuitPredictCost : Pass<"circuit-predict-cost", "::mlir::ModuleOp"> {
  let summary = "Note the predicted cost of evaluating a flat circuit";
  let description = [{
    Schedules a copy, chooses its parameters, and leaves their cost in the module's attribute
    `fhe.predicted_cost`. A circuit that fits no ring gets none.
  }];
  let options = targetOptions;
  let dependentDialects = ["::ringsmith::fhe::FHEDialect"];
}

def CircuitOptimize : Pass<"circuit-optimize", "::mlir::ModuleOp"> {
  let summary = "Rewrite a flat circuit for least predicted time, or least depth";
  let description = [{
    Simplifies the circuit, searches for equal ones, and keeps the best by `circuit-predict-cost`, or
    by the time of its bootstraps where `circuit-to-gates` would take those.
    The result is compared with the input on random rows, and proved equal to it on request.
    See docs/optimizer.md.
  }];
  let options = !listconcat(targetOptions, [
    Option<"minimizeDepth", "minimize-depth", "bool", "false", "Seek least depth, not least time">,
    Option<"verifySeconds", "verify-seconds", "unsigned", "0",
           "Prove the result within this time, or fail; 0 for no proof">]);
  let dependentDialects = ["::ringsmith::fhe::FHEDialect"];
}
