#pragma once

#include "passes/Model/gates/GateModel.h"
#include "runtime/common/params/Torus.h"

namespace ringsmith::gates {

std::unique_ptr<GateModel> makeTfheModel(const TfheParameters &set, Wire firstRelated);

/// The secure sets, those with more cells first: they fold more gates into a bootstrap.
std::vector<uint32_t> defaultTfheRings();

} // namespace ringsmith::gates
