#pragma once

#include "runtime/ring/Backend.h"

namespace ringsmith {

/// Opens the first GPU. Throws Error with the reason if there is none that can be used, or if this
/// runtime was built without CUDA. `compactTwiddles` trades speed for memory, and changes no word.
std::unique_ptr<Backend> openCudaBackend(const Parameters &parameters,
                                         bool compactTwiddles = false);

} // namespace ringsmith
