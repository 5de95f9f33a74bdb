// The calls of the runtime. runtime/common/abi/ringsmith_runtime.h has the row of each.
include "dialects/Exec/ExecBase.td"

def Exec_Step : AttrInterface<"StepAttr"> {
  let cppNamespace = "::ringsmith::exec";
  let description = [{
    All that the instances of one launch have in common. Passes know a step through this alone.
    Two batches can merge exactly when their steps are the same attribute.
  }];
  let methods = [
    InterfaceMethod<"Its name in profiles and predictions.", "::llvm::StringRef", "label", (ins), "",
                    "return ConcreteAttr::getMnemonic();">,
    InterfaceMethod<"The limbs that it reads of each operand.", "uint32_t", "getLimbs", (ins), "",
                    "return 0;">,
    InterfaceMethod<"The limbs of each result.", "uint32_t", "getKept", (ins), "",
                    "return $_attr.getLimbs();">,
    InterfaceMethod<"The operands and results of one instance.", "::ringsmith::exec::Signature", "signature">,
    InterfaceMethod<"How it may be ordered and batched.", "::ringsmith::exec::StepTraits", "traits", (ins), "",
                    "return {};">,
    InterfaceMethod<"The keys that it reads, by their positions in the module's parameters.",
                    "::llvm::SmallVector<uint32_t>", "usedKeys", (ins), "", "return {};">,
    InterfaceMethod<"The scratch space of one instance.", "uint32_t", "scratchUnits",
                    (ins "const Parameters &":$parameters), "", "return 0;">,
    InterfaceMethod<"What the instance with this row of offsets costs.", "::ringsmith::exec::Work", "work",
                    (ins "::llvm::ArrayRef<int32_t>":$row)>,
    InterfaceMethod<"Its call, given the offset of each of its keys.", "::ringsmith::exec::RuntimeCall", "call",
                    (ins "::llvm::ArrayRef<int32_t>":$keysAt)>];
}

// `overrides` are the methods that Steps.cpp defines, beside `signature`, `work` and `call`.
class Exec_StepDef<string name, string keyword, list<string> overrides = []>
    : AttrDef<Exec_Dialect, name, [DeclareAttrInterfaceMethods<Exec_Step, overrides>]> {
  let mnemonic = keyword;
  let parameters = (ins "uint32_t":$limbs);
  let assemblyFormat = "`<` struct(params) `>`";
}

class Exec_ResizingStep<string name, string keyword, list<string> overrides>
    : Exec_StepDef<name, keyword, overrides> {
  let parameters = (ins "uint32_t":$limbs, "uint32_t":$kept);
  let genVerifyDecl = 1;
}

def Exec_Pointwise : Exec_StepDef<"Pointwise", "pointwise", ["traits"]> {
  let summary = "A kernel that `exec-fuse` has made, whose limbs take `units` units each";
  let parameters = (ins "uint32_t":$limbs, "uint32_t":$kernel,
                        DefaultValuedParameter<"uint32_t", "1">:$units);
}

def Exec_Matrix : Exec_StepDef<"Matrix", "matrix", ["traits"]> {
  let summary = "Sums of the same polynomials, with a dense matrix of integer weights";
  let parameters = (ins "uint32_t":$limbs, "uint32_t":$inputs, "uint32_t":$outputs);
}

def Exec_ToNtt : Exec_StepDef<"ToNtt", "to_ntt", ["traits"]> {
  let summary = "The forward NTT";
}

def Exec_ToCoefficients : Exec_StepDef<"ToCoefficients", "to_coeff", ["scratchUnits"]> {
  let summary = "The inverse NTT of a product";
}

def Exec_ModSwitch : Exec_ResizingStep<"ModSwitch", "mod_switch", ["traits"]> {
  let summary = "A modulus switch, or rescale: divides by the primes after the first `kept`";
}

class Exec_Relinearization<string name, string keyword>
    : Exec_ResizingStep<name, keyword, ["usedKeys", "scratchUnits"]> {
  let parameters = (ins "uint32_t":$limbs, "uint32_t":$kept, "uint32_t":$key, "uint32_t":$special);
}

def Exec_Relinearize : Exec_Relinearization<"Relinearize", "relinearize"> {
  let summary = "A key switch of a product, whose ModDown also switches to `kept` limbs";
}

def Exec_RelinearizeNtt : Exec_Relinearization<"RelinearizeNtt", "relinearize_ntt"> {
  let summary = "The same on a decomposition ring, where the kept limbs never leave NTT form";
}

def Exec_RelinearizeSingle : Exec_Relinearization<"RelinearizeSingle", "relinearize_single"> {
  let summary = "The same where a ciphertext is one polynomial, as under NTRU";
}

