// The model of a bootstrap's error.
#pragma once

#include "runtime/common/params/bootstrap/Plan.h"

namespace ringsmith::bootstrap {

/// The deviation of a rescale's rounding in one slot: in the worst, and averaged over many.
double worstRounding(const Ring &ring);
double meanRounding(const Ring &ring);

/// The scale at which a diagonal is rounded. Any rest of its own is a power of two.
double roundedScale(double diagonalScale);

/// The deviation of EvalMod's result as a message, if each of its values is rounded once.
double evalModDeviation(const EvalMod &evalMod, const Ring &ring);

/// Bounds the error of a message from -1 to 1, unless a Gaussian exceeds `tail` times its
/// deviation. Infinite if a scale does not fit its modulus.
double boundError(const Parameters &parameters, double tail);

} // namespace ringsmith::bootstrap
