#include "frontend/circ/TensorBuiltins.h"

#include "dialects/Circuit/LinearMaps.h"
#include "dialects/Circuit/Numbers.h"
#include "frontend/circ/NumberOperators.h"
#include "frontend/circ/Ordering.h"
#include "frontend/circ/RealFunctions.h"
#include "frontend/circ/Sequences.h"
#include "frontend/circ/Tensors.h"
#include "runtime/common/netlist/Evaluate.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith::circ {
namespace {

/// A layer of reals with so many products holds its weights as doubles, and may give a whole
/// tensor.
constexpr int64_t kLeastDenseProducts = 256;

using Pair = std::array<int64_t, 2>;

class TensorCall {
public:
  TensorCall(Emitter &emitter, Location loc, StringRef name, ArrayRef<Term> arguments)
      : emitter(emitter), loc(loc), name(name), arguments(arguments) {}

  Term reshape() {
    requireUpTo(2, "(array, shape)");
    requireUnsigned(loc, arguments[0], "an array");
    const std::vector<Term> elements = listElements(emitter, loc, arguments[0]);
    SmallVector<int64_t> shape = readInts(1, "the shape");
    const int64_t count = std::ssize(elements);
    auto *open = llvm::find(shape, -1);
    int64_t rest = count;
    for (const int64_t &extent : shape)
      if (&extent != open)
        rest = extent > 0 && rest % extent == 0 ? rest / extent : 0;
    if (rest == 0 || (open == shape.end() && rest != 1))
      fail(loc, "'reshape' cannot give the ", count, " elements of ", spell(arguments[0].type),
           " the shape [", ArrayRef(shape), "]; its sizes are positive, but one may be -1");
    if (open != shape.end())
      *open = rest;
    return nestElements(emitter, loc, elements, shape).withTruth(arguments[0].isTruth);
  }

  Term conv2d() {
    requireUpTo(7, "(input, weight, bias, stride, padding, dilation, groups)");
    SmallVector<int64_t> shape = readImageShape();
    const SmallVector<int64_t> kernel = getShape(arguments[1].type);
    const int64_t groups =
        arguments.size() > 6 ? requireConstant(loc, arguments[6], "the number of groups") : 1;
    const int64_t channels = shape.end()[-3];
    if (groups < 1 || channels % groups != 0)
      fail(loc, "'conv2d' cannot split ", channels, " channels into ", groups, " groups");
    if (kernel.size() != 4 || kernel[0] % groups != 0 || kernel[1] != channels / groups)
      fail(loc, "the weight of 'conv2d' must be [filters][", channels / groups, "][height][width]",
           groups > 1 ? ", with as many filters for each group" : "", ", not ",
           spell(arguments[1].type));
    const Windows windows = slide(shape, {kernel[2], kernel[3]}, 3, {1, 1});
    const std::vector<Term> images = listNumbers(arguments[0]);
    const std::vector<Term> weights = listNumbers(arguments[1]);
    const bool isReal = getCommonScalar(loc, name, images[0].type, weights[0].type).isReal();
    const int64_t count = std::ssize(images) / channels / windows.area();
    getArrayType(loc, count * kernel[0] * windows.count(), images[0].type); // Refuses too many.
    std::optional<LinearMap> dense;
    if (isReal && arguments[1].constant && isDense(std::ssize(weights) * windows.count())) {
      dense = windows.toMap(channels, kernel[0], groups);
      dense->weights.clear();
      for (const Term &weight : weights)
        dense->weights.push_back(toDouble(emitter.convert(loc, weight, real()).exact()));
    }
    std::vector<Term> results;
    const size_t size = channels * windows.area();
    for (ArrayRef<Term> rest = images; !rest.empty(); rest = rest.drop_front(size))
      llvm::append_range(results, dense ? apply(*dense, rest.take_front(size))
                                        : convolve(emitter, loc, rest.take_front(size), weights,
                                                   windows, kernel[0], groups));
    if (arguments.size() > 2)
      addBias(results, kernel[0], windows.count());
    shape.end()[-3] = kernel[0];
    return nestImages(results, shape, windows);
  }

  Term pool() {
    const bool isMax = name == "max_pool2d";
    requireUpTo(isMax ? 5 : 4, isMax ? "(input, kernel, stride, padding, dilation)"
                                     : "(input, kernel, stride, padding)");
    const SmallVector<int64_t> shape = readImageShape();
    const Pair kernel = readPair(1, "the kernel", {});
    const Windows windows = slide(shape, kernel, 2, kernel);
    if (const Pair padding = readPair(3, "the padding", {0, 0});
        padding[0] > kernel[0] / 2 || padding[1] > kernel[1] / 2)
      fail(loc, "the padding of '", name, "' may be at most half of its kernel");
    const std::vector<Term> images =
        listNumbers(isMax ? arguments[0] : toReals(emitter, loc, name, arguments[0]));
    if (std::ssize(images) / windows.area() * windows.count() * windows.taps() > kMaxOperations)
      fail(loc, "the windows of '", name, "' hold over ", kMaxOperations, " numbers");
    if (const int64_t channels = std::ssize(images) / windows.area();
        !isMax && isDense(channels * windows.count() * windows.taps())) {
      LinearMap map = windows.toMap(channels, channels, channels);
      map.weights.assign(channels * windows.taps(), 1 / static_cast<double>(windows.taps()));
      return nestImages(apply(map, images), shape, windows);
    }
    std::vector<Term> results;
    for (size_t channel = 0; channel < images.size(); channel += windows.area())
      for (int64_t window = 0; window < windows.count(); ++window) {
        SmallVector<Term> inside;
        for (const int64_t at : windows[window])
          if (at >= 0)
            inside.push_back(images[channel + at]);
        if (inside.empty())
          fail(loc, "a window of '", name, "' holds only padding");
        results.push_back(isMax ? orderArray(emitter, loc, "max", makeArray(emitter, loc, inside))
                                : average(inside, windows.taps()));
      }
    return nestImages(results, shape, windows);
  }

private:
  void requireUpTo(size_t most, StringRef signature) const {
    if (arguments.size() < 2 || arguments.size() > most)
      fail(loc, "'", name, "' takes ", signature, most > 2 ? ", or at least the first two" : "",
           "; got ", arguments.size(), arguments.size() == 1 ? " argument" : " arguments");
  }

