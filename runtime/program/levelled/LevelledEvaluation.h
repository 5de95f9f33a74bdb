#pragma once

#include "runtime/program/Evaluation.h"
#include "runtime/program/levelled/LevelledKeys.h"

namespace ringsmith {

/// For the schemes whose ciphertexts hold a row in each slot, and lose primes as they go.
std::unique_ptr<Evaluation> openEvaluation(const Session &session, LevelledKeys &keys);

} // namespace ringsmith
