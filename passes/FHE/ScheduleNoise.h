#pragma once

#include "passes/FHE/Program.h"
#include "passes/Model/levelled/Noise.h"

namespace ringsmith::fhe {

/// The noise of a whole schedule, whose limbs and keys must fit `parameters`.
NoiseAnalysis analyzeNoise(const Program &program, const Parameters &parameters,
                           const NoiseScale &scale);

/// The scale at which all the bounds of a schedule hold, but for the limit on failure.
NoiseScale requiredScale(const Program &program, const Parameters &parameters, uint64_t rows);

} // namespace ringsmith::fhe
