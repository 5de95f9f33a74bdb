include "dialects/Exec/Steps.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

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
                       OptionalAttr<LanesAttr>:$lanes, UnitAttr:$uniform);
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
                       OptionalAttr<LanesAttr>:$lanes);
  let assemblyFormat = "$role $offsets `limbs` $limbs `noise` $log2Noise attr-dict";
}

def Exec_LaunchOp : Exec_Op<"launch"> {
  let summary = "A call of the runtime, with a row of offsets for each instance";
  let description = "`live` is the units that are in use while it runs.";
  let arguments = (ins Exec_Step:$step, I32Attr:$count, DenseI32ArrayAttr:$rows,
                       OptionalAttr<DenseI32ArrayAttr>:$keysAt, OptionalAttr<NumberArrayAttr>:$weights,
                       OptionalAttr<I64Attr>:$live);
  let assemblyFormat = "$step `x` $count $rows attr-dict";
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    ::llvm::ArrayRef<int32_t> keyOffsets() { return getKeysAt().value_or(::llvm::ArrayRef<int32_t>()); }
    /// Empty if the step's rows are ragged.
    ::llvm::ArrayRef<int32_t> row(size_t instance) {
      const size_t length = getStep().traits().hasRaggedRows ? 0 : getRows().size() / getCount();
      return getRows().slice(instance * length, length);
    }
  }];
}
