#pragma once

#include "passes/Model/gates/GateModel.h"
#include "runtime/common/params/GentryHalevi.h"

namespace ringsmith::gates {

std::unique_ptr<GateModel> makeGentryHaleviModel(const gentry_halevi::Set &set);

} // namespace ringsmith::gates
