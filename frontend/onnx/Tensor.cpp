#include "frontend/onnx/Tensor.h"

#include "dialects/Circuit/CircuitTypes.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace mlir;

namespace ringsmith::onnx_import {

double roundTo(ElementType type, double value) {
  if (type == ElementType::Half || type == ElementType::Float) {
    APFloat narrow(value);
    bool isInexact = false;
    narrow.convert(type == ElementType::Half ? APFloat::IEEEhalf() : APFloat::IEEEsingle(),
                   APFloat::rmNearestTiesToEven, &isInexact);
    return narrow.convertToDouble();
  }
  if (type == ElementType::Bool)
    return value != 0 ? 1 : 0;
  return type == ElementType::Integer ? std::trunc(value) : value;
}

bool Tensor::isConstant() const {
  return llvm::none_of(elements, [](const Scalar &element) { return element.value != nullptr; });
}

Tensor Tensor::gather(Shape newShape, ArrayRef<int64_t> positions) const {
  Tensor result{std::move(newShape), type, {}, names};
  result.elements.reserve(positions.size());
  for (const int64_t position : positions)
    result.elements.push_back(elements[position]);
  return result;
}

std::vector<std::vector<int64_t>> Tensor::lanes(ArrayRef<int64_t> axes) const {
  Shape across = shape;
  Shape along(shape.size(), 1);
  for (const int64_t axis : axes)
    std::swap(across[axis], along[axis]);
  const Shape strides = stridesOf(shape);
  std::vector<std::vector<int64_t>> result;
  for (const int64_t first : listPositions(across, strides))
    result.push_back(listPositions(along, strides, first));
  return result;
}

int64_t countElements(Location loc, ArrayRef<int64_t> shape) {
  constexpr size_t kMaxAxes = 16;
  if (shape.size() > kMaxAxes)
    fail(loc, "a tensor has at most ", kMaxAxes, " axes, not ", shape.size());
  int64_t count = 1;
  for (const int64_t size : shape) {
    if (size < 0)
      fail(loc, "the shape ", spell(shape), " has a negative size");
    if (size > circuit::kMaxWires / count)
      fail(loc, "the shape ", spell(shape), " is past the limit of ", circuit::kMaxWires,
           " elements");
    count *= std::max<int64_t>(size, 1);
  }
  return llvm::is_contained(shape, 0) ? 0 : count;
}

std::string spell(ArrayRef<int64_t> shape) {
  return llvm::formatv("[{0}]", llvm::iterator_range(shape));
}

Shape stridesOf(ArrayRef<int64_t> shape) {
  Shape strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis-- > 1;)
    strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

std::vector<int64_t> listPositions(ArrayRef<int64_t> shape, ArrayRef<int64_t> strides,
                                   int64_t first) {
  std::vector<int64_t> positions{first};
  for (const auto [size, stride] : llvm::zip_equal(shape, strides)) {
    std::vector<int64_t> finer;
    finer.reserve(positions.size() * size);
    for (const int64_t outer : positions)
      for (int64_t index = 0; index < size; ++index)
        finer.push_back(outer + index * stride);
    positions = std::move(finer);
  }
  return positions;
}

Shape broadcastShapes(Location loc, ArrayRef<int64_t> lhs, ArrayRef<int64_t> rhs) {
  const bool isLeftLonger = lhs.size() > rhs.size();
  Shape shape(isLeftLonger ? lhs : rhs);
  for (auto [size, other] :
       llvm::zip(llvm::reverse(shape), llvm::reverse(isLeftLonger ? rhs : lhs))) {
    if (size != other && size != 1 && other != 1)
      fail(loc, "the shapes ", spell(lhs), " and ", spell(rhs), " do not broadcast");
    size = size == 1 ? other : size;
  }
  countElements(loc, shape);
  return shape;
}

std::vector<int64_t> broadcastPositions(ArrayRef<int64_t> from, ArrayRef<int64_t> to) {
  Shape strides(to.size() - from.size(), 0);
  for (const auto [size, stride] : llvm::zip_equal(from, stridesOf(from)))
    strides.push_back(size == 1 ? 0 : stride);
  return listPositions(to, strides);
}

} // namespace ringsmith::onnx_import
