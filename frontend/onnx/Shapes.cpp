// Operators that make constants, or give the same elements another shape.
#include "frontend/onnx/Operators.h"

using namespace mlir;

namespace ringsmith::onnx_import {
namespace {

template <typename Values>
Tensor makeVector(ElementType type, const Values &values) {
  Tensor tensor{{std::ssize(values)}, type};
  for (const auto value : values)
    tensor.elements.push_back({static_cast<double>(value)});
  return tensor;
}

Results constant(const Node &node) {
  if (node.has("value_int"))
    return Tensor{{}, ElementType::Integer, {{static_cast<double>(node.integer("value_int"))}}};
  if (node.has("value_float"))
    return Tensor{{}, ElementType::Float, {{node.real("value_float", 0)}}};
  if (node.has("value_ints"))
    return makeVector(ElementType::Integer, node.integers("value_ints"));
  if (node.has("value_floats"))
    return makeVector(ElementType::Float, node.reals("value_floats"));
  return node.tensor("value");
}

Results constantOfShape(const Node &node) {
  const Tensor value =
      node.has("value") ? node.tensor("value") : Tensor{{}, ElementType::Float, {Scalar{0}}};
  if (value.elements.size() != 1)
    fail(node.loc, "its value must be one number");
  const Shape shape = node.integers("", 0);
  return value.gather(shape, std::vector<int64_t>(countElements(node.loc, shape)));
}

Results shapeOf(const Node &node) {
  const Shape shape = node.batchShape(node.anyInput(0));
  const int64_t rank = std::ssize(shape);
  const auto readEnd = [&](StringRef attribute, int64_t otherwise) {
    const int64_t end = node.integer(attribute, otherwise);
    return std::clamp<int64_t>(end < 0 ? end + rank : end, 0, rank);
  };
  return makeVector(ElementType::Integer,
                    ArrayRef(shape)
                        .take_front(readEnd("end", rank))
                        .drop_front(std::min(readEnd("start", 0), readEnd("end", rank))));
}

Results identity(const Node &node) { return node.anyInput(0); }

Results dropout(const Node &node) {
  if (node.real("training_mode", 2, 0) != 0)
    fail(node.loc, "it is in training mode; export the model after `eval()`");
  Results results = node.anyInput(0);
  const size_t count = results[0].elements.size();
  if (node.needsOutput(1))
    results.push_back({results[0].shape, ElementType::Bool, std::vector(count, Scalar{1})});
  return results;
}

/// The first input, with a shape that is one for a whole batch.
Tensor withBatchShape(const Node &node, Shape shape) {
  const Tensor &input = node.anyInput(0);
  if (!node.import.isSingleRow && !input.isConstant()) {
    node.requireRowsApart(input, !shape.empty() && shape.front() == node.import.batch);
    shape.front() = 1;
  }
  if (countElements(node.loc, shape) != std::ssize(input.elements))
    fail(node.loc, "the shapes ", spell(input.shape), " and ", spell(shape), " differ in size");
  return {std::move(shape), input.type, input.elements, input.names};
}

int64_t multiplySizes(ArrayRef<int64_t> shape) {
  int64_t product = 1;
  for (const int64_t size : shape)
    if (llvm::MulOverflow(product, size, product))
      return -1;
  return product;
}

Results reshape(const Node &node) {
  const Shape from = node.batchShape(node.anyInput(0));
  Shape shape = node.integers("", 1);
  for (auto [size, old] : llvm::zip(shape, from))
    if (size == 0 && node.integer("allowzero", 0) == 0)
      size = old;
  if (auto *open = llvm::find(shape, -1); open != shape.end()) {
    *open = 1;
    const int64_t others = multiplySizes(shape);
    *open = others > 0 && multiplySizes(from) % others == 0 ? multiplySizes(from) / others : -1;
  }
  if (multiplySizes(shape) != multiplySizes(from))
    fail(node.loc, "the shape ", spell(from), " cannot become ", spell(node.integers("", 1)));
  return withBatchShape(node, shape);
}

Results flatten(const Node &node) {
  const Shape from = node.batchShape(node.anyInput(0));
  const int64_t given = node.integer("axis", 1);
  const int64_t rank = std::ssize(from);
  const int64_t axis = given == rank ? rank : node.axes(given, rank).front();
  node.requireRowsApart(node.anyInput(0), axis != 0);
  return withBatchShape(node, {multiplySizes(ArrayRef(from).take_front(axis)),
                               multiplySizes(ArrayRef(from).drop_front(axis))});
}

Results squeeze(const Node &node) {
  const Tensor &input = node.anyInput(0);
  const Shape axes = node.axesOf(input, node.integers("axes", 1));
  const bool keepsFirst = !node.import.isSingleRow && !input.isConstant();
  Shape shape;
  for (const auto [axis, size] : llvm::enumerate(node.batchShape(input)))
    if (axes.empty() ? size != 1 || (axis == 0 && keepsFirst)
                     : !llvm::is_contained(axes, static_cast<int64_t>(axis)))
      shape.push_back(size);
  return withBatchShape(node, shape);
}

Results unsqueeze(const Node &node) {
  const Tensor &input = node.anyInput(0);
  const Shape given = node.integers("axes", 1);
  countElements(node.loc, Shape(given.size(), 1)); // Refuses too many axes.
  Shape axes = node.axes(given, input.rank() + std::ssize(given));
  node.requireRowsApart(input, !llvm::is_contained(axes, 0));
  llvm::sort(axes);
  Shape shape = node.batchShape(input);
  for (const int64_t axis : axes)
    shape.insert(shape.begin() + axis, 1);
  return withBatchShape(node, shape);
}

} // namespace

ArrayRef<Operator> shapeOperators() {
  static const std::vector<Operator> kOperators{
      {"Constant", constant, "value value_float value_floats value_int value_ints"},
      {"ConstantOfShape", constantOfShape, "value"},
      {"Dropout", dropout, "ratio seed"},
      {"Flatten", flatten, "axis"},
      {"Identity", identity},
      {"Reshape", reshape, "allowzero"},
      {"Shape", shapeOf, "start end"},
      {"Squeeze", squeeze, "axes"},
      {"Unsqueeze", unsqueeze, "axes"},
      // A port is an array, so the classes keep their order, and need no keys.
      {"ai.onnx.ml.ZipMap", identity, "classlabels_int64s classlabels_strings"}};
  return kOperators;
}

} // namespace ringsmith::onnx_import
