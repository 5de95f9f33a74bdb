// The layers of a network: matrix products, convolutions, poolings and batch normalization.
#include "frontend/circ/Tensors.h"
#include "frontend/onnx/Operators.h"

#include <cmath>

using namespace mlir;

namespace ringsmith::onnx_import {
namespace {

using circ::WindowAxis;
using circ::Windows;

std::vector<double> listConstants(const Tensor &tensor) {
  const auto constants = llvm::map_range(tensor.elements, std::mem_fn(&Scalar::constant));
  return {constants.begin(), constants.end()};
}

/// As `numpy.matmul`.
Tensor multiplyTensors(const Node &node, const Tensor &lhs, const Tensor &rhs) {
  const int64_t inner = lhs.rank() == 0 ? 0 : lhs.shape.back();
  if (inner == 0 || rhs.rank() == 0 || rhs.shape[std::max<int64_t>(rhs.rank() - 2, 0)] != inner)
    fail(node.loc, "it cannot multiply the shapes ", spell(lhs.shape), " and ", spell(rhs.shape));
  node.requireRowsApart(lhs, lhs.rank() >= std::max<int64_t>(rhs.rank(), 2));
  node.requireRowsApart(rhs, rhs.rank() >= std::max<int64_t>(lhs.rank(), 3));
  const auto stackOf = [](const Tensor &tensor) {
    return ArrayRef(tensor.shape).drop_back(std::min<int64_t>(tensor.rank(), 2));
  };
  const Shape stack = broadcastShapes(node.loc, stackOf(lhs), stackOf(rhs));
  const int64_t rows = lhs.rank() > 1 ? lhs.shape.end()[-2] : 1;
  const int64_t columns = rhs.rank() > 1 ? rhs.shape.back() : 1;
  Tensor result{stack, lhs.type};
  if (lhs.rank() > 1)
    result.shape.push_back(rows);
  if (rhs.rank() > 1)
    result.shape.push_back(columns);
  const int64_t outputs = countElements(node.loc, result.shape);
  if (rhs.rank() <= 2 && rhs.isConstant() && outputs * inner <= circuit::kMaxOperations &&
      node.import.wholes.suit(lhs.elements, outputs * inner)) {
    result.elements = node.import.wholes.apply(
        LinearMap::timesMatrix(listConstants(rhs), inner, outputs / columns), lhs.elements);
    return result;
  }
  for (const auto [left, right] : llvm::zip_equal(broadcastPositions(stackOf(lhs), stack),
                                                  broadcastPositions(stackOf(rhs), stack)))
    llvm::append_range(result.elements,
                       node.scalars.multiplyMatrices(
                           ArrayRef(lhs.elements).slice(left * rows * inner, rows * inner),
                           ArrayRef(rhs.elements).slice(right * inner * columns, inner * columns),
                           inner));
  return result;
}

Results matMul(const Node &node) { return multiplyTensors(node, node.input(0), node.input(1)); }

Results gemm(const Node &node) {
  const auto readMatrix = [&](int position, StringRef transposes) {
    const Tensor &matrix = node.input(position);
    if (position == 1 && matrix.rank() != 2)
      fail(node.loc, "its second input must be a matrix, not ", spell(matrix.shape));
    if (node.integer(transposes, 0) == 0 || matrix.rank() < 2)
      return matrix;
    node.requireRowsApart(matrix, matrix.rank() > 2);
    Shape shape = matrix.shape;
    Shape strides = stridesOf(shape);
    std::swap(shape.end()[-2], shape.back());
    std::swap(strides.end()[-2], strides.back());
    return matrix.gather(shape, listPositions(shape, strides));
  };
  const Tensor lhs = readMatrix(0, "transA");
  Tensor result = multiplyTensors(node, lhs, readMatrix(1, "transB"));
  const Tensor zero{{}, result.type, {Scalar{0}}};
  const Tensor &bias = node.hasInput(2) && node.real("beta", 1) != 0 ? node.input(2) : zero;
  if (broadcastShapes(node.loc, result.shape, bias.shape) != result.shape)
    fail(node.loc, "the bias ", spell(bias.shape), " does not fit ", spell(result.shape));
  const SmallVector<double> factors{node.real("alpha", 1), node.real("beta", 1)};
  const Tensor addends = node.stretch(bias, result.shape);
  for (auto [product, addend] : llvm::zip_equal(result.elements, addends.elements))
    product = node.scalars.combine({product, addend}, factors);
  return result;
}

const Tensor &readImages(const Node &node) {
  const Tensor &images = node.input(0);
  if (images.rank() < 3)
    fail(node.loc, "it takes [batch, channels, ...], not the shape ", spell(images.shape));
  return images;
}

Windows readWindows(const Node &node, ArrayRef<int64_t> kernel) {
  const ArrayRef<int64_t> sizes = ArrayRef(readImages(node).shape).drop_front(2);
  const auto readList = [&](StringRef attribute, size_t count, int64_t otherwise) {
    Shape list = node.has(attribute) ? node.integers(attribute) : Shape(count, otherwise);
    if (list.size() != count || llvm::any_of(list, [&](int64_t each) {
          return each < otherwise || each > circuit::kMaxWires;
        }))
      fail(node.loc, "its ", attribute, " must be ", count, " numbers from ", otherwise, " to ",
           circuit::kMaxWires);
    return list;
  };
  if (kernel.size() != sizes.size() || countElements(node.loc, kernel) == 0)
    fail(node.loc, "its kernel ", spell(kernel), " does not suit an image of ", spell(sizes));
  const Shape strides = readList("strides", sizes.size(), 1);
  const Shape dilations = readList("dilations", sizes.size(), 1);
  const Shape pads = readList("pads", 2 * sizes.size(), 0);
  const StringRef rule = node.choice("auto_pad", {"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"});
  SmallVector<WindowAxis> axes;
  for (size_t i = 0; i < sizes.size(); ++i) {
    WindowAxis axis{sizes[i], kernel[i], strides[i], dilations[i]};
    if (rule == "NOTSET") {
      axis.before = pads[i];
      axis.after = pads[sizes.size() + i];
      axis.roundsUp = node.integer("ceil_mode", 0) != 0;
    } else if (rule != "VALID") {
      const int64_t lastStart = (axis.size - 1) / axis.stride * axis.stride;
      const int64_t padding = std::max<int64_t>(lastStart + axis.span() - axis.size, 0);
      axis.before = (padding + (rule == "SAME_LOWER" ? 1 : 0)) / 2;
      axis.after = padding - axis.before;
    }
    axes.push_back(axis);
  }
  return {node.loc, node.type(), axes};
}

/// Still without elements.
Tensor makeImages(const Node &node, int64_t channels, const Windows &windows) {
  Tensor result{{node.input(0).shape[0], channels}, node.input(0).type};
  llvm::append_range(result.shape, windows.shape());
  countElements(node.loc, result.shape);
  return result;
}

Results conv(const Node &node) {
  const Tensor &images = readImages(node);
  const Tensor &weights = node.input(1);
  const int64_t groups = node.integer("group", 1);
  if (weights.rank() != images.rank() || groups < 1 || weights.shape[0] % groups != 0 ||
      weights.shape[1] * groups != images.shape[1])
    fail(node.loc, "the weights ", spell(weights.shape), " do not suit the input ",
         spell(images.shape), " in ", groups, groups == 1 ? " group" : " groups");
  const int64_t filters = weights.shape[0];
  const Tensor zeros{{filters}, images.type, std::vector<Scalar>(filters)};
  const Tensor &bias = node.hasInput(2) ? node.input(2) : zeros;
  if (bias.shape != zeros.shape)
    fail(node.loc, "the bias ", spell(bias.shape), " does not suit ", filters, " filters");
  node.requireRowsApart(weights, false);
  node.requireRowsApart(bias, false);
  const Windows windows = readWindows(node, ArrayRef(weights.shape).drop_front(2));
  Tensor result = makeImages(node, filters, windows);
  Scalars &scalars = node.scalars;
  const int64_t size = images.shape[1] * windows.area();
  const int64_t products = images.shape[0] * windows.count() * std::ssize(weights.elements);
  if (images.shape[0] == 1 && weights.isConstant() && bias.isConstant() &&
      node.import.wholes.suit(images.elements, products)) {
    LinearMap map = windows.toMap(images.shape[1], filters, groups);
    map.weights = listConstants(weights);
    for (auto [at, each] : llvm::enumerate(map.bias))
      each = bias.elements[at / windows.count()].constant;
    result.elements = node.import.wholes.apply(map, images.elements);
    return result;
  }
  scalars.spend(products);
  const std::vector<circ::Term> kernels = scalars.toReals(weights.elements);
  for (ArrayRef<Scalar> rest = images.elements; !rest.empty(); rest = rest.drop_front(size))
    for (const auto [at, product] : llvm::enumerate(
             circ::convolve(scalars.emitter, node.loc, scalars.toReals(rest.take_front(size)),
                            kernels, windows, filters, groups)))
      result.elements.push_back(
          scalars.add(Scalars::of(product), bias.elements[at / windows.count()]));
  return result;
}

bool isCounted(int64_t tap, bool countsPadding) {
  return tap >= 0 || (tap == Windows::kPadding && countsPadding);
}

std::vector<Scalar> averageWhole(const Node &node, const Windows &windows, int64_t channels,
                                 bool countsPadding) {
  LinearMap map = windows.toMap(channels, channels, channels);
  const auto taps = static_cast<double>(windows.taps());
  map.weights.assign(channels * windows.taps(), 1 / taps);
  std::vector<Scalar> means = node.import.wholes.apply(map, node.input(0).elements);
  for (auto [at, mean] : llvm::enumerate(means))
    mean.scale = taps / static_cast<double>(llvm::count_if(
                            windows[static_cast<int64_t>(at) % windows.count()],
                            [&](int64_t tap) { return isCounted(tap, countsPadding); }));
  return means;
}

/// Each tap is a tensor. Where it is padding, another tap of the window stands in.
std::vector<Scalar> maximizeWhole(const Node &node, const Windows &windows, int64_t channels) {
  WholeTensors &wholes = node.import.wholes;
  LinearMap map = windows.toMap(channels, channels, channels);
  map.taps = 1;
  map.weights.assign(channels, 1);
  std::vector<std::vector<Scalar>> taps;
  for (int64_t tap = 0; tap < windows.taps(); ++tap) {
    map.positions.clear();
    for (int64_t window = 0; window < windows.count(); ++window) {
      const int64_t at = windows[window][tap];
      map.positions.push_back(
          static_cast<int32_t>(at >= 0 ? at : *llvm::max_element(windows[window])));
    }
    taps.push_back(wholes.apply(map, node.input(0).elements));
  }
  return wholes.mapAll(llvm::to_vector_of<ArrayRef<Scalar>>(taps),
                       [&](ArrayRef<Scalar> all) { return node.scalars.greatest(all); });
}

/// Any of the four poolings.
Results pool(const Node &node) {
  const Tensor &images = readImages(node);
  const Windows windows =
      readWindows(node, node.type().starts_with("Global") ? Shape(llvm::drop_begin(images.shape, 2))
                                                          : node.integers("kernel_shape"));
  Tensor result = makeImages(node, images.shape[1], windows);
  node.scalars.spend(countElements(node.loc, result.shape) * windows.taps());
  const bool countsPadding = node.integer("count_include_pad", 0) != 0;
  for (int64_t window = 0; window < windows.count(); ++window)
    if (llvm::none_of(windows[window], [&](int64_t at) { return isCounted(at, countsPadding); }))
      fail(node.loc, "one of its windows holds only padding");
  const bool takesGreatest = node.type().contains("Max");
  if (WholeTensors::hasElements(images.elements)) {
    const int64_t channels = images.shape[0] * images.shape[1];
    result.elements = takesGreatest ? maximizeWhole(node, windows, channels)
                                    : averageWhole(node, windows, channels, countsPadding);
    return result;
  }
  for (size_t channel = 0; channel < images.elements.size(); channel += windows.area())
    for (int64_t window = 0; window < windows.count(); ++window) {
      SmallVector<Scalar> taps;
      for (const int64_t at : windows[window])
        if (isCounted(at, countsPadding))
          taps.push_back(at >= 0 ? images.elements[channel + at] : Scalar{0});
      result.elements.push_back(takesGreatest ? node.scalars.greatest(taps)
                                              : node.scalars.mean(taps));
    }
  return result;
}

Results batchNormalization(const Node &node) {
  if (node.integer("training_mode", 0) != 0)
    fail(node.loc, "it is in training mode; export the model after `eval()`");
  const Tensor &input = node.input(0);
  const int64_t channels = input.rank() < 2 ? 1 : input.shape[1];
  const auto readChannels = [&](int position) {
    std::vector<double> values = node.constantInput(position);
    if (std::ssize(values) != channels)
      fail(node.loc, "its input ", position, " must have a number for each of ", channels,
           " channels");
    return values;
  };
  const std::array given{readChannels(1), readChannels(2), readChannels(3), readChannels(4)};
  const auto &[scale, bias, mean, variance] = given;
  const double epsilon = node.real("epsilon", 1e-5F);
  const int64_t area = input.rank() < 2 ? 1 : stridesOf(input.shape)[1];
  Tensor result{input.shape, input.type};
  for (const auto [at, element] : llvm::enumerate(input.elements)) {
    const size_t channel = at / area % channels;
    const double factor = scale[channel] / std::sqrt(variance[channel] + epsilon);
    result.elements.push_back(
        node.scalars.combine(element, factor, bias[channel] - factor * mean[channel]));
  }
  return result;
}

} // namespace

ArrayRef<Operator> layerOperators() {
  static const std::vector<Operator> kOperators{
      {"AveragePool", pool,
       "auto_pad ceil_mode count_include_pad dilations kernel_shape pads strides"},
      {"BatchNormalization", batchNormalization, "epsilon momentum spatial training_mode"},
      {"Conv", conv, "auto_pad dilations group kernel_shape pads strides"},
      {"Gemm", gemm, "alpha beta transA transB"},
      {"GlobalAveragePool", pool},
      {"GlobalMaxPool", pool},
      {"MatMul", matMul},
      {"MaxPool", pool, "auto_pad ceil_mode dilations kernel_shape pads storage_order strides"}};
  return kOperators;
}

} // namespace ringsmith::onnx_import
