include "dialects/NumberAttr.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def FHE_Dialect : Dialect {
  let name = "fhe";
  let cppNamespace = "::ringsmith::fhe";
  let summary = "Operations on ciphertexts, with every change of degree, form and modulus explicit";
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
  let hasOperationAttrVerify = 1;
}

def FHE_Form : I32Enum<"Form", "how a polynomial is represented", [
  I32EnumCase<"Undecided", 0, "undecided">, I32EnumCase<"Coefficients", 1, "coeff">,
  I32EnumCase<"Ntt", 2, "ntt">, I32EnumCase<"Product", 3, "product">]> {
  let cppNamespace = "::ringsmith::fhe";
}

def FHE_Ciphertext : TypeDef<FHE_Dialect, "Ciphertext"> {
  let mnemonic = "ct";
  let summary = "ciphertext";
  let description = [{
    `!fhe.ct<degree, form, limbs>`, with `?` for what no pass has decided yet.

    A value of degree d is d + 1 polynomials; degree 0 is an encoded public value. Its modulus is
    the product of the first `limbs` primes of the chain. The form is `coeff`, `ntt`, or `product`:
    in the NTT domain, and not yet reduced modulo the ring's polynomial.

    A value that holds numbers also has a scaling factor, as in `!fhe.ct<1, coeff, 3, factor 5>`: the
    CKKS scale, or BGV's correction modulo the plaintext modulus. It is 1 if left out. A sum, product
    or modulus switch multiplies by the integers that give its result the factor which it declares.
  }];
  let parameters = (ins "int":$degree, "Form":$form, "int":$limbs, "::mlir::Attribute":$factor);
  let builders = [TypeBuilder<(ins "int":$degree, "Form":$form, "int":$limbs), [{
    return $_get($_ctxt, degree, form, limbs, ::mlir::Attribute());
  }]>];
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = [{
    static constexpr int kUndecided = -1;
    bool isDecided() const {
      return getDegree() != kUndecided && getForm() != Form::Undecided && getLimbs() != kUndecided;
    }
    CiphertextType withDegree(int degree) const {
      return get(getContext(), degree, getForm(), getLimbs(), getFactor());
    }
    CiphertextType withForm(Form form) const {
      return get(getContext(), getDegree(), form, getLimbs(), getFactor());
    }
    CiphertextType withLimbs(int limbs) const {
      return get(getContext(), getDegree(), getForm(), limbs, getFactor());
    }
    CiphertextType withFactor(const Number &factor) const;
    Number scalingFactor() const { return getFactor() ? toNumber(getFactor()) : 1; }
  }];
}

def FHE_Lwe : TypeDef<FHE_Dialect, "Lwe"> {
  let mnemonic = "lwe";
  let summary = "ciphertext for each row";
  let description = "A bit under a scheme of gates, or a real on its way through a table.";
}

def FHE_GatesAttr : AttrDef<FHE_Dialect, "Gates"> {
  let mnemonic = "gates";
  let summary = "A scheme with a ciphertext for each bit, the ring of its set, and the rows of a batch";
  let parameters = (ins StringRefParameter<>:$scheme, "uint32_t":$ring, "uint64_t":$batch);
  let assemblyFormat = "`<` struct(params) `>`";
  let genVerifyDecl = 1;
}

def FHE_SourceAttr : AttrDef<FHE_Dialect, "Source"> {
  let mnemonic = "source";
  let summary = "The multiplicative depth and the products of the circuit as written";
  let parameters = (ins "uint64_t":$depth, "uint64_t":$multiplications);
  let assemblyFormat = "`<` struct(params) `>`";
}

def FHE_CheckedAttr : AttrDef<FHE_Dialect, "Checked"> {
  let mnemonic = "checked";
  let summary = "The verdict of `fhe-check` or `gates-check`, with the names that the report gives it";
  let parameters = (ins "uint32_t":$security_bits, "uint32_t":$promised_bits,
                        "::mlir::FloatAttr":$log2_failure, "uint64_t":$failure_rows, "bool":$floods);
  let assemblyFormat = "`<` struct(params) `>`";
}

