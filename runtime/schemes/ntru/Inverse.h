#pragma once

#include "runtime/ring/Backend.h"

namespace ringsmith::ntru {

/// Replaces a polynomial in coefficient form on an odd ring by its inverse. Returns false if it has
/// none modulo some prime. It has a limb for every prime, and `scratch` 4 units for each.
/// Synchronizes.
[[nodiscard]] bool invert(Backend &backend, const Parameters &parameters, Word *poly,
                          Word *scratch);

} // namespace ringsmith::ntru
