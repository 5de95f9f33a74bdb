#pragma once

#include "runtime/rlwe/Scheme.h"

namespace ringsmith::ckks {

std::unique_ptr<Scheme> open(Backend &backend, const Parameters &parameters, SecretRandom random);

} // namespace ringsmith::ckks
