include "passes/PassOptions.td"

def CircuitToGates : Pass<"circuit-to-gates", "::mlir::ModuleOp"> {
  let summary = "Map a circuit of bits onto bootstraps";
  let description = [{
    Under `auto` the scheme is TFHE. The module gets `fhe.gates`.

    Gates on public wires alone stay in the clear, and `fhe.trivial` brings their values in.
    docs/bootstrapping.md describes the mapping.
  }];
  let options = !listconcat(targetOptions, [
    Option<"fold", "fold", "bool", "true", "Otherwise each gate is refreshed on its own">]);
  let dependentDialects = ["::ringsmith::fhe::FHEDialect"];
}

def GatesCheck : Pass<"gates-check", "::mlir::ModuleOp"> {
  let summary = "Check a program of gates against its parameter set, for security and for noise";
  let description = [{
    What `fhe-check` is to a ring. Trusts nothing that the mapping found, and refuses a probability
    of failure above 2^-64 at the gate that adds most to it. Sets `fhe.checked`.
  }];
  let options = [securityOption, insecureOption, floodOption];
}

def GatesToExec : Pass<"gates-to-exec", "::mlir::ModuleOp"> {
  let summary = "Order a program of gates into launches, and give each wire a place";
  let description = [{
    A launch takes the gates that the critical path makes due, on all rows, and other ready gates
    until its last wave is full. A batch has as many of the rows as fit the memory limit,
    or 8 GB without one.
  }];
  let options = [memoryLimitOption];
  let dependentDialects = ["::ringsmith::exec::ExecDialect"];
}
