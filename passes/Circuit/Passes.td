include "mlir/Pass/PassBase.td"

def CircuitSimplify : Pass<"circuit-simplify", "::mlir::ModuleOp"> {
  let summary = "Fold constants and share equal gates";
  let description = [{
    In one sweep over each function, replaces a gate that its operands decide (`x & 0`, `x ^ x`,
    `~~x`), turns `x ^ 1` into `~x`, and replaces a gate by an earlier one on the same operands, in
    either order. It never reassociates, so the XOR layers stay as they were written. It does not
    look inside loops, and leaves unused gates to `circuit-remove-dead-gates`.
  }];
  let statistics = [Statistic<"numFolded", "folded", "Gates folded">,
                    Statistic<"numShared", "shared", "Gates replaced by an equal one">];
}

def CircuitRemoveDeadGates : Pass<"circuit-remove-dead-gates", "::mlir::ModuleOp"> {
  let summary = "Remove gates on which no output depends";
  let description = "Unused inputs stay, as they are part of the circuit's interface.";
  let statistics = [Statistic<"numRemoved", "removed", "Gates removed">];
}
