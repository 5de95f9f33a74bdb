#pragma once

#include "runtime/program/Evaluation.h"
#include "runtime/program/gates/GateKeys.h"

namespace ringsmith {

/// For the schemes of `GateParameters`.
std::unique_ptr<Evaluation> openEvaluation(const GateSession &session, GateKeys &keys);

} // namespace ringsmith
