include "passes/PassOptions.td"

// These compare circuits by running the later passes on copies.
class SelectPass<string flag> : Pass<flag, "::mlir::ModuleOp">;

def CircuitChooseCarries : SelectPass<"circuit-choose-carries"> {
  let summary = "Decide how arithmetic on words becomes gates, for the family that will evaluate it";
  let description = [{
    A levelled scheme pays for depth, and gets parallel prefixes. A scheme of gates pays for each AND
    once its rows fill the device. So where such a scheme may be chosen, this maps both forms, and marks
    the module `circuit.ripple` if ripple carries are faster, and also beat any ring, bytes included.
    TFHE also counts seven bits in one bootstrap, so a module with wide products is marked
    `circuit.counters` where that is fastest of all. It runs before `circuit-flatten`.
  }];
  let options = targetOptions # [
    Option<"link", "link", "double", "100e9", "The bits a second at which inputs and outputs move">,
    Option<"minimizeSize", "minimize-size", "bool", "false", "Seek the fewest bytes">];
}

def CircuitChooseTables : SelectPass<"circuit-choose-tables"> {
  let summary = "Replace each function of a secret by a polynomial or a table, whichever is faster";
  let description = [{
    Does what `circuit-approximate` does. Where that leaves polynomials on paths of over 28, 20 or 11
    levels, it schedules a copy with tables for those that can be precise enough. Past 20 levels,
    or if nothing else fits, it tries stages too. It keeps the one that fits a ring and is predicted
    to be fastest for the batch.
  }];
  let options = targetOptions;
}

def CircuitChooseLayout : SelectPass<"circuit-choose-layout"> {
  let summary = "Decide whether arrays of numbers are packed across slots";
  let description = [{
    For a batch of at most 1,024 rows, schedules a copy with one row to a slot, and others with a
    lane for each element of the widest port or layer. Sets `fhe.lanes` if one of those is
    predicted to be faster, encryption included. Leaves a module alone that has it already.
  }];
  let options = targetOptions # [
    Option<"byteCost", "byte-cost", "double", "0",
           "The microseconds that each byte of the inputs and outputs counts for">,
    Option<"savesMemory", "save-memory", "bool", "false",
           "Give a deep network the layout with fewer plaintexts">];
}

def CircuitPredictCost : SelectPass<"circuit-predict-cost"> {
  let summary = "Note the predicted cost of evaluating a flat circuit";
  let description = [{
    Leaves the estimate that ranks circuits, in microseconds, in the module's attribute
    `fhe.predicted_cost`. It is for the levelled schemes, unless `scheme` names one of gates. A circuit
    that does not fit gets none.
  }];
  let options = targetOptions;
}

def CircuitOptimize : SelectPass<"circuit-optimize"> {
  let summary = "Rewrite a flat circuit for least predicted time, or least depth";
  let description = [{
    Simplifies the circuit, searches for equal ones, and keeps the best by `circuit-predict-cost`, or
    by the time of its bootstraps where those would be faster.
    The result is compared with the input on random rows, and proved equal to it on request.
    See docs/optimizer.md.
  }];
  let options = !listconcat(targetOptions, [
    Option<"minimizeDepth", "minimize-depth", "bool", "false", "Seek least depth, not least time">,
    Option<"verifySeconds", "verify-seconds", "unsigned", "0",
           "Prove the result within this time, or fail; 0 for no proof">]);
}
