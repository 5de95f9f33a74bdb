#pragma once

#include "runtime/common/params/Parameters.h"
#include "runtime/ring/Modular.h"

#include <span>

namespace ringsmith {

/// How many of `limbs` chain limbs hold a value of `log2Expected` bits, with room to spare.
uint32_t limbsToMeasure(const Parameters &parameters, uint32_t limbs, double log2Expected);

/// log2 of the canonical-embedding norm of a polynomial in coefficient form on the host, taken
/// centred modulo its limbs. For diagnosis only: its time depends on the values.
double log2Norm(const Parameters &parameters, std::span<const Word> poly);

} // namespace ringsmith