  SmallVector<int64_t> readInts(size_t position, StringRef what) {
    if (getShape(arguments[position].type).size() > 1)
      fail(loc, what, " is an int or an array of them, not ", spell(arguments[position].type));
    return llvm::map_to_vector(listElements(emitter, loc, arguments[position]),
                               [&](const Term &term) { return requireConstant(loc, term, what); });
  }

  Pair readPair(size_t position, StringRef what, Pair otherwise) {
    if (position >= arguments.size())
      return otherwise;
    const SmallVector<int64_t> values = readInts(position, what);
    if (values.size() > 2)
      fail(loc, what, " is one int, or [height, width], not ", spell(arguments[position].type));
    return {values.front(), values.back()};
  }

  [[nodiscard]] SmallVector<int64_t> readImageShape() const {
    SmallVector<int64_t> shape = getShape(arguments[0].type);
    if (shape.size() != 3 && shape.size() != 4)
      fail(loc, "'", name, "' takes [channels][height][width], or an array of such images, not ",
           spell(arguments[0].type));
    return shape;
  }

  /// The stride, the padding and the dilation are the arguments from `first` on.
  Windows slide(ArrayRef<int64_t> shape, Pair kernel, size_t first, Pair usualStride) {
    const Pair stride = readPair(first, "the stride", usualStride);
    const Pair padding = readPair(first + 1, "the padding", {0, 0});
    const Pair dilation = readPair(first + 2, "the dilation", {1, 1});
    SmallVector<WindowAxis> axes;
    for (const auto [axis, size] : llvm::enumerate(shape.take_back(2)))
      axes.push_back(
          {size, kernel[axis], stride[axis], dilation[axis], padding[axis], padding[axis]});
    return {loc, name, axes};
  }

  std::vector<Term> listNumbers(const Term &array) {
    const Term numbers = toNumbers(emitter, loc, name, array);
    return listElements(emitter, loc, emitter.convert(loc, numbers, withoutRange(numbers.type)));
  }

  [[nodiscard]] Type real() const { return getScalarType(loc.getContext(), ScalarKind::Real); }
  [[nodiscard]] bool isDense(int64_t products) const {
    return !arguments[0].constant && products >= kLeastDenseProducts;
  }

  std::vector<Term> apply(const LinearMap &map, ArrayRef<Term> numbers) {
    if (!map.isValid())
      fail(loc, "a weight of '", name, "' is too large for a double");
    const auto values = llvm::map_to_vector(numbers, [&](const Term &number) {
      return emitter.materialize(loc, emitter.convert(loc, number, real()));
    });
    const Value tensor = buildLinear(emitter.getBuilder(), loc, real(), map, values);
    std::vector<Term> elements;
    elements.reserve(map.outputs());
    for (size_t position = 0; position < map.outputs(); ++position)
      elements.push_back(emitter.create<ElementOp>(loc, real(), tensor, position));
    return elements;
  }

  void addBias(MutableArrayRef<Term> results, int64_t filters, int64_t windows) {
    const Term &bias = arguments[2];
    if (bias.isArray() && getShape(bias.type) != ArrayRef(filters))
      fail(loc, "the bias of 'conv2d' is one number, or one for each of its ", filters,
           " filters, not ", spell(bias.type));
    const std::vector<Term> biases = listElements(emitter, loc, bias);
    for (auto [at, result] : llvm::enumerate(results))
      result = applyToNumbers(emitter, loc, "+", result, biases[at / windows % biases.size()]);
  }

  Term average(ArrayRef<Term> reals, int64_t count) {
    const auto values = llvm::map_to_vector(
        reals, [&](const Term &real) { return emitter.materialize(loc, real); });
    OpBuilder &builder = emitter.getBuilder();
    const SmallVector<Attribute> shares(reals.size(), builder.getStringAttr("1/" + Twine(count)));
    return emitter.create<SumOp>(loc, reals[0].type, values, builder.getArrayAttr(shares),
                                 builder.getStringAttr("0"));
  }

  Term nestImages(ArrayRef<Term> results, SmallVector<int64_t> shape, const Windows &windows) {
    llvm::copy(windows.shape(), shape.end() - 2);
    return nestElements(emitter, loc, results, shape);
  }

  Emitter &emitter;
  Location loc;
  StringRef name;
  ArrayRef<Term> arguments;
};

} // namespace

bool isTensorBuiltin(StringRef name) {
  return llvm::is_contained({"avg_pool2d", "conv2d", "max_pool2d", "reshape"}, name);
}

Term callTensorBuiltin(Emitter &emitter, Location loc, StringRef name, ArrayRef<Term> arguments) {
  TensorCall call(emitter, loc, name, arguments);
  return name == "reshape" ? call.reshape() : name == "conv2d" ? call.conv2d() : call.pool();
}

} // namespace ringsmith::circ
