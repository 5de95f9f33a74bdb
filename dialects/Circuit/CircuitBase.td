#ifndef RINGSMITH_CIRCUIT_BASE
#define RINGSMITH_CIRCUIT_BASE

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"

def Circuit_Dialect : Dialect {
  let name = "circuit";
  let cppNamespace = "::ringsmith::circuit";
  let summary = "What a circuit computes, with no mention of encryption";
  let description = [{
    A circuit is a module with a `func.func @main` and the attributes `circuit.inputs` and
    `circuit.outputs`, which list its ports. Values are bit vectors (`iN`) or numbers, arrays, and
    compile-time integers (`index`), which are all constants once loops are unrolled. A circuit
    that sums over its rows has the attribute `circuit.max_rows`.

    In the *flat form*, `@main` is the only function, has one `i1` for each wire of the ports, and
    holds only `xor`, `and`, `not` and `constant`. With numbers, it has one number for each wire,
    holds only the operations that mirror the nodes of a `Formula`, and every type has a range. A
    circuit with both bits and numbers is flattened as one of numbers.
  }];
  let dependentDialects = ["::mlir::func::FuncDialect"];
  let hasConstantMaterializer = 1;
  let hasOperationAttrVerify = 1;
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
}

def Circuit_ArrayType : TypeDef<Circuit_Dialect, "Array"> {
  let mnemonic = "array";
  let summary = "array";
  let description = "A fixed number of bit vectors, numbers, compile-time integers or arrays.";
  let parameters = (ins "int64_t":$size, "::mlir::Type":$elementType);
  let assemblyFormat = "`<` $size `x` $elementType `>`";
  let genVerifyDecl = 1;
}

class Circuit_Enum<string name, string summary, list<I32EnumAttrCase> cases>
    : I32EnumAttr<name, summary, cases> {
  let cppNamespace = "::ringsmith::circuit";
}

// In the order of NumberType::Kind.
def Circuit_ScalarKind : Circuit_Enum<"ScalarKind", "kind of number", [
  I32EnumAttrCase<"Integer", 0, "int">, I32EnumAttrCase<"Modular", 1, "mod">,
  I32EnumAttrCase<"Real", 2, "real">
]>;

// In the order of Notation::Kind. Only the frontend has text, until it meets a type.
def Circuit_NotationKind : Circuit_Enum<"NotationKind", "way to write an integer", [
  I32EnumAttrCase<"Plain", 0, "plain">, I32EnumAttrCase<"Bits", 1, "bits">,
  I32EnumAttrCase<"Decimal", 2, "decimal">, I32EnumAttrCase<"Date", 3, "date">,
  I32EnumAttrCase<"Enum", 4, "enum">, I32EnumAttrCase<"Text", 5, "text">
]>;

def Circuit_NotationAttr : AttrDef<Circuit_Dialect, "Notation"> {
  let mnemonic = "notation";
  let summary = "What an integer stands for, such as `#circuit.notation<decimal, 2>`";
  let description = [{
    `digits` are the places of a decimal or the width of a vector, and `names` the members of an
    enumeration. A decimal's range counts units of its last place, but its constants are as written.
    One without a range has the places that `circuit-split-numbers` finds.
  }];
  let parameters = (ins EnumParameter<Circuit_NotationKind>:$kind,
                        DefaultValuedParameter<"uint32_t", "0">:$digits,
                        OptionalParameter<"::mlir::ArrayAttr">:$names);
  let assemblyFormat = "`<` $kind (`,` $digits^)? (`of` $names^)? `>`";
  let genVerifyDecl = 1;
}

