#pragma once

#include "passes/Model/Target.h"
#include "passes/Model/gates/Choice.h"
#include "passes/Model/gates/SecretPart.h"

#include "mlir/Pass/AnalysisManager.h"

#include <map>

namespace ringsmith::gates {

/// The mappings of a flat circuit onto gates. One takes a while to find, so as an analysis this
/// serves both the choice of a scheme and `circuit-to-gates`.
class MappingAnalysis {
public:
  MappingAnalysis(mlir::Operation *module, mlir::AnalysisManager &analyses);

  /// Needs `part`. Throws Error if the target's scheme has no such ring.
  const std::optional<Choice> &map(const Target &target, bool fold);

  std::optional<SecretPart> part; ///< Unless the circuit is not flat, which has been reported.
  State state;
  bool handsOver = false; ///< Whether there is a spare depth.

private:
  std::vector<bool> isUniform; ///< For the secret inputs.
  std::map<MappingRequest, std::optional<Choice>> found;
};

} // namespace ringsmith::gates
