include "passes/PassOptions.td"

class FHEPass<string flag> : Pass<flag, "::mlir::ModuleOp"> {
  let dependentDialects = ["::ringsmith::fhe::FHEDialect"];
}

def CircuitMeasure : FHEPass<"circuit-measure"> {
  let summary = "Record the depth and the products of a flat circuit, for the report";
  let description = "Sets `fhe.source`. Run it before any pass that rewrites the circuit.";
}

def CircuitToFHE : FHEPass<"circuit-to-fhe"> {
  let summary = "Turn the gates that depend on a secret input into operations on ciphertexts";
  let description = [{
    Gates on public wires alone stay in the clear, and `fhe.encode` brings their values in. Gates
    that reach no output are left out. Degrees, forms and limbs are left undecided.

    Public numbers are computed by a function @clear. A sum over rows first masks the slots that
    carry no row. With `fhe.lanes`, products of one layer share a ciphertext, and sums across lanes
    become products with diagonals, in baby steps and giant steps (BSGS).
  }];
  let options = [Option<"checkPacking", "check-packing", "bool", "true",
                        "Compare a packed circuit with the given one on random rows">];
}

def FHERelinearize : FHEPass<"fhe-relinearize"> {
  let summary = "Place relinearizations at a minimum cut, and decide degrees";
  let description = [{
    Each product is put off to the latest stage that the circuit's depth allows. Within a stage,
    products are summed at degree 2, and relinearized at a minimum vertex cut between them and the
    uses that need degree 1. The cut also counts the transforms that it makes necessary.
  }];
  let options = [Option<"eager", "eager", "bool", "false", "Relinearize every product at once">];
}

def FHEPlaceSwitches : FHEPass<"fhe-place-switches"> {
  let summary = "Place modulus switches (rescales) and transforms, and decide forms";
  let description = [{
    The sums of a stage are added up first and switched last, so that the next product sees only
    rounding noise. Values go to NTT form at a minimum cut before the products that use them.
  }];
  let options = [
    Option<"eager", "eager", "bool", "false", "Switch every product and input at once">,
    Option<"shareTransforms", "share-transforms", "bool", "true",
           "Transform at a minimum cut, not each operand of a product">];
}

def FHECancelSums : FHEPass<"fhe-cancel-sums"> {
  let summary = "Rewrite sums in which a term occurs twice";
  let description = [{
    A repeated term cancels modulo 2, but its noise doubles. A sum whose operands share a term
    becomes a sum of the terms that remain.
  }];
}

def FHEPlaceBootstraps : FHEPass<"fhe-place-bootstraps"> {
  let summary = "Bootstrap a deep circuit of reals, where that is predicted to take the least time";
  let description = [{
    For each number of levels between bootstraps, it takes the operands of real parts, each as late as it
    can. Where that does not fit, a shortest path finds the fewest values of any kind.
    The search for parameters prices each of those placements, and the circuit without any. No value
    that serves only the check of ranges is bootstrapped.
  }];
  let options = !listconcat(targetOptions, [
    Option<"tuneKeys", "tune-keys", "bool", "true", "As in `fhe-select-parameters`">, floodOption]);
}

def FHESelectParameters : FHEPass<"fhe-select-parameters"> {
  let summary = "Choose the ring, the primes and the keys, and decide limbs";
  let description = [{
    Each value gets the lowest level that serves its uses. For each ring, the primes of a level are
    sized from the noise that its switches must remove, and the keys' digits and special primes
    come from a cost model. The secure ring that evaluates `batch` rows soonest wins. The lowest
    level gets room to sanitize the outputs, which takes the place of their last switch.

    For numbers it also chooses the scheme, the plaintext modulus and every scaling factor, and
    removes the switches of a level that has too little noise to be worth a prime.
  }];
  let options = !listconcat(targetOptions, [
    Option<"tuneKeys", "tune-keys", "bool", "true",
           "Fit keys and special primes to each level, not one key to all">, floodOption]);
}

def FHECheck : FHEPass<"fhe-check"> {
  let summary = "Check a schedule against its parameters, for security and for noise";
  let description = [{
    Trusts nothing that other passes found. Refuses a schedule whose probability of failure exceeds
    2^-64 for the most rows of a file, at the operation where the noise gets out of hand. Also
    refuses one without room to sanitize its outputs. With `fhe.stored`, it settles for the rows and
    the sanitizing that fit. Sets `fhe.checked`.
  }];
  let options = [securityOption, insecureOption, floodOption];
}
