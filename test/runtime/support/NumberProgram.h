#pragma once

#include "runtime/common/abi/ringsmith_runtime.h"
#include "runtime/common/manifest/Manifest.h"

#include <functional>

namespace ringsmith::testing {

/// What the compiler would emit for numbers, written by hand. A row takes 256 lanes, so a batch has
/// 8 rows, or 4 under CKKS. Its kernels are for the CPU alone.
///
///   secret x: [3] from 1 to 9, public w: from -2 to 2, and n rows
///   square[i] = x[i]^2,   dot = (w + n + 2) x[0] + (w + n - 3) x[1] + (w + n + 5) x[2]
///
/// or, summing over at most 20 rows: total = the sum of (w + n) (x[0] + x[1] + x[2]).
class NumberProgram {
public:
  struct Choice {
    SchemeKind scheme;
    bool sumsRows = false;
    uint32_t method = RS_METHOD_HPS;
  };

  explicit NumberProgram(Choice choice);

  /// Runs `rs_main` on `manifest` as it is now, and returns the exit status.
  int run(std::vector<std::string> arguments) const;

  Manifest manifest;

private:
  using Pair = std::array<uint32_t, 2>;
  using Launch = std::function<void(RsEvaluation *, uint32_t table)>;

  void describeCircuit();
  uint32_t allocate(uint32_t units);
  Pair allocatePair();
  void launch(const std::vector<uint32_t> &rows, const Launch &call);
  Pair transform(Pair from, uint32_t limbs);
  Pair add(Pair lhs, Pair rhs);
  /// Adds to a ciphertext its images under the keys from `firstKey` on.
  Pair addRotations(Pair from, uint32_t firstKey, uint32_t keys);
  CiphertextPlace square(Pair x);
  CiphertextPlace dot(Pair x);

  Choice choice;
  uint32_t scratch = 0;
  std::vector<uint32_t> table;
  std::vector<std::pair<uint32_t, Launch>> launches;
};

} // namespace ringsmith::testing
