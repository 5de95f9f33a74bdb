// Arrays and the parts of sequences, on terms.
#pragma once

#include "frontend/circ/Emitter.h"

namespace ringsmith::circ {

/// What stands between brackets: one item, or a slice.
struct Selector {
  Term offset;
  std::optional<int64_t> sliceLength;
};

/// Integers among the elements take the type of the others.
Term makeArray(Emitter &emitter, mlir::Location loc, llvm::ArrayRef<Term> elements);

/// `sequence[selector]`. An offset may be an integer or a bit vector, all of whose values are in
/// range.
Term extractPart(Emitter &emitter, mlir::Location loc, const Term &sequence,
                 const Selector &selector);

/// `sequence` with `part` in place of `sequence[selector]`, which must exist and have its type.
Term replacePart(Emitter &emitter, mlir::Location loc, const Term &sequence,
                 const Selector &selector, const Term &part);

/// `upper - lower`, which must be constant though the bounds need not be, as in `8*i .. 8*i+8`.
int64_t measureRange(Emitter &emitter, mlir::Location loc, const Term &lower, const Term &upper);

} // namespace ringsmith::circ
