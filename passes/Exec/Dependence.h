// Which operations give the same result for every batch.
#pragma once

#include "dialects/Exec/ExecOps.h"

namespace ringsmith::exec {

/// What a result depends on. Each kind includes those before it.
enum class Dependence : uint8_t { Constants, UniformInputs, Rows };

/// For an operation that takes the place of `old`.
inline void inheritRepetition(mlir::Operation *op, mlir::Operation *old) {
  if (const mlir::Attribute mark = old->getAttr(kRepeatedAttrName))
    op->setAttr(kRepeatedAttrName, mark);
}

class Dependences {
public:
  explicit Dependences(mlir::Block &block);

  /// Without uniform inputs, everything counts as depending on the rows.
  [[nodiscard]] Dependence of(mlir::Operation *op) const {
    return found.lookup_or(op, Dependence::Rows);
  }
  [[nodiscard]] bool isOnce(mlir::Operation *op) const { return of(op) != Dependence::Rows; }

private:
  llvm::DenseMap<mlir::Operation *, Dependence> found;
};

} // namespace ringsmith::exec
