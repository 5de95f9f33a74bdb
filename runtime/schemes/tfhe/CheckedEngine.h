#pragma once

#include "runtime/schemes/tfhe/Engine.h"

namespace ringsmith::tfhe {

/// Looks up a known table under small keys of its own, in each launch shape. Throws Error if a
/// result is wrong.
void checkKnownAnswer(Engine &engine, const TfheParameters &set);

/// The first GPU or the CPU, once it has given the known answer.
std::unique_ptr<Engine> openCheckedEngine(const TfheParameters &set, bool onGpu);

} // namespace ringsmith::tfhe
