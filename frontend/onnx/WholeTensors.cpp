#include "frontend/onnx/WholeTensors.h"

#include "dialects/Circuit/LinearMaps.h"

#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace ringsmith::onnx_import {
namespace {

/// A smaller layer is better off as single numbers, each with a range of its own.
constexpr int64_t kLeastProducts = 4096;

LinearMap makeChoice(size_t inputs, std::vector<int32_t> positions) {
  LinearMap map;
  map.area = inputs;
  map.bias.resize(positions.size());
  map.positions = std::move(positions);
  return map;
}

/// The scale that all its variables have, if there is one.
std::optional<double> findCommonScale(ArrayRef<Scalar> list) {
  const auto scales =
      llvm::map_range(llvm::make_filter_range(list, isVariable), std::mem_fn(&Scalar::scale));
  if (!llvm::all_equal(scales))
    return std::nullopt;
  return scales.empty() ? 1 : *scales.begin();
}

} // namespace

bool WholeTensors::hasElements(ArrayRef<Scalar> list) {
  return llvm::any_of(list, std::mem_fn(&Scalar::isElement));
}

bool WholeTensors::suit(ArrayRef<Scalar> input, int64_t products) const {
  return hasElements(input) ||
         (areAllowed && products >= kLeastProducts && llvm::any_of(input, isVariable));
}

Value WholeTensors::emit(const LinearMap &map, ValueRange inputs) {
  constexpr int64_t kProductsAnOperation = 32;
  scalars.spend(static_cast<int64_t>(map.outputs() * map.fanIn()) / kProductsAnOperation);
  if (!map.isValid())
    fail(scalars.loc, "a constant here is infinite or not a number");
  const Value tensor =
      circuit::buildLinear(scalars.emitter.getBuilder(), scalars.loc, scalars.real(), map, inputs);
  widths[tensor] = map.outputs();
  return tensor;
}

std::vector<Scalar> WholeTensors::split(const Scalar &whole, size_t width) {
  std::vector<Scalar> list(width, whole);
  if (!whole.value)
    return list;
  widths[whole.value] = width;
  for (auto [position, element] : llvm::enumerate(list))
    element = {.value = whole.value, .position = static_cast<int64_t>(position)};
  return list;
}

std::vector<Scalar> WholeTensors::apply(const LinearMap &map, ArrayRef<Scalar> input) {
  SmallVector<Value> operands;
  if (hasElements(input))
    operands.push_back(join(input));
  else
    for (const circ::Term &number : scalars.toReals(input))
      operands.push_back(scalars.emitter.materialize(scalars.loc, number));
  return split({0, emit(map, operands)}, map.outputs());
}

std::vector<Scalar> WholeTensors::addUp(ArrayRef<Scalar> input, std::vector<int32_t> positions,
                                        uint32_t taps, double weight) {
  LinearMap map = makeChoice(input.size(), std::move(positions));
  map.taps = taps;
  map.weights.assign(taps, weight);
  map.bias.resize(map.windows());
  return apply(map, input);
}

/// The elements without their scales and constants, and 0 for a constant.
Value WholeTensors::select(ArrayRef<Scalar> list) {
  llvm::MapVector<Value, std::vector<int32_t>> bySource;
  for (const auto [at, element] : llvm::enumerate(list))
    if (element.isElement())
      bySource.try_emplace(element.value, list.size(), LinearMap::kPadding).first->second[at] =
          static_cast<int32_t>(element.position);
  SmallVector<Scalar> parts;
  for (auto &[source, positions] : bySource) {
    const size_t width = widths.lookup(source);
    const bool isWhole = llvm::equal(positions, llvm::seq(static_cast<int32_t>(width)));
    parts.push_back({0, isWhole ? source : emit(makeChoice(width, std::move(positions)), source)});
  }
  return parts.size() == 1 ? parts[0].value : scalars.sum(parts).value;
}

Value WholeTensors::scaleAndShift(Value tensor, ArrayRef<Scalar> list) {
  const auto shifts = llvm::map_to_vector(list, std::mem_fn(&Scalar::constant));
  const std::optional<double> scale = findCommonScale(list);
  if (scale && *scale != 0 && llvm::all_equal(shifts))
    return *scale == 1 && shifts[0] == 0
               ? tensor
               : scalars.combine(Scalar{0, tensor}, *scale, shifts[0]).value;
  std::vector<double> scales;
  for (const Scalar &each : list)
    scales.push_back(scale.value_or(each.scale));
  if (auto layer = tensor.getDefiningOp<circuit::LinearOp>())
    if (const std::optional<LinearMap> map = circuit::toLinearMap(layer).scaled(scales, shifts))
      return emit(*map, layer.getInputs());
  return emit(LinearMap::scaling(std::move(scales), {shifts.begin(), shifts.end()}), tensor);
}

Value WholeTensors::join(ArrayRef<Scalar> list) {
  Key key;
  for (const Scalar &each : list) {
    if (!std::isfinite(each.scale) || !std::isfinite(each.constant))
      fail(scalars.loc, "a constant here is infinite or not a number");
    key.emplace_back(each.value.getAsOpaquePointer(), each.position, each.scale, each.constant);
  }
  Value &tensor = joined[std::move(key)];
  if (tensor)
    return tensor;
  if (llvm::all_of(list, [](const Scalar &each) { return each.isElement() || !each.value; }))
    return tensor = scaleAndShift(select(list), list);
  // Numbers that repeat, as when they were stretched to a tensor's shape, are taken once.
  llvm::MapVector<Value, int32_t> numbers;
  std::vector<int32_t> positions;
  for (const circ::Term &number : scalars.toReals(list))
    positions.push_back(
        numbers.try_emplace(scalars.emitter.materialize(scalars.loc, number), numbers.size())
            .first->second);
  return tensor = emit(makeChoice(numbers.size(), std::move(positions)),
                       llvm::to_vector(numbers.keys()));
}

std::vector<Scalar> WholeTensors::mapAll(ArrayRef<ArrayRef<Scalar>> operands,
                                         function_ref<Scalar(ArrayRef<Scalar>)> combine) {
  const size_t width = operands[0].size();
  const Value first = join(*llvm::find_if(operands, hasElements));
  SmallVector<Scalar> wholes;
  for (const ArrayRef<Scalar> list : operands) {
    const auto constants = llvm::map_range(list, std::mem_fn(&Scalar::constant));
    if (llvm::any_of(list, isVariable))
      wholes.push_back({0, join(list)});
    else if (llvm::all_equal(constants))
      wholes.push_back(list[0]);
    else
      wholes.push_back({0, emit(LinearMap::scaling(std::vector<double>(width),
                                                   {constants.begin(), constants.end()}),
                                first)});
  }
  return split(combine(wholes), width);
}

} // namespace ringsmith::onnx_import
