// Operators that combine the elements along some axes.
#include "frontend/onnx/Operators.h"

using namespace mlir;

namespace ringsmith::onnx_import {
namespace {

Tensor reduceAlong(const Node &node, const Tensor &input, ArrayRef<int64_t> axes,
                   function_ref<Scalar(ArrayRef<Scalar>)> fold) {
  Tensor result{{}, input.type};
  for (int64_t axis = 0; axis < input.rank(); ++axis)
    if (!llvm::is_contained(axes, axis))
      result.shape.push_back(input.shape[axis]);
    else if (node.integer("keepdims", 1) != 0)
      result.shape.push_back(1);
  for (const std::vector<int64_t> &lane : input.lanes(axes))
    result.elements.push_back(fold(input.gather({}, lane).elements));
  return result;
}

Tensor mapAlong(const Tensor &input, ArrayRef<int64_t> axes,
                function_ref<std::vector<Scalar>(ArrayRef<Scalar>)> transform) {
  Tensor result{input.shape, input.type, std::vector<Scalar>(input.elements.size())};
  for (const std::vector<int64_t> &lane : input.lanes(axes))
    for (const auto [at, made] : llvm::zip_equal(lane, transform(input.gather({}, lane).elements)))
      result.elements[at] = made;
  return result;
}

Results reduction(const Node &node) {
  const Tensor &input = node.input(0);
  Shape axes = node.integers("axes", 1);
  if (axes.empty() && node.integer("noop_with_empty_axes", 0) == 0)
    axes = llvm::to_vector(llvm::seq(input.rank()));
  const StringRef kind = node.type().drop_front(StringRef("Reduce").size());
  if (kind == "Mean" && !isFloating(input.type))
    fail(node.loc, "a mean of integers is not supported");
  Scalars &scalars = node.scalars;
  axes = node.axesOf(input, axes);
  if ((kind == "Sum" || kind == "Mean") && WholeTensors::hasElements(input.elements)) {
    Tensor result = reduceAlong(node, input, axes, [](ArrayRef<Scalar>) { return Scalar(); });
    std::vector<int32_t> positions;
    for (const std::vector<int64_t> &lane : input.lanes(axes))
      llvm::append_range(positions, lane);
    const size_t taps = positions.size() / result.elements.size();
    result.elements = node.import.wholes.addUp(input.elements, std::move(positions), taps,
                                               kind == "Sum" ? 1 : 1 / static_cast<double>(taps));
    return result;
  }
  return reduceAlong(node, input, axes, [&](ArrayRef<Scalar> lane) {
    return kind == "Max"   ? scalars.greatest(lane)
           : kind == "Min" ? scalars.least(lane)
           : kind == "Sum" ? scalars.sum(lane)
                           : scalars.mean(lane);
  });
}

/// Also ArgMin.
Results argMax(const Node &node) {
  const Tensor &input = node.input(0);
  const int64_t axis = node.axisOf(input, node.integer("axis", 0));
  const double sign = node.type() == "ArgMax" ? 1 : -1;
  const bool hasLogits = input.logits && axis == input.rank() - 1;
  Tensor positions =
      reduceAlong(node, hasLogits ? *input.logits : input, axis, [&](ArrayRef<Scalar> lane) {
        const auto scores = llvm::map_to_vector(
            lane, [&](const Scalar &score) { return node.scalars.sum(score, sign); });
        return findWinner(node.scalars, scores, node.import.precision().get_d(),
                          node.integer("select_last_index", 0) != 0);
      });
  positions.type = ElementType::Integer;
  return positions;
}

/// The mean is taken off, where a library would take the maximum, since that costs no depth.
std::vector<Scalar> logSoftmax(Scalars &scalars, ArrayRef<Scalar> lane) {
  const Scalar mean = scalars.mean(lane);
  std::vector<Scalar> centered;
  std::vector<Scalar> powers;
  for (const Scalar &element : lane) {
    centered.push_back(scalars.subtract(element, mean));
    powers.push_back(scalars.apply(circuit::FunctionKind::Exp, centered.back()));
  }
  const Scalar total = scalars.apply(circuit::FunctionKind::Log, scalars.sum(powers));
  for (Scalar &element : centered)
    element = scalars.subtract(element, total);
  return centered;
}

/// Also LogSoftmax.
Results softmax(const Node &node) {
  constexpr int64_t kFirstWithOneAxis = 13;
  const Tensor &input = node.input(0);
  const bool hasOneAxis = node.import.opset >= kFirstWithOneAxis;
  const int64_t axis = node.axisOf(input, node.integer("axis", hasOneAxis ? -1 : 1));
  const bool isLog = node.type() == "LogSoftmax";
  Tensor result =
      mapAlong(input, llvm::to_vector(llvm::seq(axis, hasOneAxis ? axis + 1 : input.rank())),
               [&](ArrayRef<Scalar> lane) {
                 return isLog ? logSoftmax(node.scalars, lane) : node.scalars.softmax(lane);
               });
  if (!isLog && axis == input.rank() - 1)
    result.logits = std::make_shared<const Tensor>(Tensor{input.shape, input.type, input.elements});
  return result;
}

std::vector<Scalar> scaleLane(Scalars &scalars, ArrayRef<Scalar> lane, const Scalar &factor) {
  std::vector<Scalar> products;
  for (const Scalar &element : lane)
    products.push_back(scalars.multiply(element, factor));
  return products;
}

SmallVector<Scalar> squareLane(Scalars &scalars, ArrayRef<Scalar> lane) {
  return llvm::map_to_vector(lane, [&](const Scalar &x) { return scalars.multiply(x, x); });
}

Results layerNormalization(const Node &node) {
  const Tensor &input = node.input(0);
  const int64_t axis = node.axisOf(input, node.integer("axis", -1));
  Scalars &scalars = node.scalars;
  Tensor means{input.shape, input.type};
  std::fill(means.shape.begin() + axis, means.shape.end(), 1);
  Tensor factors = means;
  Tensor result =
      mapAlong(input, llvm::to_vector(llvm::seq(axis, input.rank())), [&](ArrayRef<Scalar> lane) {
        const Scalar &mean = means.elements.emplace_back(scalars.mean(lane));
        const auto centered =
            llvm::map_to_vector(lane, [&](const Scalar &x) { return scalars.subtract(x, mean); });
        const Scalar variance =
            scalars.add(scalars.mean(squareLane(scalars, centered)), {node.real("epsilon", 1e-5F)});
        factors.elements.push_back(
            scalars.divide({1}, scalars.apply(circuit::FunctionKind::Sqrt, variance)));
        return scaleLane(scalars, centered, factors.elements.back());
      });
  for (int position = 1; position <= (node.hasInput(2) ? 2 : 1); ++position) {
    const Tensor &given = node.input(position);
    if (broadcastShapes(node.loc, input.shape, given.shape) != input.shape)
      fail(node.loc, "the shape ", spell(given.shape), " does not fit ", spell(input.shape));
    const Tensor operands = node.stretch(given, input.shape);
    for (auto [element, operand] : llvm::zip_equal(result.elements, operands.elements))
      element = position == 1 ? scalars.multiply(element, operand) : scalars.add(element, operand);
  }
  Results results = std::move(result);
  results.append({means, factors});
  return results;
}

Scalar findNorm(Scalars &scalars, StringRef norm, ArrayRef<Scalar> lane) {
  if (norm == "MAX")
    return scalars.greatest(lane);
  if (norm == "L2")
    return scalars.apply(circuit::FunctionKind::Sqrt, scalars.sum(squareLane(scalars, lane)));
  return scalars.sum(llvm::map_to_vector(
      lane, [&](const Scalar &x) { return scalars.apply(circuit::FunctionKind::Abs, x); }));
}

Results normalizer(const Node &node) {
  const Tensor &input = node.input(0);
  const StringRef norm = node.choice("norm", {"MAX", "L1", "L2"});
  if (norm == "L1" && input.logits)
    return input;
  Scalars &scalars = node.scalars;
  return mapAlong(input, node.axisOf(input, -1), [&](ArrayRef<Scalar> lane) {
    return scaleLane(scalars, lane, scalars.divide({1}, findNorm(scalars, norm, lane)));
  });
}

} // namespace

ArrayRef<Operator> reductionOperators() {
  constexpr StringRef kOfReductions = "axes keepdims noop_with_empty_axes";
  static const std::vector<Operator> kOperators{
      {"ArgMax", argMax, "axis keepdims select_last_index"},
      {"ArgMin", argMax, "axis keepdims select_last_index"},
      {"LayerNormalization", layerNormalization, "axis epsilon stash_type"},
      {"LogSoftmax", softmax, "axis"},
      {"ReduceMax", reduction, kOfReductions},
      {"ReduceMean", reduction, kOfReductions},
      {"ReduceMin", reduction, kOfReductions},
      {"ReduceSum", reduction, kOfReductions},
      {"Softmax", softmax, "axis"},
      {"ai.onnx.ml.Normalizer", normalizer, "norm"}};
  return kOperators;
}

} // namespace ringsmith::onnx_import
