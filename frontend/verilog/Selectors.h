// Gates for the cells that choose among values. Yosys could map them too, but would hide the
// tables.
#pragma once

#include "frontend/verilog/Tables.h"

namespace ringsmith::verilog {

/// Builds multiplexers at one place of the source, and records them for `findTables`.
struct Selectors {
  using Literal = Draft::Literal;
  using Literals = llvm::ArrayRef<Literal>;

  Literal either(Literal condition, Literal ifZero, Literal ifOne);
  /// The arm whose condition holds, or `otherwise`. At most one may hold.
  Literal oneOf(Literals conditions, Literals arms, Literal otherwise);

  struct Index {
    Literals bits; ///< The lowest first.
    bool isSigned = false;
    bool mayBeOutside = false; ///< Whether a place outside the values must read as 0.
  };
  /// The `count` values from the place `start + index` on.
  llvm::SmallVector<Literal> slice(Literals values, Index index, int64_t start, size_t count);

  Draft &draft;
  Multiplexers &multiplexers;
  Token token;

private:
  Literal record(Literal value, Multiplexer multiplexer);
};

} // namespace ringsmith::verilog
