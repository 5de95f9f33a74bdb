include "passes/PassOptions.td"

def CircuitFlatten : Pass<"circuit-flatten", "::mlir::ModuleOp"> {
  let summary = "Take a circuit to single-bit gates or single numbers, as written";
  let description = [{
    Runs `circuit-inline` and `circuit-unroll`. Then it runs `circuit-split-numbers` if the circuit has
    any number or is over its rows, and otherwise `circuit-synthesize-tables` and `circuit-split-wires`. No gate is shared.
  }];
}

def CircuitInline : Pass<"circuit-inline", "::mlir::ModuleOp"> {
  let summary = "Inline every call into @main, and remove the other functions";
  let description = [{
    An inlined operation keeps its location, with those of the calls that led to it. Recursion, and
    a result past the limits on size or nesting, are refused before anything is copied.
  }];
  let statistics = [Statistic<"numInlined", "inlined", "Calls inlined">];
}

def CircuitUnroll : Pass<"circuit-unroll", "::mlir::ModuleOp"> {
  let summary = "Unroll loops, take branches and resolve compile-time integers";
  let description = [{
    Afterwards every `index` is a constant. Assumes that calls have been inlined, as an integer
    that is an argument has no value.
  }];
}

def CircuitSynthesizeTables : Pass<"circuit-synthesize-tables", "::mlir::ModuleOp"> {
  let summary = "Replace each lookup table (LUT) by gates of least AND depth";
  let description = [{
    A table of algebraic degree d gets depth ceil(log2 d), which no circuit can beat. Within that,
    it seeks few independent values between the layers of ANDs, as each costs a relinearization,
    and then few ANDs.
  }];
  let statistics = [Statistic<"numTables", "tables", "Distinct tables synthesized">];
}

def CircuitSplitNumbers : Pass<"circuit-split-numbers", "::mlir::ModuleOp"> {
  let summary = "Split arrays into single numbers and prove their ranges, leaving the flat form";
  let description = [{
    A `circuit.matmul` by weights becomes one `circuit.sum` for each result, and any other becomes
    products. Folds constants, shares equal nodes, joins a sum that has one use with the sum that uses it,
    and moves constant factors out of products. Then it derives the range of every value from those
    of the inputs, by interval arithmetic; a real polynomial in one value gets its true extremes.
    The output ports take the ranges of their values. No range in the IR is trusted, but the sums
    of a module that is marked `circuit.flat` are left apart. A decimal becomes an integer in units of
    its last place, and a bit vector an integer whose bits are exact functions of it. A constant
    that is compared with a secret real becomes a public input, whose value `circuit.thresholds` has.

    Refuses a declared range that it cannot prove, a function outside its domain, a precision that
    doubles cannot give, and a sum over the rows that meets a value of one row. Assumes that no
    call or loop remains. It has no work in a circuit of bits alone.
  }];
}

def CircuitSplitWires : Pass<"circuit-split-wires", "::mlir::ModuleOp"> {
  let summary = "Split vectors and arrays into single bits, leaving the flat form";
  let description = [{
    Each `circuit.word` becomes gates of low depth, or few ANDs if the module is marked
    `circuit.ripple`. If it is marked `circuit.counters`, products are summed seven bits at a time.
    Wiring disappears, and `or` becomes an `and` with three `not`s. A constant operand leaves no
    gate, so a mask costs no depth. A function that is already flat is untouched, as is a circuit of
    numbers. Assumes that no call, loop or table remains.
  }];
}

def CircuitHold : Pass<"circuit-hold", "::mlir::ModuleOp"> {
  let summary = "Replace the exact functions of secrets by sums and products, in a given form";
  let description = [{
    With `bits` or `ripple-bits`, the result is a flat circuit of bits, which folds its rows if it is
    over them. With `digits`, it stays a circuit of numbers: what is compared comes as one-hot digits,
    and all else as words. With `reals`, `max` and `abs` become functions of reals. A port that is
    taken apart gets a `#circuit.form`. docs/integers.md describes the forms, and `compile` chooses
    among them by predicted cost. Assumes the flat form; a circuit of bits is untouched.
  }];
  let options = [
    Option<"form", "form", "std::string", "\"digits\"", "reals, digits, bits or ripple-bits">,
    ListOption<"digitBits", "digit-bits", "unsigned", "The bits of a digit, for each input port">,
    ListOption<"keptPorts", "kept-ports", "unsigned", "Input ports that are digits in any case">,
    Option<"arityBits", "arity-bits", "unsigned", "2",
           "A round of a tournament among rows has 2^this candidates">,
    Option<"splitOutputs", "split-outputs", "bool", "false",
           "Leave wide outputs as bits, if they were found as bits">];
}

def CircuitApproximate : Pass<"circuit-approximate", "::mlir::ModuleOp"> {
  let summary = "Replace each function of a secret by a polynomial of least degree, or by a table";
  let description = [{
    Half of each output's precision is shared out backwards among the functions that reach it. Each
    becomes the minimax polynomial of least degree d within its share, on a range that covers the
    errors before it. Baby steps and giant steps in the Chebyshev basis evaluate it at depth
    ceil(log2 d), not counting constant factors. Assumes the flat form; a circuit of bits is
    untouched.

    If degree 1024 is not enough, or there is a `check`, a `softmax` or `circuit.samples`, it works in
    stages: each function's argument is settled, sharp functions are compositions or iterations, and
    a last output says whether a checked value left its range.

    Where the circuit asks for a table, a function becomes a `lookup` and the polynomial of its
    modular reduction.
  }];
  let options = [Option<"ring", "ring", "unsigned", "0", "The index m of the ring, if one is named">,
                 insecureOption];
}

def CircuitBalanceProducts : Pass<"circuit-balance-products", "::mlir::ModuleOp"> {
  let summary = "Rebuild chains of products of numbers as trees of least depth";
  let description = [{
    A chain is made of products with one use each. Its public factors are multiplied first, then
    always the two shallowest. A chain that would be no shallower stays as it is. Assumes the flat
    form; a circuit of bits is untouched.
  }];
}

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
