include "mlir/Pass/PassBase.td"

def CircuitToGates : Pass<"circuit-to-gates", "::mlir::ModuleOp"> {
  let summary = "Map a circuit of bits onto bootstraps, if that is asked for or predicted faster";
  let description = [{
    Under `auto`, compares the predicted times of BGV and TFHE for `batch` rows, and notes them in
    `fhe.predicted_times`. A shallow circuit with many rows goes to BGV without that. If a scheme of
    gates is taken, the module gets `fhe.gates`, and the passes for rings leave it alone.

    Gates on public wires alone stay in the clear, and `fhe.trivial` brings their values in.
    docs/bootstrapping.md describes the mapping.
  }];
  let options = [
    Option<"batch", "batch", "uint64_t", "2048", "The rows to evaluate at once">,
    Option<"security", "security", "unsigned", "128", "Bits of security: 128, 192 or 256">,
    Option<"ring", "ring", "unsigned", "0", "The index m of the only ring to consider">,
    Option<"insecure", "insecure", "bool", "false", "Accept that ring even if it is too small">,
    Option<"scheme", "scheme", "std::string", "\"auto\"", "auto, or the name of a scheme">,
    Option<"fold", "fold", "bool", "true", "Otherwise each gate is refreshed on its own">,
    Option<"compare", "compare", "bool", "false", "Note both times, whatever is chosen">];
  let dependentDialects = ["::ringsmith::fhe::FHEDialect"];
}

def GatesCheck : Pass<"gates-check", "::mlir::ModuleOp"> {
  let summary = "Check a program of gates against its parameter set, for security and for noise";
  let description = [{
    What `fhe-check` is to a ring. Trusts nothing that the mapping found, and refuses a probability
    of failure above 2^-64 at the gate that adds most to it. Sets `fhe.checked`.
  }];
  let options = [
    Option<"security", "security", "unsigned", "128", "Bits of security: 128, 192 or 256">,
    Option<"insecure", "insecure", "bool", "false", "Accept less">,
    Option<"flood", "flood", "bool", "true", "Flood the results' noise as far as the margin allows">];
}

def GatesToExec : Pass<"gates-to-exec", "::mlir::ModuleOp"> {
  let summary = "Order a program of gates into launches, and give each wire a place";
  let description = [{
    A launch takes the gates that the critical path makes due, on all rows, and other ready gates
    until its last wave is full. A batch has as many of the rows as fit the memory limit.
  }];
  let options = [
    Option<"memoryLimit", "memory-limit", "uint64_t", "0", "Device memory in bytes; 0 aims at 8 GB">];
  let dependentDialects = ["::ringsmith::exec::ExecDialect"];
}