def Circuit_ScalarType : TypeDef<Circuit_Dialect, "Scalar"> {
  let mnemonic = "number";
  let summary = "number";
  let description = [{
    An integer, a residue or a real, such as `!circuit.number<real, "-1", "0.5">`. Numbers are
    strings, which hold a decimal or a fraction exactly. Residues modulo M have the range 0 to
    M - 1; the others need none before the flat form. `circuit-split-numbers` takes the ranges of
    the input ports as given, and derives all others anew.
  }];
  let parameters = (ins EnumParameter<Circuit_ScalarKind>:$kind,
                        StringRefParameter<"", [{""}]>:$low, StringRefParameter<"", [{""}]>:$high,
                        OptionalParameter<"::mlir::Attribute">:$notation);
  let assemblyFormat = "`<` $kind (`,` $low^ `,` $high)? (`as` $notation^)? `>`";
  let extraClassDeclaration = [{
    bool hasRange() const { return !getLow().empty(); }
    bool isReal() const { return getKind() == ScalarKind::Real; }
    bool isModular() const { return getKind() == ScalarKind::Modular; }
  }];
  let genVerifyDecl = 1;
}

def Circuit_Bits : Type<CPred<"::ringsmith::circuit::isBits($_self)">, "bit vector">;
def Circuit_Wires
    : Type<CPred<"::ringsmith::circuit::isWires($_self)">, "bit vector or array of bit vectors">;
def Circuit_Numbers
    : Type<CPred<"::ringsmith::circuit::isNumbers($_self)">, "number or array of numbers">;
def Circuit_Signals : AnyTypeOf<[Circuit_Wires, Circuit_Numbers]>;
def Circuit_Sequence : AnyTypeOf<[Circuit_Bits, Circuit_ArrayType]>;
def Circuit_Value : AnyTypeOf<[Circuit_Bits, Circuit_ArrayType, Circuit_ScalarType, Index]>;

def Circuit_IntegerAttr : Attr<CPred<"::llvm::isa<::mlir::IntegerAttr>($_self)">, "integer"> {
  let storageType = "::mlir::IntegerAttr";
  let returnType = "::mlir::IntegerAttr";
  let convertFromStorage = "$_self";
}

def Circuit_FormAttr : AttrDef<Circuit_Dialect, "Form"> {
  let mnemonic = "form";
  let summary = "Says that a port's wires are the digits of numbers of the type `value`";
  let description = "runtime/common/netlist/PortForm.h describes the digits.";
  let parameters = (ins "::mlir::Type":$value, DefaultValuedParameter<"uint32_t", "1">:$digit_bits,
                        DefaultValuedParameter<"bool", "false">:$word);
  let assemblyFormat = "`<` struct(params) `>`";
}

def Circuit_PortAttr : AttrDef<Circuit_Dialect, "Port"> {
  let mnemonic = "port";
  let summary = "A named input or output, such as `#circuit.port<\"nonce\" : i96, public = true>`";
  let description = "A real output has a precision, as in `within \"0.001\"`.";
  let parameters = (ins StringRefParameter<>:$name, "::mlir::Type":$type,
                        DefaultValuedParameter<"bool", "false">:$isPublic,
                        StringRefParameter<"", [{""}]>:$precision,
                        OptionalParameter<"FormAttr">:$form);
  let builders = [AttrBuilder<(ins "::llvm::StringRef":$name, "::mlir::Type":$type, "bool":$isPublic),
                              [{ return $_get($_ctxt, name, type, isPublic, "", FormAttr()); }]>];
  let assemblyFormat = [{
    `<` $name `:` $type (`,` `public` `=` $isPublic^)? (`within` $precision^)?
    (`from` qualified($form)^)? `>`
  }];
  let genVerifyDecl = 1;
}

