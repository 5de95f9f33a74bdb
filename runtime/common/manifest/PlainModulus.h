#pragma once

#include "runtime/common/netlist/Number.h"
#include "runtime/common/params/Parameters.h"

namespace ringsmith {

/// T, which is 1 for CKKS.
inline Integer plainModulusOf(const Parameters &parameters) {
  Integer product = 1;
  for (const uint64_t factor : parameters.plain)
    product *= factor;
  return product;
}

} // namespace ringsmith
