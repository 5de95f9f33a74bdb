#include "dialects/Circuit/Ports.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace ringsmith::circuit {

static Port toPort(PortAttr attribute) {
  Port port;
  port.name = attribute.getName();
  port.isPublic = attribute.getIsPublic();
  Type type = attribute.getType();
  for (; isa<ArrayType>(type); type = getItemType(type))
    port.shape.push_back(countItems(type));
  port.width = countWires(type);
  return port;
}

static std::vector<Port> getPorts(ModuleOp module, StringRef name) {
  std::vector<Port> ports;
  if (auto list = module->getAttrOfType<ArrayAttr>(name))
    for (const PortAttr port : list.getAsRange<PortAttr>())
      ports.push_back(toPort(port));
  return ports;
}

std::vector<Port> getInputPorts(ModuleOp module) { return getPorts(module, kInputsAttrName); }
std::vector<Port> getOutputPorts(ModuleOp module) { return getPorts(module, kOutputsAttrName); }

void setPorts(ModuleOp module, ArrayRef<PortAttr> inputs, ArrayRef<PortAttr> outputs) {
  const auto toList = [&](ArrayRef<PortAttr> ports) {
    return ArrayAttr::get(module.getContext(), llvm::to_vector_of<Attribute>(ports));
  };
  module->setAttr(kInputsAttrName, toList(inputs));
  module->setAttr(kOutputsAttrName, toList(outputs));
}

/// Whether `main` has not yet been lowered to another dialect.
static bool hasCircuitTypes(func::FuncOp main) {
  return main.getNumArguments() + main.getNumResults() != 0 &&
         llvm::all_of(main.getArgumentTypes(), isWires) &&
         llvm::all_of(main.getResultTypes(), isWires);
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

LogicalResult CircuitDialect::verifyOperationAttribute(Operation *op, NamedAttribute attribute) {
  const StringRef name = attribute.getName();
  auto module = dyn_cast<ModuleOp>(op);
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
  }
  return verifyWireCount(module, name);
}

} // namespace ringsmith::circuit
