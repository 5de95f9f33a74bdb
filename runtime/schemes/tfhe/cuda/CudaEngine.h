#pragma once

#include "runtime/schemes/tfhe/Engine.h"

namespace ringsmith::tfhe {

/// Opens the first GPU. Throws Error with the reason if there is none that can be used, or if this
/// runtime was built without CUDA.
std::unique_ptr<Engine> openCudaEngine(const TfheParameters &set);

} // namespace ringsmith::tfhe