// In the order of Formula::Function.
def Circuit_FunctionKind : Circuit_Enum<"FunctionKind", "function of numbers", [
  I32EnumAttrCase<"Sigmoid", 0, "sigmoid">, I32EnumAttrCase<"Tanh", 1, "tanh">,
  I32EnumAttrCase<"Erf", 2, "erf">, I32EnumAttrCase<"Exp", 3, "exp">,
  I32EnumAttrCase<"Log", 4, "log">, I32EnumAttrCase<"Gelu", 5, "gelu">,
  I32EnumAttrCase<"Silu", 6, "silu">, I32EnumAttrCase<"Reciprocal", 7, "reciprocal">,
  I32EnumAttrCase<"Sqrt", 8, "sqrt">, I32EnumAttrCase<"Abs", 9, "abs">,
  I32EnumAttrCase<"Step", 10, "step">, I32EnumAttrCase<"Max", 11, "max">,
  I32EnumAttrCase<"Softmax", 12, "softmax">, I32EnumAttrCase<"Argument", 13, "argument">,
  I32EnumAttrCase<"Table", 14, "table">, I32EnumAttrCase<"Assume", 15, "assume">,
  I32EnumAttrCase<"Check", 16, "check">, I32EnumAttrCase<"Settle", 17, "settle">,
  I32EnumAttrCase<"Lookup", 18, "lookup">, I32EnumAttrCase<"Negative", 19, "negative">,
  I32EnumAttrCase<"Zero", 20, "zero">, I32EnumAttrCase<"Xor", 21, "xor">,
  I32EnumAttrCase<"Bit", 22, "bit">, I32EnumAttrCase<"Select", 23, "select">,
  I32EnumAttrCase<"Quotient", 24, "quotient">, I32EnumAttrCase<"Remainder", 25, "remainder">,
  I32EnumAttrCase<"Entry", 26, "entry">, I32EnumAttrCase<"Element", 27, "element">,
  I32EnumAttrCase<"Order", 28, "order">, I32EnumAttrCase<"Among", 29, "among">
]>;

def Circuit_WordKind : Circuit_Enum<"WordKind", "operator on words", [
  I32EnumAttrCase<"Add", 0, "add">, I32EnumAttrCase<"Sub", 1, "sub">,
  I32EnumAttrCase<"Mul", 2, "mul">, I32EnumAttrCase<"Div", 3, "div">,
  I32EnumAttrCase<"Rem", 4, "rem">, I32EnumAttrCase<"Equal", 5, "eq">,
  I32EnumAttrCase<"NotEqual", 6, "ne">, I32EnumAttrCase<"Less", 7, "lt">,
  I32EnumAttrCase<"LessEqual", 8, "le">, I32EnumAttrCase<"Greater", 9, "gt">,
  I32EnumAttrCase<"GreaterEqual", 10, "ge">
]>;

def Circuit_ShiftKind : Circuit_Enum<"ShiftKind", "shift or rotation", [
  I32EnumAttrCase<"Left", 0, "left">, I32EnumAttrCase<"Right", 1, "right">,
  I32EnumAttrCase<"RotateLeft", 2, "rotate_left">, I32EnumAttrCase<"RotateRight", 3, "rotate_right">
]>;

def Circuit_IndexKind : Circuit_Enum<"IndexKind", "operator on compile-time integers", [
  I32EnumAttrCase<"Add", 0, "add">, I32EnumAttrCase<"Sub", 1, "sub">,
  I32EnumAttrCase<"Mul", 2, "mul">, I32EnumAttrCase<"Div", 3, "div">,
  I32EnumAttrCase<"Mod", 4, "mod">, I32EnumAttrCase<"Shl", 5, "shl">,
  I32EnumAttrCase<"Shr", 6, "shr">, I32EnumAttrCase<"And", 7, "and">,
  I32EnumAttrCase<"Or", 8, "or">, I32EnumAttrCase<"Xor", 9, "xor">,
  I32EnumAttrCase<"Equal", 10, "eq">, I32EnumAttrCase<"NotEqual", 11, "ne">,
  I32EnumAttrCase<"Less", 12, "lt">, I32EnumAttrCase<"LessEqual", 13, "le">,
  I32EnumAttrCase<"Greater", 14, "gt">, I32EnumAttrCase<"GreaterEqual", 15, "ge">,
  I32EnumAttrCase<"Power", 16, "pow">
]>;

class Circuit_Op<string mnemonic, list<Trait> traits = []> : Op<Circuit_Dialect, mnemonic, traits>;

#endif
