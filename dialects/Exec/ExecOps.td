include "dialects/NumberAttr.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Exec_Dialect : Dialect {
  let name = "exec";
  let cppNamespace = "::ringsmith::exec";
  let summary = "Polynomials, the batched launches that compute them, and their places in memory";
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
}

class Exec_Enum<string name, string summary, list<EnumCase> cases> : I32Enum<name, summary, cases> {
  let cppNamespace = "::ringsmith::exec";
}

def Exec_Form : Exec_Enum<"Form", "how a polynomial is represented", [
  I32EnumCase<"Coefficients", 0, "coeff">, I32EnumCase<"Ntt", 1, "ntt">,
  I32EnumCase<"Product", 2, "product">]>;

def Exec_Kind : Exec_Enum<"Kind", "what a launch does", [
  I32EnumCase<"Pointwise", 0, "pointwise">, I32EnumCase<"ToNtt", 1, "to_ntt">,
  I32EnumCase<"ToCoefficients", 2, "to_coeff">, I32EnumCase<"ModSwitch", 3, "mod_switch">,
  I32EnumCase<"Relinearize", 4, "relinearize">, I32EnumCase<"Spill", 5, "spill">,
  I32EnumCase<"Fill", 6, "fill">, I32EnumCase<"RelinearizeCoefficients", 7, "relinearize_coeff">,
  I32EnumCase<"Rotate", 8, "rotate">, I32EnumCase<"Extend", 9, "extend">,
  I32EnumCase<"ScaleDown", 10, "scale_down">, I32EnumCase<"Accumulate", 11, "accumulate">,
  I32EnumCase<"Matrix", 12, "matrix">, I32EnumCase<"Gates", 13, "gates">,
  I32EnumCase<"Lookup", 14, "lookup">]>;

def Exec_Role : Exec_Enum<"Role", "why the runtime reads or writes a value", [
  I32EnumCase<"Input", 0, "input">, I32EnumCase<"Plaintext", 1, "plaintext">,
  I32EnumCase<"Key", 2, "key">, I32EnumCase<"Output", 3, "output">,
  I32EnumCase<"RawProbe", 4, "raw_probe">, I32EnumCase<"SwitchedProbe", 5, "switched_probe">,
  I32EnumCase<"Constant", 6, "constant">]>;
def Exec_RoleAttr : EnumAttr<Exec_Dialect, Exec_Role, "role">;

def Exec_Poly : TypeDef<Exec_Dialect, "Poly"> {
  let mnemonic = "poly";
  let summary = "polynomial";
  let description = "An operation that needs fewer limbs than an operand has reads the first ones.";
  let parameters = (ins EnumParameter<Exec_Form>:$form, "uint32_t":$limbs);
  let assemblyFormat = "`<` $form `,` $limbs `>`";
  let extraClassDeclaration = [{
    /// Units of the arena in one limb, given `Ring::nttUnits`.
    uint32_t limbUnits(uint32_t nttUnits) const {
      return getForm() == Form::Coefficients ? 1 : nttUnits;
    }
    uint32_t units(uint32_t nttUnits) const { return getLimbs() * limbUnits(nttUnits); }
  }];
}

def Exec_Step : AttrDef<Exec_Dialect, "Step"> {
  let mnemonic = "step";
  let summary = "All that the instances of one launch have in common";
  let description = [{
    `limbs` are read and `kept` are written. `index` is the kernel of a pointwise launch, the inputs of
    a matrix, or the key of a relinearization, which uses `special` of its special primes. A rotation has a
    pair of results for each of `keys`. Gates have their kind as `index`, and a look-up the number of
    its `tables`, which follow its two factors. runtime/common/abi/ringsmith_runtime.h describes each kind.
  }];
  let parameters = (ins EnumParameter<Exec_Kind>:$kind, "uint32_t":$limbs, "uint32_t":$kept,
                        DefaultValuedParameter<"uint32_t", "0">:$index,
                        DefaultValuedParameter<"uint32_t", "0">:$special,
                        OptionalParameter<"::mlir::DenseI32ArrayAttr">:$keys,
                        OptionalParameter<"::mlir::DenseI32ArrayAttr">:$tables);
  let builders = [AttrBuilder<(ins "Kind":$kind, "uint32_t":$limbs, "uint32_t":$kept,
                                   "uint32_t":$index, "uint32_t":$special), [{
    return $_get($_ctxt, kind, limbs, kept, index, special, ::mlir::DenseI32ArrayAttr(),
                 ::mlir::DenseI32ArrayAttr());
  }]>];
  let assemblyFormat = "`<` $kind `,` struct($limbs, $kept, $index, $special, $keys, $tables) `>`";
  let extraClassDeclaration = [{
    /// The keys that it reads.
    ::llvm::SmallVector<uint32_t> usedKeys() const;
  }];
}