def FHE_KeyAttr : AttrDef<FHE_Dialect, "Key"> {
  let mnemonic = "key";
  let summary = "A key: its chain and special primes, the limbs in a digit, and any automorphism";
  let description = "`sparse` is 1 for the key to the sparse secret of bootstrapping, and 2 for the keys back.";
  let parameters = (ins "uint32_t":$chain, "uint32_t":$special, "uint32_t":$digit,
                        DefaultValuedParameter<"uint32_t", "0">:$galois,
                        DefaultValuedParameter<"uint32_t", "0">:$sparse);
  let assemblyFormat = "`<` struct(params) `>`";
}

def FHE_BootstrappingAttr : AttrDef<FHE_Dialect, "Bootstrapping"> {
  let mnemonic = "bootstrapping";
  let summary = "CKKS bootstrapping: its bits of precision and of input scale, its levels, its first key, and the slots after which its operands repeat";
  let parameters = (ins "uint32_t":$precision, "uint32_t":$input, "::mlir::DenseI32ArrayAttr":$lower,
                        "::mlir::DenseI32ArrayAttr":$upper, "uint32_t":$first_key, "uint32_t":$period);
  let assemblyFormat = "`<` struct(params) `>`";
}

def FHE_RingParameter : AttrParameter<"uint32_t", "m, or the primes of a decomposition ring"> {
  let parser = "parseRingId($_parser)";
  let printer = "$_printer << Ring::spell($_self)";
}

def FHE_ParametersAttr : AttrDef<FHE_Dialect, "Parameters"> {
  let mnemonic = "parameters";
  let summary = "The ring, the rows of a batch, the primes and the keys";
  let description = [{
    For numbers it also names the scheme, the factors of the plaintext modulus, how many primes
    at the end of the chain only widen BFV's products, and the bits of a word. With tables, `lookup`
    is the ring of their set of TFHE.
  }];
  let parameters = (ins FHE_RingParameter:$ring, "uint64_t":$batch, "::mlir::DenseI64ArrayAttr":$chain,
                        "::mlir::DenseI64ArrayAttr":$special, "::mlir::ArrayAttr":$keys,
                        OptionalParameter<"::mlir::StringAttr">:$scheme,
                        OptionalParameter<"::mlir::DenseI64ArrayAttr">:$plain,
                        DefaultValuedParameter<"uint32_t", "0">:$auxiliary,
                        DefaultValuedParameter<"uint32_t", "32">:$word,
                        DefaultValuedParameter<"uint32_t", "0">:$lookup,
                        OptionalParameter<"BootstrappingAttr">:$bootstrap);
  let assemblyFormat = "`<` struct(params) `>`";
  let genVerifyDecl = 1;
}

class FHE_Op<string mnemonic> : Op<FHE_Dialect, mnemonic, [Pure]> {
  let results = (outs FHE_Ciphertext:$result);
  let assemblyFormat = "operands attr-dict `:` functional-type(operands, results)";
  let hasVerifier = 1;
}

class FHE_UnaryOp<string mnemonic> : FHE_Op<mnemonic> {
  let arguments = (ins FHE_Ciphertext:$input);
}

def FHE_EncodeOp : FHE_Op<"encode"> {
  let summary = "A public wire as a polynomial, one row to a slot";
  let arguments = (ins I1:$bit);
}

def FHE_LiftOp : FHE_UnaryOp<"lift"> {
  let summary = "A public value as a ciphertext that hides nothing";
}

def FHE_AddOp : FHE_Op<"add"> {
  let summary = "The sum of the operands, which is their exclusive or";
  let description = "A sum in product form may also have terms in NTT form.";
  let arguments = (ins Variadic<FHE_Ciphertext>:$terms);
  let hasFolder = 1;
}

def FHE_NotOp : FHE_UnaryOp<"not"> {
  let summary = "The input plus one";
  let hasFolder = 1;
}

def FHE_MulOp : FHE_Op<"mul"> {
  let summary = "The tensor product, whose degree is the sum of the operands' degrees";
  let arguments = (ins FHE_Ciphertext:$lhs, FHE_Ciphertext:$rhs);
}

