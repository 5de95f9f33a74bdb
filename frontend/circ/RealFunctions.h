// The functions of reals: smooth ones, those with a kink or a jump, and tables.
#pragma once

#include "frontend/circ/Emitter.h"

namespace ringsmith::circ {

/// The functions of one argument, `sign`, whose second is its gap, and `assume`.
bool isRealFunction(llvm::StringRef name);
/// Also takes `min` and `max`. Requires the right number of arguments.
Term callRealFunction(Emitter &emitter, mlir::Location loc, llvm::StringRef name,
                      llvm::ArrayRef<Term> arguments);

/// Fails unless `term` is reals or integers. `name` is what takes it.
Term toReals(Emitter &emitter, mlir::Location loc, llvm::StringRef name, const Term &term);

/// 1 or 0 for each pair. With `isTable`, the difference is looked up.
Term compareReals(Emitter &emitter, mlir::Location loc, llvm::StringRef symbol, const Term &lhs,
                  const Term &rhs, const Term &gap, bool isTable);

/// `name` is `argmin` or `argmax`. The result is a real, and unspecified unless the winner leads by
/// `gap`.
Term findPositionWithin(Emitter &emitter, mlir::Location loc, llvm::StringRef name,
                        const Term &array, const Term &gap);

/// `table(f(x))` is `markTable(f(markArgument(x)))`.
Term markArgument(Emitter &emitter, mlir::Location loc, const Term &argument);
Term markTable(Emitter &emitter, mlir::Location loc, const Term &result);

} // namespace ringsmith::circ
