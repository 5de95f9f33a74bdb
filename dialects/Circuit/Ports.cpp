#include "dialects/Circuit/Ports.h"

#include "dialects/Circuit/Doubt.h"
#include "dialects/Circuit/Numbers.h"
#include "dialects/Circuit/Published.h"
#include "dialects/Circuit/ToFormula.h"
#include "runtime/common/netlist/NumberText.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace ringsmith::circuit {

LogicalResult PortAttr::verify(function_ref<InFlightDiagnostic()> emitError, StringRef name,
                               Type type, bool isPublic, StringRef precision) {
  if (name.empty())
    return emitError() << "a port needs a name";
  if (!isWires(type) && !isNumbers(type))
    return emitError() << "a port must be a bit vector, a number or an array of them, got " << type;
  auto number = dyn_cast<ScalarType>(getLeafType(type));
  if (!precision.empty() && (!number || !number.isReal() || parseExact(precision).value_or(0) <= 0))
    return emitError() << "only a real has a precision, which is a positive number";
  return success();
}

static Port toPort(PortAttr attribute) {
  Port port;
  port.name = attribute.getName();
  port.isPublic = attribute.getIsPublic();
  Type type = attribute.getType();
  for (; isa<ArrayType>(type); type = getItemType(type))
    port.shape.push_back(countItems(type));
  port.width = countWires(type);
  if (auto number = dyn_cast<ScalarType>(type)) {
    port.number = toNumberType(number);
    port.number->precision = parseExact(attribute.getPrecision()).value_or(0);
  }
  return port;
}

static std::vector<Port> getPorts(ModuleOp module, StringRef name) {
  std::vector<Port> ports;
  if (auto list = module->getAttrOfType<ArrayAttr>(name))
    for (const PortAttr port : list.getAsRange<PortAttr>())
      ports.push_back(toPort(port));
  return ports;
}

PortKind getPortKind(ModuleOp module) {
  for (const StringRef name : {kInputsAttrName, kOutputsAttrName})
    if (auto list = module->getAttrOfType<ArrayAttr>(name); list && !list.empty())
      if (auto port = dyn_cast<PortAttr>(list[0]))
        return isNumbers(port.getType()) ? PortKind::Numbers : PortKind::Bits;
  return PortKind::Bits;
}

std::vector<Port> getInputPorts(ModuleOp module) { return getPorts(module, kInputsAttrName); }
std::vector<Port> getOutputPorts(ModuleOp module) { return getPorts(module, kOutputsAttrName); }

std::vector<std::string> getUniformPorts(ModuleOp module) {
  std::vector<std::string> names;
  if (auto list = module->getAttrOfType<ArrayAttr>(kUniformAttrName))
    for (const StringRef name : list.getAsValueRange<StringAttr>())
      names.push_back(name.str());
  llvm::sort(names);
  return names;
}

std::vector<bool> findUniformInputs(ModuleOp module, uint32_t lanes) {
  const std::vector<std::string> names = getUniformPorts(module);
  std::vector<bool> isUniform;
  for (const Port &port : getInputPorts(module))
    if (!port.isPublic)
      isUniform.insert(isUniform.end(), llvm::divideCeil(port.wires(), lanes),
                       llvm::binary_search(names, port.name));
  return isUniform;
}

void setPorts(ModuleOp module, ArrayRef<PortAttr> inputs, ArrayRef<PortAttr> outputs) {
  const auto toList = [&](ArrayRef<PortAttr> ports) {
    return ArrayAttr::get(module.getContext(), llvm::to_vector_of<Attribute>(ports));
  };
  module->setAttr(kInputsAttrName, toList(inputs));
  module->setAttr(kOutputsAttrName, toList(outputs));
}

/// Whether `main` has not yet been lowered to another dialect.
static bool hasCircuitTypes(func::FuncOp main) {
  const auto isSignals = [](Type type) { return isWires(type) || isNumbers(type); };
  return main.getNumArguments() + main.getNumResults() != 0 &&
         llvm::all_of(main.getArgumentTypes(), isSignals) &&
         llvm::all_of(main.getResultTypes(), isSignals);
}

static LogicalResult verifyWireCount(ModuleOp module, StringRef name) {
  auto main = module.lookupSymbol<func::FuncOp>(kMainName);
  if (!main || !hasCircuitTypes(main))
    return success();
  size_t declared = 0;
  for (const Port &port : getPorts(module, name))
    declared += port.wires();
  size_t actual = 0;
  for (const Type type : name == kInputsAttrName ? main.getArgumentTypes() : main.getResultTypes())
    actual += countWires(type);
  if (declared != actual)
    return emitError(main.getLoc())
           << "'" << name << "' lists " << declared << " wires, but @main has " << actual;
  return success();
}

