// A conversion's matrix as the tensor cores take it.
//
// They multiply bytes. A source word y is its four bytes y_j, so y m = sum of y_j (2^8j m mod q),
// and each of those factors is split into its bytes in turn. One instruction (PTX's m16n8k32) takes
// 8 sources of 16 coefficients to two bytes of 4 targets.
#pragma once

#include "runtime/ring/Conversion.h"

namespace ringsmith::gpu {

inline constexpr uint32_t kStepSources = 8;
inline constexpr uint32_t kStepTargets = 4;

/// The steps that the sources and their overflow count take, rounded up to a size with a kernel.
/// The overflow count is the last source of the last step.
constexpr uint32_t conversionSteps(uint32_t sources) {
  const uint32_t steps = sources / kStepSources + 1;
  return steps <= 4    ? steps
         : steps <= 8  ? 8
         : steps <= 16 ? 16
                       : (Parameters::kMaxLimbs / kStepSources) + 1;
}

/// [group of targets][step][lane][low or high bytes][first or second half of the step's sources].
std::vector<Word> makeFragments(const Conversion &conversion, uint32_t steps);

} // namespace ringsmith::gpu