def FHE_RelinearizeOp : FHE_Op<"relinearize"> {
  let summary = "From degree 2 in product form to degree 1 in coefficient form";
  let description = "`key` indexes the module's keys, and `special` primes of that key are used.";
  let arguments = (ins FHE_Ciphertext:$input, OptionalAttr<I32Attr>:$key,
                       OptionalAttr<I32Attr>:$special);
}

def FHE_ModSwitchOp : FHE_UnaryOp<"mod_switch"> {
  let summary = "Divides a ciphertext, and so its noise, by the primes that the result lacks";
}

def FHE_DropOp : FHE_UnaryOp<"drop"> {
  let summary = "Forgets the last limbs: it costs nothing, and leaves the noise as it is";
  let hasFolder = 1;
}

def FHE_ToNttOp : FHE_UnaryOp<"to_ntt"> {
  let summary = "From coefficient form to NTT form";
}

def FHE_ToCoefficientsOp : FHE_UnaryOp<"to_coeff"> {
  let summary = "From product form to coefficient form, at degree 1 or less";
}

// Operations on numbers. A row takes `fhe.lanes` slots. A `bound` promises that no slot exceeds it
// in size.

def FHE_ClearOp : FHE_Op<"clear"> {
  let summary = "A plaintext whose lanes are results of @clear, from `index` times the lanes on";
  let description = [{
    @clear is a flat circuit on the wires of the public ports. `total` bounds the sum of the sizes of
    the slots in all batches, as `bound` does each.
  }];
  let arguments = (ins I32Attr:$index, F64Attr:$bound, OptionalAttr<F64Attr>:$total);
  let assemblyFormat = "$index attr-dict `:` type($result)";
}

def FHE_ConstantOp : FHE_Op<"constant"> {
  let summary = "A plaintext with the same lanes in every row, which only `to_ntt` may use";
  let description = [{
    A program encodes and transforms it once, before any batch. The lanes repeat until they fill a
    row. They are a list, or `{weights, pattern, greatest}`, where lane i is `weights[pattern[i]]`.
  }];
  let arguments = (ins LanesAttr:$lanes);
  let assemblyFormat = "$lanes attr-dict `:` type($result)";
}

def FHE_CombineOp : FHE_Op<"combine"> {
  let summary = "A constant plus each term times its coefficient";
  let description = "Its degree is at least 1. In product form it may also have terms in NTT form.";
  let arguments = (ins Variadic<FHE_Ciphertext>:$terms, NumberArrayAttr:$coefficients,
                       NumberAttr:$constant, OptionalAttr<F64Attr>:$bound);
}

def FHE_RotateOp : FHE_Op<"rotate"> {
  let summary = "Gives each lane the value of the one `steps` further on, cyclically";
  let description = [{
    It costs a key switch. Rotations of one value share its digits. A circuit over its rows has one
    lane, and there `steps` counts rows, which must then all lie in half of the slots.
  }];
  let arguments = (ins FHE_Ciphertext:$input, I32Attr:$steps);
}

def FHE_RowSumOp : FHE_Op<"sum_rows"> {
  let summary = "The sum of all slots of all batches, in every slot";
  let description = [{
    Batches are added up first. Then each halving of the slots takes a rotation.

    With lanes, a slot gets the sum of two lanes' worth of slots from itself on. So if a lane's two
    neighbours are 0, the lane before it gets its total.
  }];
  let arguments = (ins FHE_Ciphertext:$input, OptionalAttr<F64Attr>:$bound);
}

def FHE_SlotSumOp : FHE_UnaryOp<"sum_slots"> {
  let summary = "The sum of all slots of one batch, in every slot";
}

def FHE_RealPartOp : FHE_Op<"real_part"> {
  let summary = "The operand plus its conjugate, at twice the scale or more";
  let description = [{
    The operand's noise must be within `tolerance`. The circuit has allowed for that much, so from
    here on it counts as part of the value, and the noise is only that of the key switch.

    `period` promises that the operand's lanes repeat after so many, each within the tolerance of
    the same value. A bootstrap of the operand may then take their mean, which costs less.
  }];
  let arguments = (ins FHE_Ciphertext:$input, F64Attr:$tolerance, OptionalAttr<F64Attr>:$bound,
                       OptionalAttr<I32Attr>:$period);
}