class Exec_Op<string mnemonic, list<Trait> traits = []> : Op<Exec_Dialect, mnemonic, traits>;

// Pointwise operations, which `exec-fuse` gathers into kernels.

class Exec_PointwiseOp<string mnemonic> : Exec_Op<mnemonic, [Pure]> {
  let results = (outs Exec_Poly:$result);
  let assemblyFormat = "operands attr-dict `:` functional-type(operands, results)";
  let hasVerifier = 1;
}

def Exec_AddOp : Exec_PointwiseOp<"add"> {
  let summary = "A sum, which is zero if it has no terms";
  let arguments = (ins Variadic<Exec_Poly>:$terms);
  let hasFolder = 1;
}

def Exec_AddOneOp : Exec_PointwiseOp<"add_one"> {
  let summary = "Adds the constant polynomial 1";
  let arguments = (ins Exec_Poly:$input);
}

def Exec_MulOp : Exec_PointwiseOp<"mul"> {
  let summary = "The product of two polynomials in NTT form";
  let arguments = (ins Exec_Poly:$lhs, Exec_Poly:$rhs);
}

def Exec_ScaleOp : Exec_PointwiseOp<"scale"> {
  let summary = "A polynomial times an integer";
  let arguments = (ins Exec_Poly:$input, NumberAttr:$weight);
}

def Exec_ConstantOp : Exec_PointwiseOp<"constant"> {
  let summary = "An integer, as a constant polynomial";
  let arguments = (ins NumberAttr:$weight);
  let assemblyFormat = "attr-dict `:` type($result)";
}

// Launches on values.

def Exec_SourceOp : Exec_Op<"source"> {
  let summary = "The polynomials of an input, a plaintext or a constant, which the runtime provides";
  let arguments = (ins Exec_RoleAttr:$role, F64Attr:$log2Noise, OptionalAttr<NumberAttr>:$factor,
                       OptionalAttr<NumberArrayAttr>:$lanes);
  let results = (outs Variadic<Exec_Poly>:$polys);
  let assemblyFormat = "$role `noise` $log2Noise attr-dict `:` type($polys)";
}

def Exec_SinkOp : Exec_Op<"sink"> {
  let summary = "The polynomials of an output or a probe, which the runtime reads";
  let arguments = (ins Exec_RoleAttr:$role, I32Attr:$limbs, F64Attr:$log2Noise,
                       OptionalAttr<NumberAttr>:$factor, Variadic<Exec_Poly>:$polys);
  let assemblyFormat = "$role $polys `limbs` $limbs `noise` $log2Noise attr-dict `:` type($polys)";
  let hasVerifier = 1;
}

def Exec_BatchOp : Exec_Op<"batch", [Pure]> {
  let summary = "One step on `count` independent instances, whose operands and results are in turn";
  let description = "So are the weights that the instances of a kernel take.";
  let arguments = (ins Exec_Step:$step, I32Attr:$count, Variadic<Exec_Poly>:$inputs,
                       OptionalAttr<NumberArrayAttr>:$weights);
  let results = (outs Variadic<Exec_Poly>:$outputs);
  let assemblyFormat = [{
    $step `x` $count `(` $inputs `)` attr-dict `:` functional-type($inputs, $outputs)
  }];
  let hasVerifier = 1;
}

// Launches on memory. Offsets are in units, each a limb in coefficient form.

def Exec_PlaceOp : Exec_Op<"place"> {
  let summary = "Where a source, sink or key lies at this point; offset -1 - k is k on the host";
  let description = "An input that nothing reads has no offsets and no limbs.";
  let arguments = (ins Exec_RoleAttr:$role, DenseI32ArrayAttr:$offsets, I32Attr:$limbs,
                       F64Attr:$log2Noise, OptionalAttr<NumberAttr>:$factor,
                       OptionalAttr<NumberArrayAttr>:$lanes);
  let assemblyFormat = "$role $offsets `limbs` $limbs `noise` $log2Noise attr-dict";
}

def Exec_LaunchOp : Exec_Op<"launch"> {
  let summary = "A call of the runtime, with a row of offsets for each instance";
  let arguments = (ins Exec_Step:$step, I32Attr:$count, DenseI32ArrayAttr:$rows,
                       OptionalAttr<DenseI32ArrayAttr>:$keysAt, OptionalAttr<NumberArrayAttr>:$weights);
  let assemblyFormat = "$step `x` $count $rows attr-dict";
  let hasVerifier = 1;
}
