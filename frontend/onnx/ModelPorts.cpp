#include "frontend/onnx/ModelPorts.h"

#include "dialects/Circuit/Numbers.h"
#include "dialects/Circuit/Ports.h"
#include "frontend/circ/Tensors.h"
#include "runtime/common/io/Csv.h"
#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/netlist/NumberText.h"
#include "runtime/common/netlist/RangeCheck.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

#include <onnx/onnx_pb.h>

#include <cmath>

using namespace mlir;
using namespace ringsmith::circuit;
using ringsmith::circ::Term;

namespace ringsmith::onnx_import {
namespace {

struct ModelInput {
  Port port; ///< Its range is that of its type, until it has its own.
  ElementType type;
  int64_t batch; ///< 0 if it is open.
};

void checkPortName(Location loc, const std::string &name) {
  const Port port{name, 1, {}};
  if (name.empty() || !llvm::json::isUTF8(name) || holdsThresholds(port) || isCheckPort(port) ||
      llvm::any_of(name, [](unsigned char byte) { return byte < ' '; }))
    fail(loc, "a port cannot have the name ", inQuotes(name));
}

/// The values that the model can be given. An integer must be exact as a double.
NumberType widestType(ElementType type) {
  if (type == ElementType::Bool)
    return {NumberType::Kind::Integer, {0, 1}, 0};
  const double most = type == ElementType::Integer ? 0x1p53
                      : type == ElementType::Half  ? 65504
                                                   : 0x1p127;
  return {isFloating(type) ? NumberType::Kind::Real : NumberType::Kind::Integer, {-most, most}, 0};
}

ModelInput readInput(Location loc, const onnx::ValueInfoProto &info) {
  checkPortName(loc, info.name());
  const onnx::TypeProto::Tensor &tensor = info.type().tensor_type();
  const std::string input = "the input " + inQuotes(info.name());
  if (tensor.shape().dim().empty())
    fail(loc, input, " must be a tensor with a shape, whose first axis is the rows");
  const ElementType type = toElementType(loc, tensor.elem_type());
  if (type == ElementType::Text)
    fail(loc, input, " holds strings; encode them as numbers before the model");
  Shape shape;
  for (const auto &axis : llvm::drop_begin(tensor.shape().dim())) {
    if (axis.dim_value() <= 0)
      fail(loc, input, " has no fixed size along its axis ", shape.size() + 1,
           "; only the first, the rows, may be open");
    shape.push_back(axis.dim_value());
  }
  countElements(loc, shape);
  return {{info.name(), 1, {shape.begin(), shape.end()}, false, widestType(type)},
          type,
          std::clamp<int64_t>(tensor.shape().dim(0).dim_value(), 0, INT32_MAX)};
}

/// A quarter of the width more at each end, and then out to multiples of a power of two that is
/// about as large. A port's range is public, and so must not show any row's value.
Interval widenSamples(const Interval &seen, const NumberType &widest) {
  const double size = toDouble(seen.magnitude());
  const double width = size == 0 ? 1 : std::max(toDouble(seen.high - seen.low), size / 8);
  const double least = widest.kind == NumberType::Kind::Integer ? 1 : 0x1p-126;
  const double step = std::max(std::exp2(std::floor(std::log2(width / 4))), least);
  const Number low = std::floor((toDouble(seen.low) - width / 4) / step) * step;
  const Number high = std::ceil((toDouble(seen.high) + width / 4) / step) * step;
  return {std::max(low, widest.range.low), std::min(high, widest.range.high)};
}

Interval findHull(const NumberRows &rows, size_t first, size_t count) {
  Interval hull{rows.at(0, first), rows.at(0, first)};
  for (size_t row = 0; row < rows.count(); ++row)
    for (const Number &value : rows.row(row).subspan(first, count))
      if (value < hull.low || value > hull.high)
        (value < hull.low ? hull.low : hull.high) = value;
  return hull;
}

void setRanges(std::vector<Port> &ports, const ReadOptions &options) {
  std::map<std::string, Interval> given = options.model.ranges;
  std::optional<NumberRows> samples;
  const std::vector<Port> widest = ports;
  size_t first = 0;
  for (Port &port : ports) {
    NumberType &type = port.number.value();
    const std::string name = inQuotes(port.name);
    if (const auto named = given.extract(port.name)) {
      const Interval most = std::exchange(type.range, named.mapped());
      if (!type.isValid() || type.range.low < most.low || type.range.high > most.high)
        throw Error(Status::BadUsage,
                    "--range: the input " + name + " holds " +
                        (type.kind == NumberType::Kind::Real ? "reals" : "integers") + " from " +
                        describe(most));
    } else if (type.range != Interval{0, 1}) {
      if (!options.readSamples)
        throw Error(Status::BadUsage, "the input " + name +
                                          " needs a range: give --calibrate ROWS, or --range " +
                                          port.name + "=LOW:HIGH");
      if (!samples)
        samples = options.readSamples(widest);
      type.range = widenSamples(findHull(*samples, first, port.elements()), type);
    }
    first += port.elements();
  }
}

Tensor addParameter(Scalars &scalars, Type declared, const Interval &range, ElementType type) {
  const Term parameter = scalars.emitter.addParameter(scalars.loc, declared);
  Tensor tensor{{1}, type};
  llvm::append_range(tensor.shape, circ::getShape(declared));
  scalars.spend(2 * countWires(declared));
  for (const Term &element : circ::listElements(
           scalars.emitter, scalars.loc,
           scalars.emitter.convert(scalars.loc, parameter, withoutRange(declared)))) {
    // A row may have more digits than the model's type.
    const Feature feature{element.value, toDouble(range.low), toDouble(range.high),
                          [type](double x) { return roundTo(type, x); }};
    tensor.elements.push_back({0, element.value, std::make_shared<const Feature>(feature)});
  }
  return tensor;
}

template <typename List>
std::string listNames(const List &named) {
  return llvm::join(llvm::map_range(named, [](const auto &each) { return inQuotes(each.name()); }),
                    ", ");
}

/// That of an output of integers or strings. Unless it is exact, it is a real that is rounded.
ScalarType findWholeType(Location loc, const Tensor &tensor, bool isExact) {
  const NumberType::Kind kind = isExact ? NumberType::Kind::Integer : NumberType::Kind::Real;
  MLIRContext *context = loc.getContext();
  if (tensor.type != ElementType::Text)
    return isExact ? getScalarType(context, ScalarKind::Integer)
                   : ScalarType::get(context, ScalarKind::Real, "", "",
                                     NotationAttr::get(context, NotationKind::Decimal, 0, nullptr));
  const std::vector<std::string> &names = *tensor.names;
  llvm::StringSet<> seen;
  for (const std::string &name : names)
    if (name.empty() || !llvm::json::isUTF8(name) || !seen.insert(name).second)
      fail(loc, "the label ", inQuotes(name), " is empty, is not UTF-8, or occurs twice");
  return toScalarType(context, {kind, {0, names.size() - 1}, 0}, {Notation::Kind::Enum, 0, names});
}

} // namespace

SmallVector<PortAttr> addInputs(Import &import, const onnx::GraphProto &graph,
                                const ReadOptions &options) {
  const Location loc = import.scalars.loc;
  llvm::StringSet<> constants;
  for (const onnx::TensorProto &initializer : graph.initializer())
    constants.insert(initializer.name());
  std::vector<ModelInput> inputs;
  std::vector<Port> ports;
  for (const onnx::ValueInfoProto &info : graph.input())
    if (!constants.contains(info.name())) {
      ports.push_back(inputs.emplace_back(readInput(loc, info)).port);
      if (inputs.back().batch != inputs.front().batch)
        fail(loc, "the inputs ", inQuotes(ports.front().name), " and ", inQuotes(info.name()),
             " differ along the first axis, which is the rows");
    }
  if (inputs.empty() || std::cmp_greater(countPortWires(ports), kMaxWires))
    fail(loc, "a model's inputs must have 1 to ", kMaxWires, " numbers in a row");
  for (const auto &entry : options.model.ranges)
    if (llvm::none_of(ports, [&](const Port &port) { return port.name == entry.first; }))
      throw Error(Status::BadUsage,
                  "--range: the model has no input " + inQuotes(entry.first) + "; it has " +
                      llvm::join(llvm::map_range(
                                     ports, [](const Port &port) { return inQuotes(port.name); }),
                                 ", "));
  setRanges(ports, options);
  import.batch = std::max<int64_t>(inputs.front().batch, 1);
  import.isSingleRow = inputs.front().batch == 1;

  SmallVector<PortAttr> attributes;
  for (const auto [input, port] : llvm::zip_equal(inputs, ports)) {
    Type type = toScalarType(loc.getContext(), port.number.value());
    for (const uint32_t size : llvm::reverse(port.shape))
      type = circ::getArrayType(loc, size, type);
    attributes.push_back(PortAttr::get(loc.getContext(), port.name, type, /*isPublic=*/false));
    Tensor tensor = addParameter(import.scalars, type, port.number->range, input.type);
    if (!import.tensors.try_emplace(port.name, std::move(tensor)).second)
      fail(loc, "two inputs have the name ", inQuotes(port.name));
  }
  return attributes;
}

std::vector<std::string> chooseOutputs(const Import &import, const onnx::GraphProto &graph) {
  const std::vector<std::string> &wanted = import.options.outputs;
  llvm::StringSet<> seen;
  std::vector<std::string> names;
  for (const onnx::ValueInfoProto &output : graph.output()) {
    checkPortName(import.scalars.loc, output.name());
    if (!seen.insert(output.name()).second)
      fail(import.scalars.loc, "two outputs have the name ", inQuotes(output.name()));
    if (wanted.empty() || llvm::is_contained(wanted, output.name()))
      names.push_back(output.name());
  }
  if (seen.empty())
    fail(import.scalars.loc, "the model has no outputs");
  for (const std::string &name : wanted)
    if (!seen.contains(name))
      throw Error(Status::BadUsage, "--outputs: the model has no output " + inQuotes(name) +
                                        "; it has " + listNames(graph.output()));
  return names;
}

std::pair<PortAttr, Term> makeOutput(Import &import, const std::string &name) {
  Scalars &scalars = import.scalars;
  const Location loc = scalars.loc;
  const Tensor &tensor = import.tensors.at(name);
  if (tensor.elements.empty())
    fail(loc, "the output ", inQuotes(name), " is empty");
  const auto areAll = [&](function_ref<bool(const Scalar &)> holds) {
    return llvm::all_of(tensor.elements, holds);
  };
  const bool isWhole = !isFloating(tensor.type);
  const bool isExact =
      isWhole ? areAll([](const Scalar &each) { return !each.value || Scalars::isExact(each); })
              : areAll([](const Scalar &each) {
                  return each.value && Term::of(each.value).holds(NotationKind::Decimal);
                });
  std::vector<Term> terms;
  terms.reserve(tensor.elements.size());
  for (const Scalar &element : tensor.elements)
    terms.push_back(isExact ? scalars.toInteger(element) : scalars.toReal(element));
  const bool hasRows = tensor.rank() > 0 && tensor.shape.front() == 1;
  Term value = circ::nestElements(scalars.emitter, loc, terms,
                                  ArrayRef(tensor.shape).drop_front(hasRows ? 1 : 0));
  Type type = value.type;
  if (isWhole)
    type = withLeafType(type, findWholeType(loc, tensor, isExact));
  if (isExact && type != value.type)
    value = scalars.emitter.create<ConvertOp>(loc, type, scalars.emitter.materialize(loc, value));
  // What is computed among reals and then rounded need only be near enough for that.
  const std::string precision = isExact ? "" : isWhole ? "0.25" : formatExact(import.precision());
  return {PortAttr::get(loc.getContext(), name, type, /*isPublic=*/false, precision, FormAttr()),
          value};
}

} // namespace ringsmith::onnx_import
