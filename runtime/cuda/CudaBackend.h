#pragma once

#include "runtime/ring/Backend.h"

namespace ringsmith {

/// Opens the first GPU. Throws Error with the reason if there is none that can be used, or if this
/// runtime was built without CUDA.
std::unique_ptr<Backend> openCudaBackend(const Parameters &parameters);

} // namespace ringsmith