static LogicalResult verifyNumbers(ModuleOp module, PortAttr port, bool isInput) {
  auto number = dyn_cast<ScalarType>(getLeafType(port.getType()));
  const auto refuse = [&] { return emitError(module.getLoc()) << "the port " << port.getName(); };
  if (static_cast<bool>(number) != (getPortKind(module) == PortKind::Numbers))
    return refuse() << " mixes bits with numbers; a circuit has one or the other";
  if (number && isInput && !number.hasRange())
    return refuse() << " needs a range";
  if (number && number.isReal() && isInput != port.getPrecision().empty())
    return refuse() << (isInput ? " is an input, and has no precision" : " needs a precision");
  return success();
}

static LogicalResult verifyMaxRows(ModuleOp module, Attribute value) {
  auto rows = dyn_cast<IntegerAttr>(value);
  if (!rows || !rows.getType().isSignlessInteger(64) || rows.getInt() < 1 ||
      rows.getInt() > kMaxRows || getPortKind(module) != PortKind::Numbers)
    return emitError(module.getLoc()) << "'" << kMaxRowsAttrName << "' must be an i64 from 1 to "
                                      << kMaxRows << ", on a circuit of numbers";
  return success();
}

static LogicalResult verifyUniform(ModuleOp module, Attribute value) {
  auto inputs = module->getAttrOfType<ArrayAttr>(kInputsAttrName);
  llvm::StringSet<> secret;
  for (const Attribute input : inputs ? inputs.getValue() : ArrayRef<Attribute>())
    if (auto port = dyn_cast<PortAttr>(input); port && !port.getIsPublic())
      secret.insert(port.getName());
  const auto isSecretInput = [&](Attribute name) {
    auto text = dyn_cast<StringAttr>(name);
    return text && secret.contains(text.getValue());
  };
  if (auto names = dyn_cast<ArrayAttr>(value);
      !inputs || !names || !llvm::all_of(names, isSecretInput))
    return emitError(module.getLoc())
           << "'" << kUniformAttrName << "' must be a list of the names of secret inputs";
  return success();
}

LogicalResult CircuitDialect::verifyOperationAttribute(Operation *op, NamedAttribute attribute) {
  const StringRef name = attribute.getName();
  auto module = dyn_cast<ModuleOp>(op);
  if (module && name == kMaxRowsAttrName)
    return verifyMaxRows(module, attribute.getValue());
  if (module && name == kUniformAttrName)
    return verifyUniform(module, attribute.getValue());
  if (name == kDoubtAttrName && op->getNumResults() == 1 && op->getResult(0).getType().isIndex())
    return getStatedDoubt(op) ? success()
                              : emitError(op->getLoc())
                                    << "'" << name
                                    << "' must be \"remainder\", \"xor\" or \"none\"";
  if (module && (name == kApproximatedAttrName || name == kFlatAttrName || name == kRippleAttrName))
    return isa<UnitAttr>(attribute.getValue())
               ? success()
               : emitError(op->getLoc()) << "'" << name << "' takes no value";
  if (auto types = dyn_cast<ArrayAttr>(attribute.getValue()); module && name == kPublishedAttrName)
    return types && llvm::all_of(types, llvm::IsaPred<TypeAttr>)
               ? success()
               : emitError(op->getLoc()) << "'" << name << "' must be a list of types";
  if (!module || (name != kInputsAttrName && name != kOutputsAttrName))
    return emitError(op->getLoc()) << "'" << name << "' is not an attribute of this operation";
  auto list = dyn_cast<ArrayAttr>(attribute.getValue());
  if (!list || !llvm::all_of(list, llvm::IsaPred<PortAttr>))
    return emitError(op->getLoc()) << "'" << name << "' must be a list of #circuit.port";

  llvm::StringSet<> names;
  for (const PortAttr port : list.getAsRange<PortAttr>()) {
    if (!names.insert(port.getName()).second)
      return emitError(op->getLoc()) << "'" << name << "' has two ports named " << port.getName();
    if (port.getIsPublic() && name == kOutputsAttrName)
      return emitError(op->getLoc()) << "the output " << port.getName() << " cannot be public";
    if (failed(verifyNumbers(module, port, name == kInputsAttrName)))
      return failure();
  }
  return verifyWireCount(module, name);
}

} // namespace ringsmith::circuit