def FHE_CkksBootstrapOp : FHE_UnaryOp<"ckks_bootstrap"> {
  let summary = "The same reals, with limbs for more products";
  let description = [{
    The result's scale sets the greatest value that it takes, and it adds an error in proportion to
    that. Two that do not depend on each other run as one, in the two parts of complex slots.
  }];
}

// Scheme switching: a real leaves CKKS, goes through a table, and comes back.

def FHE_ExtractOp : Op<FHE_Dialect, "extract", [Pure]> {
  let summary = "Each slot modulo 1, as an LWE ciphertext under the short key";
  let description = "Slots go to coefficients, which are extracted and switched in key and modulus.";
  let arguments = (ins FHE_Ciphertext:$input);
  let results = (outs FHE_Lwe:$result);
  let assemblyFormat = "$input attr-dict `:` qualified(type($input))";
}

def FHE_LookupOp : Op<FHE_Dialect, "lookup", [Pure]> {
  let summary = "A table's value at each phase, by blind rotation";
  let description = [{
    Entry i of N serves the phases from i / 2N, and its opposite those half a turn later. Entries are
    in units of 2^-32. N names the set of TFHE.
  }];
  let arguments = (ins FHE_Lwe:$input, DenseI32ArrayAttr:$table);
  let results = (outs FHE_Lwe:$result);
  let assemblyFormat = "$input $table attr-dict";
}

def FHE_RepackOp : Op<FHE_Dialect, "repack", [Pure]> {
  let summary = "The phases of LWE ciphertexts in slots, each off by an integer";
  let description = "The sums and products that follow take those integers away.";
  let arguments = (ins FHE_Lwe:$input);
  let results = (outs FHE_Ciphertext:$result);
  let assemblyFormat = "$input attr-dict `:` qualified(type($result))";
}

// Operations of a module with `fhe.gates`.

def FHE_TrivialOp : Op<FHE_Dialect, "trivial", [Pure]> {
  let summary = "A public wire as a ciphertext that hides nothing";
  let arguments = (ins I1:$bit);
  let results = (outs FHE_Lwe:$result);
  let assemblyFormat = "$bit attr-dict";
}

// The values of RS_GATE_* in runtime/common/abi/ringsmith_runtime.h.
def FHE_GateKind : I32Enum<"GateKind", "gate", [
  I32EnumCase<"Not", 0, "not">, I32EnumCase<"Xor", 2, "xor">, I32EnumCase<"And", 3, "and">,
  I32EnumCase<"Recrypt", 4, "recrypt">]> {
  let cppNamespace = "::ringsmith::fhe";
}
def FHE_GateKindAttr : EnumAttr<FHE_Dialect, FHE_GateKind, "gate">;

def FHE_GateOp : Op<FHE_Dialect, "gate", [Pure]> {
  let summary = "A gate without a table. `recrypt` keeps the bit, and resets its noise.";
  let arguments = (ins FHE_GateKindAttr:$kind, Variadic<FHE_Lwe>:$inputs);
  let results = (outs FHE_Lwe:$result);
  let assemblyFormat = "$kind $inputs attr-dict";
  let hasVerifier = 1;
}

def FHE_BootstrapOp : Op<FHE_Dialect, "bootstrap", [Pure]> {
  let summary = "Tables of one weighted sum of bits, which share a blind rotation";
  let description = [{
    Of a torus with C cells, the phase lies in cell (2 (weighted sum) + offset) / 2 modulo C. In cell
    i < C / 2 a result is bit i of its table, and in cell C / 2 + i the opposite.
  }];
  let arguments = (ins Variadic<FHE_Lwe>:$terms, DenseI32ArrayAttr:$weights, I32Attr:$offset,
                       DenseI32ArrayAttr:$tables);
  let results = (outs Variadic<FHE_Lwe>:$bits);
  let assemblyFormat = [{
    $terms `times` $weights `offset` $offset `tables` $tables attr-dict `:` qualified(type($bits))
  }];
  let hasVerifier = 1;
}
