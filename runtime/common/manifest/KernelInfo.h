#pragma once

#include <cstdint>

namespace ringsmith {

/// A pointwise kernel that the compiler generated.
struct KernelInfo {
  uint32_t arity = 0;     ///< Its row of the table: polynomials read and written, then weights.
  uint32_t limbUnits = 1; ///< Units in a limb.
  uint32_t lanes = 1;     ///< Words that one GPU thread takes.
};

} // namespace ringsmith
