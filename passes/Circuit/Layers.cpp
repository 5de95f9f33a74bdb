#include "passes/Circuit/Layers.h"

#include "dialects/Circuit/Numbers.h"
#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/netlist/NumberText.h"

#include <numeric>

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith {
namespace {

/// A smaller layer is better off as single numbers, each with a range of its own.
constexpr int64_t kLeastProducts = 4096;
/// Single numbers take a second or two to compile for a matrix of this size.
constexpr int64_t kLeastLoneProducts = 1 << 17;

bool isWeights(Value value) { return value.getDefiningOp<WeightsOp>() != nullptr; }

int64_t countProducts(MatMulOp product) {
  return circuit::countWires(product.getType()) * countItems(product.getRhs().getType());
}

} // namespace

bool isLayer(MatMulOp product) {
  const Value weights = isWeights(product.getLhs()) ? product.getLhs() : product.getRhs();
  return isWeights(product.getLhs()) != isWeights(product.getRhs()) &&
         cast<ScalarType>(getLeafType(weights.getType())).isReal() &&
         countProducts(product) >= kLeastProducts;
}

Value getLayerInput(MatMulOp layer) {
  return isWeights(layer.getLhs()) ? layer.getRhs() : layer.getLhs();
}

LinearMap toLayerMap(MatMulOp layer) {
  const bool isLeft = isWeights(layer.getLhs());
  std::vector<double> weights;
  for (const StringAttr text : (isLeft ? layer.getLhs() : layer.getRhs())
                                   .getDefiningOp<WeightsOp>()
                                   .getValues()
                                   .getAsRange<StringAttr>())
    weights.push_back(toDouble(parseExact(text.getValue()).value()));
  const auto inner = static_cast<uint32_t>(countItems(layer.getRhs().getType()));
  const auto vectors =
      static_cast<uint32_t>(circuit::countWires(getLayerInput(layer).getType()) / inner);
  if (!isLeft)
    return LinearMap::timesMatrix(weights, inner, vectors);
  const auto filters = static_cast<uint32_t>(weights.size() / inner);
  LinearMap map{inner,
                vectors,
                filters,
                1,
                1,
                std::vector<int32_t>(vectors),
                std::move(weights),
                std::vector<double>(size_t{filters} * vectors)};
  std::iota(map.positions.begin(), map.positions.end(), 0);
  return map;
}

bool favoursWholeTensors(Block &block) {
  return llvm::any_of(block, [](Operation &op) {
    if (auto product = dyn_cast<MatMulOp>(op))
      return isLayer(product) && countProducts(product) >= kLeastLoneProducts;
    auto linear = dyn_cast<LinearOp>(op);
    return linear && std::ssize(linear.getWeights()) * std::ssize(linear.getPositions()) >=
                         kLeastProducts * linear.getTaps();
  });
}

bool mayTakeTensorsApart(Block &block) {
  return llvm::all_of(block, [](Operation &op) {
    return isa<LinearOp>(op) ? llvm::all_of(op.getUsers(), llvm::IsaPred<ElementOp>)
                             : !isa<ElementOp>(op) || op.getOperand(0).getDefiningOp<LinearOp>();
  });
}

} // namespace ringsmith
