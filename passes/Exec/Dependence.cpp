#include "passes/Exec/Dependence.h"

#include "dialects/Exec/ExecOps.h"

using namespace mlir;

namespace ringsmith::exec {

/// Beside that of its operands.
static Dependence ownDependence(Operation &op) {
  if (auto source = dyn_cast<SourceOp>(op)) {
    if (source.getUniform())
      return Dependence::UniformInputs;
    return source.getRole() == Role::Constant ? Dependence::Constants : Dependence::Rows;
  }
  if (op.hasAttr(kRepeatedAttrName))
    return Dependence::Rows;
  auto batch = dyn_cast<BatchOp>(op);
  return batch && batch.getStep().traits().followsRows ? Dependence::Rows : Dependence::Constants;
}

Dependences::Dependences(Block &block) {
  if (llvm::none_of(block.getOps<SourceOp>(), [](SourceOp source) { return source.getUniform(); }))
    return;
  for (Operation &op : block) {
    Dependence dependence = ownDependence(op);
    for (const Value operand : op.getOperands())
      dependence = std::max(dependence, of(operand.getDefiningOp()));
    found[&op] = dependence;
  }
}

} // namespace ringsmith::exec
