// Compile-time integers, computed alike by the frontend and by the folder of `circuit.index`.
#pragma once

#include "dialects/Circuit/CircuitTypes.h"

#include "llvm/ADT/APInt.h"
#include "llvm/Support/Error.h"

namespace ringsmith::circuit {

/// The widest compile-time integer, its sign included.
inline constexpr unsigned kMaxIntegerBits = 1U << 16;

/// Applies `kind` exactly to signed integers of any widths. The result is as narrow as it can be.
/// Fails on division by zero, a negative shift, or a result wider than kMaxIntegerBits.
llvm::Expected<llvm::APInt> evaluateIndex(IndexKind kind, const llvm::APInt &lhs,
                                          const llvm::APInt &rhs);

} // namespace ringsmith::circuit
