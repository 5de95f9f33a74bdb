// Files as the readers see them, and how a reader gives up.
#pragma once

#include "frontend/Format.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Location.h"

#include <exception>

namespace ringsmith {

struct Source {
  mlir::StringAttr name;
  llvm::StringRef text; ///< Owned by the SourceMgr. Has no byte-order mark.

  [[nodiscard]] mlir::Location locate(unsigned line, unsigned column) const {
    return mlir::FileLineColLoc::get(name, line, column);
  }
  [[nodiscard]] Format detectFormat() const;
};

/// Thrown once an error has been reported, to unwind to `readCircuit`. MLIR is built without
/// exceptions, so this must not pass through one of its callbacks.
struct ReadFailure : std::exception {};

/// Reports the concatenation of `parts` as an error, and throws ReadFailure.
template <typename... Parts>
[[noreturn]] void fail(mlir::Location loc, const Parts &...parts) {
  mlir::emitError(loc).append(parts...);
  throw ReadFailure();
}

/// Adds the file to `sources`, or fails at `requester`.
Source loadSource(llvm::SourceMgr &sources, llvm::StringRef path, mlir::Location requester);

} // namespace ringsmith
