#pragma once

#include "passes/Gates/Model/GateModel.h"
#include "runtime/common/params/Torus.h"

namespace ringsmith::gates {

std::unique_ptr<GateModel> makeTfheModel(const TorusSet &set);

/// The secure sets, those with more cells first: they fold more gates into a bootstrap.
std::vector<uint32_t> defaultTfheRings();

} // namespace ringsmith::gates
