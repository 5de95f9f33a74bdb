#pragma once

#include "runtime/common/params/Parameters.h"

namespace ringsmith {

/// Microseconds on the reference card for the steps of one look-up.
struct LookupTime {
  double extraction; ///< Which the tables of one value share.
  double bootstraps;
  double repacking; ///< To the linear transform's end. The modular reduction is plain products.
};

/// For one batch of `rows` rows, repacked into `limbs` limbs.
LookupTime lookupTime(const Parameters &parameters, uint32_t limbs, uint64_t rows);

} // namespace ringsmith
