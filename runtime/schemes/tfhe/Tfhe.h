#pragma once

#include "runtime/schemes/GateScheme.h"

namespace ringsmith::tfhe {

OpenGateScheme open;

} // namespace ringsmith::tfhe
