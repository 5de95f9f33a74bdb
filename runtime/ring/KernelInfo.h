#pragma once

#include <cstdint>

namespace ringsmith {

/// A pointwise kernel that the compiler generated.
struct KernelInfo {
  uint32_t arity = 0;     ///< Polynomials that one instance reads and writes: its row of the table.
  uint32_t limbUnits = 1; ///< Units in a limb: 1 in coefficient form, else 2.
  uint32_t lanes = 1;     ///< Words that one GPU thread takes.
};

} // namespace ringsmith
