include "mlir/IR/OpBase.td"

def NumberAttr : Attr<CPred<"::ringsmith::readNumber($_self).has_value()">,
                      "number: an i64, an f64 or an exact string"> {
  let storageType = "::mlir::Attribute";
  let returnType = "::mlir::Attribute";
  let convertFromStorage = "$_self";
}
def NumberArrayAttr : TypedArrayAttrBase<NumberAttr, "list of numbers">;

def LanesAttr : Attr<CPred<"::ringsmith::areLanes($_self)">,
                     "list of numbers, or dictionary of weights and their pattern"> {
  let storageType = "::mlir::Attribute";
  let returnType = "::mlir::Attribute";
  let convertFromStorage = "$_self";
  let valueType = NoneType;
}
