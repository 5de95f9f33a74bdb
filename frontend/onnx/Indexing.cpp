// Operators that choose, repeat or reorder elements.
#include "frontend/onnx/Operators.h"

using namespace mlir;

namespace ringsmith::onnx_import {
namespace {

Results transposeAxes(const Node &node) {
  const Tensor &input = node.anyInput(0);
  const Shape order = node.has("perm") ? node.axes(node.integers("perm"), input.rank())
                                       : llvm::to_vector(llvm::reverse(llvm::seq(input.rank())));
  if (std::ssize(order) != input.rank())
    fail(node.loc, "its perm must name each of the ", input.rank(), " axes");
  node.requireRowsApart(input, order.empty() || order.front() == 0);
  const Shape strides = stridesOf(input.shape);
  const Shape shape = llvm::map_to_vector(order, [&](int64_t axis) { return input.shape[axis]; });
  return input.gather(shape, listPositions(shape, llvm::map_to_vector(order, [&](int64_t axis) {
                                             return strides[axis];
                                           })));
}

Results expand(const Node &node) {
  const Tensor &input = node.anyInput(0);
  return node.stretch(input, broadcastShapes(node.loc, input.shape, node.integers("", 1)));
}

/// Along one axis, the elements at `indices`. The index -1 gives `filler`.
Tensor take(const Node &node, const Tensor &input, int64_t axis, ArrayRef<int64_t> indices,
            const Scalar &filler = {}) {
  Tensor result{input.shape, input.type, {}, input.names};
  result.shape[axis] = std::ssize(indices);
  result.elements.resize(countElements(node.loc, result.shape));
  node.scalars.spend(std::ssize(result.elements) / 8);
  for (const auto [to, from] : llvm::zip_equal(result.lanes(axis), input.lanes(axis)))
    for (const auto [position, index] : llvm::zip_equal(to, indices))
      result.elements[position] = index < 0 ? filler : input.elements[from[index]];
  return result;
}

Results concat(const Node &node) {
  const Tensor &first = node.anyInput(0);
  const int64_t axis = node.axes(node.integer("axis"), first.rank()).front();
  Tensor result{first.shape, first.type};
  result.shape[axis] = 0;
  for (int position = 0; position < node.inputCount(); ++position) {
    const Tensor &part = node.anyInput(position);
    Shape fitting = first.shape;
    fitting[axis] = part.rank() == first.rank() ? part.shape[axis] : 0;
    if (part.shape != fitting || part.type == ElementType::Text)
      fail(node.loc, "it cannot join ", spell(first.shape), " and ", spell(part.shape),
           " along the axis ", axis, part.type == ElementType::Text ? ", as they are strings" : "");
    node.requireRowsApart(part, axis != 0);
    result.shape[axis] += part.shape[axis];
  }
  result.elements.resize(countElements(node.loc, result.shape));
  const Shape strides = stridesOf(result.shape);
  int64_t offset = 0;
  for (int position = 0; position < node.inputCount(); ++position) {
    const Tensor &part = node.anyInput(position);
    for (const auto [at, element] :
         llvm::zip_equal(listPositions(part.shape, strides, offset), part.elements))
      result.elements[at] = element;
    offset += part.shape[axis] * strides[axis];
  }
  return result;
}

Results slice(const Node &node) {
  Tensor result = node.anyInput(0);
  const Shape starts = node.integers("starts", 1);
  const Shape ends = node.integers("ends", 2);
  const Shape named = node.integers("axes", 3);
  const Shape axes = node.axes(
      named.empty() ? llvm::to_vector(llvm::seq(std::ssize(starts))) : named, result.rank());
  const Shape steps = node.hasInput(4) ? node.integers("", 4) : Shape(axes.size(), 1);
  if (starts.size() != axes.size() || ends.size() != axes.size() || steps.size() != axes.size() ||
      llvm::is_contained(steps, 0))
    fail(node.loc, "each of its axes needs a start, an end, and a step other than 0");
  for (const auto [axis, start, end, step] : llvm::zip_equal(axes, starts, ends, steps)) {
    const int64_t size = result.shape[axis];
    if (start == 0 && step == 1 && end >= (axis == 0 ? node.batchShape(result)[0] : size))
      continue;
    node.requireRowsApart(result, axis != 0);
    const int64_t shift = step > 0 ? 0 : -1;
    const auto within = [&](int64_t index, int64_t least) {
      return std::min(std::max(index < 0 ? index + size : index, least), size + shift);
    };
    Shape indices;
    for (int64_t index = within(start, 0), last = within(end, shift);
         step > 0 ? index < last : index > last; index += step)
      indices.push_back(index);
    result = take(node, result, axis, indices);
  }
  return result;
}

Results split(const Node &node) {
  const Tensor &input = node.anyInput(0);
  const int64_t axis = node.axisOf(input, node.integer("axis", 0));
  const int64_t size = input.shape[axis];
  Shape lengths = node.integers("split", 1);
  if (const int64_t parts = node.outputCount(); lengths.empty()) {
    const int64_t length = (size + parts - 1) / parts;
    lengths.assign(parts, length);
    lengths.back() = size - (parts - 1) * length;
  }
  Results parts;
  int64_t done = 0;
  for (const int64_t length : lengths) {
    if (length < 0 || length > size - done || std::ssize(lengths) != node.outputCount())
      break;
    node.scalars.spend(std::ssize(input.elements) / 8);
    parts.push_back(take(node, input, axis, llvm::to_vector(llvm::seq(done, done + length))));
    done += length;
  }
  if (parts.size() != lengths.size() || done != size)
    fail(node.loc, "an axis of the size ", size, " does not split into its ", node.outputCount(),
         " outputs as ", spell(lengths));
  return parts;
}

/// What lies at an index that may be outside an axis, or -1 for the filler.
int64_t findPadded(StringRef mode, int64_t index, int64_t size) {
  const auto wrap = [&](int64_t period) { return (index % period + period) % period; };
  if (index >= 0 && index < size)
    return index;
  if (mode == "constant")
    return -1;
  if (mode == "edge" || size == 1)
    return index < 0 ? 0 : size - 1;
  return mode == "wrap" ? wrap(size) : size - 1 - std::abs(wrap(2 * size - 2) - (size - 1));
}

Results pad(const Node &node) {
  Tensor result = node.input(0);
  const StringRef mode = node.choice("mode", {"constant", "edge", "reflect", "wrap"});
  const Shape pads = node.integers("pads", 1);
  const Shape axes = node.hasInput(3) ? node.axes(node.integers("", 3), result.rank())
                                      : llvm::to_vector(llvm::seq(result.rank()));
  const Scalar filler{node.real("value", 2, 0)};
  if (pads.size() != 2 * axes.size())
    fail(node.loc, "its pads must be two for each of ", axes.size(), " axes");
  for (const auto [axis, before, after] :
       llvm::zip(axes, pads, llvm::drop_begin(pads, axes.size()))) {
    const int64_t size = result.shape[axis];
    if (before == 0 && after == 0)
      continue;
    node.requireRowsApart(result, axis != 0);
    // Negative pads crop first. The other modes then repeat what is left.
    const int64_t first = -std::clamp<int64_t>(before, -size, 0);
    const int64_t kept = size - first + std::clamp<int64_t>(after, -size, 0);
    if (!llvm::isInt<23>(before) || !llvm::isInt<23>(after) || before + after <= -size ||
        (kept <= 0 && mode != "constant"))
      fail(node.loc, "an axis of the size ", size, " cannot take the pads ", before, " and ",
           after);
    Shape indices;
    for (int64_t index = -before; index < size + after; ++index) {
      const int64_t found = findPadded(mode, index - first, kept);
      indices.push_back(found < 0 ? found : first + found);
    }
    result = take(node, result, axis, indices, filler);
  }
  return result;
}

/// Puts the shape of `indices` in the place of `axis`.
Tensor gatherAlong(const Node &node, const Tensor &data, int64_t axis, const Tensor &indices) {
  if (indices.type != ElementType::Integer)
    fail(node.loc, "its indices must be integers");
  node.requireRowsApart(data, axis != 0 && indices.isConstant());
  node.requireRowsApart(indices, axis == 0);
  Tensor result{data.shape, data.type, {}, data.names};
  result.shape[axis] = std::ssize(indices.elements);
  result.elements.resize(countElements(node.loc, result.shape));
  for (const auto [to, from] : llvm::zip_equal(result.lanes(axis), data.lanes(axis))) {
    const Tensor list = data.gather({}, from);
    for (const auto [position, index] : llvm::zip_equal(to, indices.elements))
      result.elements[position] = lookUp(node.scalars, list.elements, index);
  }
  result.shape.insert(result.shape.erase(&result.shape[axis]), indices.shape.begin(),
                      indices.shape.end());
  return result;
}

Results gather(const Node &node) {
  const Tensor &data = node.anyInput(0);
  return gatherAlong(node, data, node.axes(node.integer("axis", 0), data.rank()).front(),
                     node.anyInput(1));
}

Results extractFeatures(const Node &node) {
  const Tensor &data = node.anyInput(0);
  Tensor indices = node.anyInput(1);
  indices.shape = {std::ssize(indices.elements)};
  if (data.rank() == 1)
    indices.shape.insert(indices.shape.begin(), 1);
  return gatherAlong(node, data, node.axes(-1, data.rank()).front(), indices);
}

} // namespace

ArrayRef<Operator> indexingOperators() {
  static const std::vector<Operator> kOperators{
      {"Concat", concat, "axis"},           {"Expand", expand},
      {"Gather", gather, "axis"},           {"Pad", pad, "mode pads value"},
      {"Slice", slice, "starts ends axes"}, {"Split", split, "axis split num_outputs"},
      {"Transpose", transposeAxes, "perm"}, {"ai.onnx.ml.ArrayFeatureExtractor", extractFeatures}};
  return kOperators;
}

} // namespace ringsmith::onnx_import
