#pragma once

#include "runtime/schemes/GateScheme.h"

namespace ringsmith::gentry_halevi {

OpenGateScheme open;

} // namespace ringsmith::gentry_halevi
