#pragma once

#include "runtime/common/abi/ringsmith_runtime.h"
#include "runtime/common/manifest/Manifest.h"

namespace ringsmith::testing {

/// What the compiler would emit, written by hand so that the runtime is tested without it. It makes
/// every kind of launch, and has places in both arenas. Its kernels are for the CPU alone.
///
///   secret a: 2 bits, secret b: 2 bits (b1 unused), public p: 1 bit
///   y0 = (a0 & b0) ^ a1,   y1 = a0 & ~p
class TestProgram {
public:
  explicit TestProgram(const Parameters &parameters);
  /// Three chain primes, and a key that fits them.
  static Parameters parametersFor(uint32_t m);

  /// Runs `rs_main` on `manifest` as it is now, and returns the exit status.
  int run(std::vector<std::string> arguments) const;

  Manifest manifest;
};

/// Calls `rs_main`, and returns the exit status.
int runMain(const RsProgram &program, std::vector<std::string> arguments);

} // namespace ringsmith::testing