def Exec_RelinearizeCoefficients
    : Exec_StepDef<"RelinearizeCoefficients", "relinearize_coeff", ["usedKeys", "scratchUnits"]> {
  let summary = "A key switch of three polynomials in coefficient form";
  let parameters = (ins "uint32_t":$limbs, "uint32_t":$key, "uint32_t":$special);
}

def Exec_Rotate : Exec_StepDef<"Rotate", "rotate", ["usedKeys", "scratchUnits"]> {
  let summary = "Hoisted rotations of one ciphertext: one ModUp, and a result for each key";
  let parameters = (ins "uint32_t":$limbs, "uint32_t":$special, "::mlir::DenseI32ArrayAttr":$keys);
  let genVerifyDecl = 1;
}

def Exec_AddRotations : Exec_StepDef<"AddRotations", "add_rotations", ["usedKeys", "scratchUnits"]> {
  let summary = "A ciphertext plus its rotation by each key, with one ModUp into `digits` and one ModDown";
  let parameters = (ins "uint32_t":$limbs, "uint32_t":$special, "uint32_t":$digits,
                        "::mlir::DenseI32ArrayAttr":$keys);
  let genVerifyDecl = 1;
}

def Exec_Extend : Exec_ResizingStep<"Extend", "extend", ["scratchUnits"]> {
  let summary = "The base extension that begins BFV's product";
}

def Exec_ScaleDown : Exec_ResizingStep<"ScaleDown", "scale_down", ["scratchUnits"]> {
  let summary = "The rounded division that ends BFV's product";
}

def Exec_Accumulate : Exec_StepDef<"Accumulate", "accumulate", ["traits"]> {
  let summary = "Adds to a total that lasts from batch to batch";
}

def Exec_Lookup : Exec_StepDef<"Lookup", "lookup", ["traits", "usedKeys", "scratchUnits"]> {
  let summary = "Scheme switching: each slot of a CKKS ciphertext through `results` LUTs";
  let description = [{
    `scale` is the operand's, and `keys` are those of the rotations that repack a result. `luts` has
    the LUTs one after another.
  }];
  let parameters = (ins "uint32_t":$limbs, "uint32_t":$kept, "uint32_t":$special,
                        "::mlir::DenseI32ArrayAttr":$keys, "::mlir::FloatAttr":$scale,
                        "uint32_t":$results, "::mlir::DenseI32ArrayAttr":$luts);
  let genVerifyDecl = 1;
}

def Exec_BootstrapKind : Exec_Enum<"BootstrapKind", "a stage of CKKS bootstrapping", [
  I32EnumCase<"Pair", 0, "pair">, I32EnumCase<"SlotsToCoeffs", 1, "slots_to_coeffs">,
  I32EnumCase<"ModRaise", 2, "mod_raise">, I32EnumCase<"CoeffsToSlots", 3, "coeffs_to_slots">,
  I32EnumCase<"EvalMod", 4, "eval_mod">]>;

def Exec_CkksBootstrap
    : Exec_StepDef<"CkksBootstrap", "ckks_bootstrap", ["label", "traits", "usedKeys", "scratchUnits"]> {
  let summary = "One stage of a CKKS bootstrap, from `inputs` ciphertexts to `outputs`";
  let description = [{
    runtime/common/params/bootstrap/Plan.h has the stages, from which the other numbers are taken: its
    run of keys, its scratch space, and the NTTs, moves and kernels that it costs.
  }];
  let parameters = (ins EnumParameter<Exec_BootstrapKind>:$kind, "uint32_t":$stage, "uint32_t":$limbs,
                        "uint32_t":$kept, "uint32_t":$inputs, "uint32_t":$outputs,
                        "uint32_t":$first_key, "uint32_t":$keys, "uint32_t":$scratch,
                        "uint32_t":$transforms, "uint32_t":$moves, "uint32_t":$kernels);
}

class Exec_Transfer<string name, string keyword> : Exec_StepDef<name, keyword> {
  let parameters = (ins);
  let assemblyFormat = "";
}

def Exec_Spill : Exec_Transfer<"Spill", "spill"> {
  let summary = "A copy to host memory";
}

def Exec_Fill : Exec_Transfer<"Fill", "fill"> {
  let summary = "A copy back from host memory";
}

def Exec_GateKind : Exec_Enum<"GateKind", "a gate, numbered as the runtime numbers it", [
  I32EnumCase<"Not", 0, "not">, I32EnumCase<"Bootstrap", 1, "bootstrap">,
  I32EnumCase<"Xor", 2, "xor">, I32EnumCase<"And", 3, "and">, I32EnumCase<"Recrypt", 4, "recrypt">]>;

def Exec_Gates : Exec_StepDef<"Gates", "gates", ["label", "traits"]> {
  let summary = "Gates of one kind on all rows, under a scheme with a ciphertext for each bit";
  let parameters = (ins EnumParameter<Exec_GateKind>:$kind);
  let assemblyFormat = "`<` $kind `>`";
}
