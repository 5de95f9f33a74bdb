#pragma once

#include "frontend/circ/Expressions.h"

namespace ringsmith::circ {

/// Emits the statements of `function`, whose parameters are in `scope`, and gives what it returns,
/// converted to `resultTypes`.
llvm::SmallVector<Term> lowerBody(const ast::Function &function,
                                  llvm::ArrayRef<mlir::Type> resultTypes, Scope &scope,
                                  Emitter &emitter, ExpressionLowering &expressions);

} // namespace ringsmith::circ
