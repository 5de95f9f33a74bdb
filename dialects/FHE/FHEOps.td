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
  }];
  let parameters = (ins "int":$degree, "Form":$form, "int":$limbs);
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = [{
    static constexpr int kUndecided = -1;
    bool isDecided() const {
      return getDegree() != kUndecided && getForm() != Form::Undecided && getLimbs() != kUndecided;
    }
    CiphertextType withDegree(int d) const { return get(getContext(), d, getForm(), getLimbs()); }
    CiphertextType withForm(Form f) const { return get(getContext(), getDegree(), f, getLimbs()); }
    CiphertextType withLimbs(int l) const { return get(getContext(), getDegree(), getForm(), l); }
  }];
}

def FHE_KeyAttr : AttrDef<FHE_Dialect, "Key"> {
  let mnemonic = "key";
  let summary = "A relinearization key: its chain and special primes, and the limbs in a digit";
  let parameters = (ins "uint32_t":$chain, "uint32_t":$special, "uint32_t":$digit);
  let assemblyFormat = "`<` struct(params) `>`";
}

def FHE_ParametersAttr : AttrDef<FHE_Dialect, "Parameters"> {
  let mnemonic = "parameters";
  let summary = "The ring's index m, the rows of a batch, the primes and the keys";
  let parameters = (ins "uint32_t":$ring, "uint64_t":$batch, "::mlir::DenseI32ArrayAttr":$chain,
                        "::mlir::DenseI32ArrayAttr":$special, "::mlir::ArrayAttr":$keys);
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
