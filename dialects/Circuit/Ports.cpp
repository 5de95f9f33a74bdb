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

static Port toPort(StringRef name, Type type, bool isPublic, StringRef precision, FormAttr form) {
  Port port;
  port.name = name;
  port.isPublic = isPublic;
  for (; isa<ArrayType>(type); type = getItemType(type))
    port.shape.push_back(countItems(type));
  port.width = countWires(type);
  if (auto number = dyn_cast<ScalarType>(type)) {
    port.number = toNumberType(number);
    port.number->precision = parseExact(precision).value_or(0);
    port.notation = toNotation(number);
  }
  if (form) {
    const auto value = cast<ScalarType>(form.getValue());
    port.notation = toNotation(value);
    port.form = PortForm::of(toNumberType(value), form.getDigitBits(), form.getWord());
  }
  return port;
}

LogicalResult PortAttr::verify(function_ref<InFlightDiagnostic()> emitError, StringRef name,
                               Type type, bool isPublic, StringRef precision, FormAttr form) {
  if (name.empty())
    return emitError() << "a port needs a name";
  if (!isWires(type) && !isNumbers(type))
    return emitError() << "a port must be a bit vector, a number or an array of them, got " << type;
  auto number = dyn_cast<ScalarType>(getLeafType(type));
  if (!precision.empty() && (!number || !number.isReal() || parseExact(precision).value_or(0) <= 0))
    return emitError() << "only a real has a precision, which is a positive number";
  if (form && (!isa<ScalarType>(form.getValue()) ||
               !toPort(name, type, isPublic, precision, form).hasPartsOfForm()))
    return emitError() << "the port " << name << " does not have the parts of its form";
  const Port port = toPort(name, type, isPublic, precision, form).written();
  if (port.number && (getNotationKind(form ? form.getValue() : type) == NotationKind::Text ||
                      !port.notation.suits(*port.number)))
    return emitError() << "the notation of the port " << name << " does not suit its range";
  return success();
}

static PortAttr toPortAttr(MLIRContext *context, const Port &port) {
  Type type = IntegerType::get(context, port.width);
  if (port.number)
    type = toScalarType(context, *port.number, port.form ? Notation() : port.notation);
  for (const uint32_t extent : llvm::reverse(port.shape))
    type = ArrayType::get(context, extent, type);
  const bool hasPrecision = port.number && port.number->precision != 0;
  const FormAttr form =
      port.form ? FormAttr::get(context, toScalarType(context, port.form->value, port.notation),
                                port.form->digitBits, port.form->hasWord)
                : nullptr;
  return PortAttr::get(context, port.name, type, port.isPublic,
                       hasPrecision ? formatExact(port.number->precision) : "", form);
}

static std::vector<Port> getPorts(ModuleOp module, StringRef name) {
  std::vector<Port> ports;
  if (auto list = module->getAttrOfType<ArrayAttr>(name))
    for (const PortAttr port : list.getAsRange<PortAttr>())
      ports.push_back(toPort(port.getName(), port.getType(), port.getIsPublic(),
                             port.getPrecision(), port.getForm()));
  return ports;
}

PortKind getPortKind(ModuleOp module) {
  for (const StringRef name : {kInputsAttrName, kOutputsAttrName})
    if (auto list = module->getAttrOfType<ArrayAttr>(name))
      for (const Attribute entry : list)
        if (auto port = dyn_cast<PortAttr>(entry); port && isNumbers(port.getType()))
          return PortKind::Numbers;
  return PortKind::Bits;
}

bool hasForms(ModuleOp module) {
  const auto hasForm = [](const Port &port) { return port.form.has_value(); };
  return llvm::any_of(getInputPorts(module), hasForm) ||
         llvm::any_of(getOutputPorts(module), hasForm);
}

uint32_t getStateBits(ModuleOp module) {
  return module->hasAttr(kFoldsAttrName) ? getOutputPorts(module).back().width : 0;
}

std::vector<Port> getInputPorts(ModuleOp module) { return getPorts(module, kInputsAttrName); }
std::vector<Port> getOutputPorts(ModuleOp module) { return getPorts(module, kOutputsAttrName); }

