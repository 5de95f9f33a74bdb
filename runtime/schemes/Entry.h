// How a program opens its scheme. Each scheme defines one of these, as `rs_scheme_NAME`.
#pragma once

#include "runtime/rlwe/Scheme.h"

namespace ringsmith {

class GateScheme;
struct GateParameters;
class Lookups;

} // namespace ringsmith

/// A scheme has one of the first two.
struct RsScheme {
  std::unique_ptr<ringsmith::Scheme> (*open)(ringsmith::Backend &backend,
                                             const ringsmith::Parameters &parameters,
                                             ringsmith::SecretRandom random) = nullptr;
  std::unique_ptr<ringsmith::GateScheme> (*openGates)(const ringsmith::GateParameters &parameters,
                                                      bool onGpu,
                                                      ringsmith::SecretRandom random) = nullptr;
  std::unique_ptr<ringsmith::Lookups> (*openLookups)(ringsmith::Backend &backend,
                                                     const ringsmith::Parameters &parameters,
                                                     bool onGpu) = nullptr;
};
