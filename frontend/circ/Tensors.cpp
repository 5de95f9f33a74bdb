#include "frontend/circ/Tensors.h"

#include "frontend/circ/NumberOperators.h"
#include "frontend/circ/Sequences.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith::circ {

SmallVector<int64_t> getShape(Type type) {
  SmallVector<int64_t> shape;
  for (; isa<ArrayType>(type); type = getItemType(type))
    shape.push_back(countItems(type));
  return shape;
}

std::vector<Term> listElements(Emitter &emitter, Location loc, const Term &array) {
  std::vector<Term> elements{array};
  for (const int64_t extent : getShape(array.type)) {
    std::vector<Term> items;
    items.reserve(elements.size() * extent);
    for (const Term &outer : elements)
      for (int64_t i = 0; i < extent; ++i)
        items.push_back(extractPart(emitter, loc, outer, {emitter.integer(i), std::nullopt}));
    elements = std::move(items);
  }
  return elements;
}

Term nestElements(Emitter &emitter, Location loc, ArrayRef<Term> elements,
                  ArrayRef<int64_t> shape) {
  std::vector<Term> nested;
  for (const int64_t extent : llvm::reverse(shape)) {
    std::vector<Term> arrays;
    for (; !elements.empty(); elements = elements.drop_front(extent))
      arrays.push_back(makeArray(emitter, loc, elements.take_front(extent)));
    nested = std::move(arrays);
    elements = nested;
  }
  return elements.front();
}

std::vector<Term> multiplyElements(Emitter &emitter, Location loc, ArrayRef<Term> lhs,
                                   ArrayRef<Term> rhs, int64_t inner) {
  const Term left = nestElements(emitter, loc, lhs, {std::ssize(lhs) / inner, inner});
  const Term right = nestElements(emitter, loc, rhs, {inner, std::ssize(rhs) / inner});
  return listElements(emitter, loc, applyToNumbers(emitter, loc, "@", left, right));
}

std::vector<Term> convolve(Emitter &emitter, Location loc, ArrayRef<Term> image,
                           ArrayRef<Term> weights, const Windows &windows, int64_t filters,
                           int64_t groups) {
  const int64_t inner = std::ssize(weights) / filters;
  if (std::ssize(weights) * windows.count() > kMaxOperations ||
      std::max(inner, filters) * windows.count() > kMaxWires)
    fail(loc, "this convolution is too large: it has ", filters, " filters of ", inner,
         " weights, and ", windows.count(), " windows");
  const Term zero = emitter.convert(loc, emitter.integer(0), image.front().type);
  const size_t groupWeights = weights.size() / groups;
  std::vector<Term> results;
  for (; !weights.empty(); weights = weights.drop_front(groupWeights)) {
    std::vector<Term> columns;
    for (int64_t row = 0; row < inner; ++row)
      for (int64_t window = 0; window < windows.count(); ++window) {
        const int64_t at = windows[window][row % windows.taps()];
        columns.push_back(at < 0 ? zero : image[row / windows.taps() * windows.area() + at]);
      }
    llvm::append_range(
        results, multiplyElements(emitter, loc, weights.take_front(groupWeights), columns, inner));
    image = image.drop_front(inner / windows.taps() * windows.area());
  }
  return results;
}

} // namespace ringsmith::circ