std::vector<std::string> getUniformPorts(ModuleOp module) {
  std::vector<std::string> names;
  if (auto list = module->getAttrOfType<ArrayAttr>(kUniformAttrName))
    for (const Attribute name : list)
      if (auto text = dyn_cast<StringAttr>(name))
        names.push_back(text.str());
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

void setPorts(ModuleOp module, ArrayRef<Port> inputs, ArrayRef<Port> outputs) {
  const auto toAttribute = [&](const Port &port) { return toPortAttr(module.getContext(), port); };
  setPorts(module, llvm::map_to_vector(inputs, toAttribute),
           llvm::map_to_vector(outputs, toAttribute));
}

std::vector<bool> findSecretWires(ArrayRef<Port> inputs) {
  std::vector<bool> isSecret;
  for (const Port &port : inputs)
    isSecret.insert(isSecret.end(), port.wires(), !port.isPublic);
  return isSecret;
}

/// Whether `main` has not yet been lowered to another dialect.
static bool hasCircuitTypes(func::FuncOp main) {
  const auto isSignals = [](Type type) { return isWires(type) || isNumbers(type); };
  return main.getNumArguments() + main.getNumResults() != 0 &&
         llvm::all_of(main.getArgumentTypes(), isSignals) &&
         llvm::all_of(main.getResultTypes(), isSignals);
}

/// Whether the module is as a frontend leaves it, where bits and numbers may mix.
static bool isAsWritten(ModuleOp module) {
  auto main = module.lookupSymbol<func::FuncOp>(kMainName);
  return main && hasCircuitTypes(main) && !module->hasAttr(kFlatAttrName) &&
         !module->hasAttr(kFoldsAttrName);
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
  if (number && isInput && !number.hasRange())
    return refuse() << " needs a range";
  if (number && number.isReal() && isInput != port.getPrecision().empty())
    return refuse() << (isInput ? " is an input, and has no precision" : " needs a precision");
  return success();
}

static SmallVector<PortAttr> getPortAttrs(ModuleOp module, StringRef name) {
  SmallVector<PortAttr> ports;
  if (auto list = module->getAttrOfType<ArrayAttr>(name))
    for (const Attribute entry : list)
      if (auto port = dyn_cast<PortAttr>(entry))
        ports.push_back(port);
  return ports;
}

static LogicalResult verifyPortKinds(ModuleOp module) {
  SmallVector<PortAttr> ports = getPortAttrs(module, kInputsAttrName);
  SmallVector<PortAttr> outputs = getPortAttrs(module, kOutputsAttrName);
  if (module->hasAttr(kFoldsAttrName)) {
    ports.pop_back_n(std::min(kFoldInputs, ports.size()));
    outputs.pop_back_n(std::min(kFoldOutputs, outputs.size()));
  }
  ports.append(outputs);
  for (const PortAttr port : ports) {
    const bool hasNumbers = isNumbers(port.getType());
    if (hasNumbers != isNumbers(ports.front().getType()) && !isAsWritten(module))
      return emitError(module.getLoc())
             << "the port " << port.getName()
             << " mixes bits with numbers; a flat circuit has one or the other";
    if (!hasNumbers && !port.getForm() != !ports.front().getForm())
      return emitError(module.getLoc()) << "either every port of bits has a form, or none has";
  }
  return success();
}

static LogicalResult verifyFolds(ModuleOp module) {
  const SmallVector<PortAttr> inputs = getPortAttrs(module, kInputsAttrName);
  const SmallVector<PortAttr> outputs = getPortAttrs(module, kOutputsAttrName);
  const auto isState = [&](PortAttr port) {
    return isBits(port.getType()) && port.getType() == outputs.back().getType() &&
           !port.getIsPublic() && !llvm::is_contained(getUniformPorts(module), port.getName());
  };
  if (module->hasAttr(kMaxRowsAttrName) && inputs.size() > kFoldInputs &&
      outputs.size() > kFoldOutputs && outputs.front().getForm() &&
      getPortKind(module) == PortKind::Bits) {
    const PortAttr row = inputs[inputs.size() - kFoldInputs];
    if (row.getIsPublic() && isBits(row.getType()) && countWires(row.getType()) <= 64 &&
        llvm::all_of(ArrayRef(inputs).take_back(kFoldInputs - 1), isState) &&
        llvm::all_of(ArrayRef(outputs).take_back(kFoldOutputs), isState))
      return success();
  }
  return emitError(module.getLoc()) << "'" << kFoldsAttrName << "' needs '" << kMaxRowsAttrName
                                    << "', and ports for the row and for states of one width";
}

static LogicalResult verifyMaxRows(ModuleOp module, Attribute value) {
  auto rows = dyn_cast<IntegerAttr>(value);
  if (!rows || !rows.getType().isSignlessInteger(64) || rows.getInt() < 1 ||
      rows.getInt() > kMaxRows ||
      (getPortKind(module) != PortKind::Numbers && !isAsWritten(module) &&
       !module->hasAttr(kFoldsAttrName)))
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

static bool fitsThresholdPorts(ModuleOp module, ArrayRef<int64_t> values) {
  const SmallVector<PortAttr> inputs = getPortAttrs(module, kInputsAttrName);
  const size_t ofFold = module->hasAttr(kFoldsAttrName) ? std::min(kFoldInputs, inputs.size()) : 0;
  bool hasBegun = false;
  for (const auto [index, input] : llvm::enumerate(inputs)) {
    const Port held = toPort(input.getName(), input.getType(), input.getIsPublic(),
                             input.getPrecision(), input.getForm());
    const bool isOwn = index + ofFold < inputs.size();
    hasBegun |= holdsThresholds(held);
    if (holdsThresholds(held) != (hasBegun && isOwn))
      return false;
    if (!holdsThresholds(held))
      continue;
    const std::optional<NumberType> type = held.written().number;
    const auto fits = [&](int64_t value) {
      return type->range.low <= value && value <= type->range.high;
    };
    if (!held.isPublic || !type || (held.number && held.form) || held.elements() > values.size() ||
        !llvm::all_of(values.take_front(held.elements()), fits))
      return false;
    values = values.drop_front(held.elements());
  }
  return values.empty();
}

static LogicalResult verifyThresholds(ModuleOp module, Attribute value) {
  if (auto list = dyn_cast<DenseI64ArrayAttr>(value); list && fitsThresholdPorts(module, list))
    return success();
  return emitError(module.getLoc())
         << "'" << kThresholdsAttrName << "' must have an i64 in range for each element of the "
         << "last inputs, which are public numbers named '" << kThresholdsPrefix << "...'";
}

LogicalResult CircuitDialect::verifyOperationAttribute(Operation *op, NamedAttribute attribute) {
  const StringRef name = attribute.getName();
  auto module = dyn_cast<ModuleOp>(op);
  if (module && name == kMaxRowsAttrName)
    return verifyMaxRows(module, attribute.getValue());
  if (module && name == kFoldsAttrName)
    return verifyFolds(module);
  if (module && name == kUniformAttrName)
    return verifyUniform(module, attribute.getValue());
  if (module && name == kThresholdsAttrName)
    return verifyThresholds(module, attribute.getValue());
  if (name == kDoubtAttrName && op->getNumResults() == 1 && op->getResult(0).getType().isIndex())
    return getStatedDoubt(op) ? success()
                              : emitError(op->getLoc())
                                    << "'" << name
                                    << "' must be \"remainder\", \"xor\" or \"none\"";
  if (module && name == kWholeTensorsAttrName)
    return isa<BoolAttr>(attribute.getValue())
               ? success()
               : emitError(op->getLoc()) << "'" << name << "' must be true or false";
  if (module && name == kSamplesAttrName)
    return isa<DenseF64ArrayAttr>(attribute.getValue())
               ? success()
               : emitError(op->getLoc()) << "'" << name << "' must be an array<f64>";
  if (module && llvm::is_contained({kApproximatedAttrName, kFlatAttrName, kRippleAttrName,
                                    kCountersAttrName, kRowResultsAttrName, kMeasuredAttrName},
                                   name))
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
  return failed(verifyPortKinds(module)) ? failure() : verifyWireCount(module, name);
}

} // namespace ringsmith::circuit
