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
/// Single numbers take a second or two to compile with so many products.
constexpr int64_t kLeastTotalProducts = 1 << 17;

bool isWeights(Value value) { return value.getDefiningOp<WeightsOp>() != nullptr; }

int64_t countTerms(MatMulOp product) {
  return circuit::countWires(product.getType()) * countItems(product.getRhs().getType());
}

} // namespace

int64_t countProducts(LinearOp layer) {
  return std::ssize(layer.getWeights()) * std::ssize(layer.getPositions()) / layer.getTaps();
}

bool isLayer(MatMulOp product) {
  const Value weights = isWeights(product.getLhs()) ? product.getLhs() : product.getRhs();
  return isWeights(product.getLhs()) != isWeights(product.getRhs()) &&
         cast<ScalarType>(getLeafType(weights.getType())).isReal() &&
         countTerms(product) >= kLeastProducts;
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
  int64_t products = 0;
  for (Operation &op : block)
    if (auto product = dyn_cast<MatMulOp>(op); product && isLayer(product))
      products += countTerms(product);
    else if (auto linear = dyn_cast<LinearOp>(op))
      products += countProducts(linear);
  return products >= kLeastTotalProducts;
}

bool mayTakeTensorsApart(Block &block) {
  return llvm::all_of(block, [](Operation &op) {
    return isa<LinearOp>(op) ? llvm::all_of(op.getUsers(), llvm::IsaPred<ElementOp>)
                             : !isa<ElementOp>(op) || op.getOperand(0).getDefiningOp<LinearOp>();
  });
}

} // namespace ringsmith
