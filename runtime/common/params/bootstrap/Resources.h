// The memory and the work that the stages of a bootstrap take.
#pragma once

#include "runtime/common/params/bootstrap/Plan.h"

namespace ringsmith::bootstrap {

/// For each of EvalMod's values, the place that it has while it is needed. Places count from 0.
std::vector<uint32_t> assignPlaces(const EvalMod &evalMod);

/// In units, for one ciphertext; in EvalMod, for each of its parts.
struct Scratch {
  uint32_t own;
  uint32_t shared; ///< Its share of the back end's.
};

Scratch scratchOf(const Parameters &parameters, const Plan &plan, const Stage &stage);

struct Work {
  uint32_t transforms = 0; ///< NTTs of one limb.
  uint32_t moves = 0;      ///< Limbs read or written beside those.
  uint32_t kernels = 0;
};

Work countWork(const Parameters &parameters, const Plan &plan, const Stage &stage, uint32_t parts);

/// The diagonals and tables that bootstrapping keeps on the device, beside its keys.
uint64_t deviceBytes(const Parameters &parameters);

} // namespace ringsmith::bootstrap
