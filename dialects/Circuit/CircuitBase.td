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
    `circuit.outputs`, which list its ports. Values are bit vectors (`iN`), arrays, and
    compile-time integers (`index`), which are all constants once loops are unrolled.

    In the *flat form*, `@main` is the only function, has one `i1` for each wire of the ports, and
    holds only `xor`, `and`, `not` and `constant`.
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
  let description = "A fixed number of bit vectors, compile-time integers or arrays.";
  let parameters = (ins "int64_t":$size, "::mlir::Type":$elementType);
  let assemblyFormat = "`<` $size `x` $elementType `>`";
  let genVerifyDecl = 1;
}

def Circuit_Bits : Type<CPred<"::ringsmith::circuit::isBits($_self)">, "bit vector">;
def Circuit_Wires
    : Type<CPred<"::ringsmith::circuit::isWires($_self)">, "bit vector or array of bit vectors">;
def Circuit_Sequence : AnyTypeOf<[Circuit_Bits, Circuit_ArrayType]>;
def Circuit_Value : AnyTypeOf<[Circuit_Bits, Circuit_ArrayType, Index]>;

def Circuit_IntegerAttr : Attr<CPred<"::llvm::isa<::mlir::IntegerAttr>($_self)">, "integer"> {
  let storageType = "::mlir::IntegerAttr";
  let returnType = "::mlir::IntegerAttr";
  let convertFromStorage = "$_self";
}

def Circuit_PortAttr : AttrDef<Circuit_Dialect, "Port"> {
  let mnemonic = "port";
  let summary = "A named input or output, such as `#circuit.port<\"nonce\" : i96, public = true>`";
  let parameters = (ins StringRefParameter<>:$name, "::mlir::Type":$type,
                        DefaultValuedParameter<"bool", "false">:$isPublic);
  let assemblyFormat = "`<` $name `:` $type (`,` `public` `=` $isPublic^)? `>`";
  let genVerifyDecl = 1;
}

class Circuit_Enum<string name, string summary, list<I32EnumAttrCase> cases>
    : I32EnumAttr<name, summary, cases> {
  let cppNamespace = "::ringsmith::circuit";
}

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
  I32EnumAttrCase<"Greater", 14, "gt">, I32EnumAttrCase<"GreaterEqual", 15, "ge">
]>;

class Circuit_Op<string mnemonic, list<Trait> traits = []> : Op<Circuit_Dialect, mnemonic, traits>;

#endif
