include "dialects/NumberAttr.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"

def Exec_Dialect : Dialect {
  let name = "exec";
  let cppNamespace = "::ringsmith::exec";
  let summary = "Polynomials, the batched launches that compute them, and their places in memory";
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
  let hasOperationAttrVerify = 1;
}

class Exec_Enum<string name, string summary, list<EnumCase> cases> : I32Enum<name, summary, cases> {
  let cppNamespace = "::ringsmith::exec";
}

def Exec_Form : Exec_Enum<"Form", "how a polynomial is represented", [
  I32EnumCase<"Coefficients", 0, "coeff">, I32EnumCase<"Ntt", 1, "ntt">,
  I32EnumCase<"Product", 2, "product">]>;

def Exec_Role : Exec_Enum<"Role", "why the runtime reads or writes a value", [
  I32EnumCase<"Input", 0, "input">, I32EnumCase<"Plaintext", 1, "plaintext">,
  I32EnumCase<"Key", 2, "key">, I32EnumCase<"Output", 3, "output">,
  I32EnumCase<"RawProbe", 4, "raw_probe">, I32EnumCase<"SwitchedProbe", 5, "switched_probe">,
  I32EnumCase<"Constant", 6, "constant">, I32EnumCase<"TransformedProbe", 7, "transformed_probe">]>;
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

def Exec_MemoryAttr : AttrDef<Exec_Dialect, "Memory"> {
  let mnemonic = "memory";
  let summary = "The memory of a planned program, as the module's attribute `exec.memory`";
  let description = [{
    `arena` and `host` are the sizes of its two arenas, in units. Scratch space is the start of the
    first. Under a scheme of gates, a unit is one wire of a batch of `rows` rows. With uniform inputs,
    the first `once` launches run for the first batch only, and the wires `kept` outlive a batch.
    If it folds its rows, `runs` are the first launches of the second and the third run.
    If it sums over its rows, `passes` has the number of totals that are complete after each pass.
  }];
  let parameters = (ins "uint64_t":$arena, "uint64_t":$host,
                        DefaultValuedParameter<"uint32_t", "0">:$rows,
                        DefaultValuedParameter<"uint32_t", "0">:$once,
                        OptionalParameter<"::mlir::DenseI32ArrayAttr">:$kept,
                        OptionalParameter<"::mlir::DenseI32ArrayAttr">:$runs,
                        OptionalParameter<"::mlir::DenseI32ArrayAttr">:$passes);
  let assemblyFormat = "`<` struct(params) `>`";
}
