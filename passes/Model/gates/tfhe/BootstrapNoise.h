// The noise of a program of bootstraps. docs/bootstrapping.md has the model.
#pragma once

#include "passes/Model/gates/GateModel.h"
#include "runtime/common/params/Torus.h"

namespace ringsmith::gates {

/// Variances as fractions of the torus, squared.
struct TorusModel {
  explicit TorusModel(const TfheParameters &set, Wire firstRelated = kNoWire);

  /// The deviations from a phase to the nearest wrong cell, if its terms have this variance.
  [[nodiscard]] double deviations(uint32_t marginHalfCells, double termVariance) const;

  uint32_t cells;
  double sample;     ///< The variance of one sample from a rotated table.
  double source;     ///< The variance of an input, which may be fresh or a lone result.
  double switches;   ///< What the switches of key and modulus add to every phase.
  double packing;    ///< What packing adds to a result, or 0 if results are not packed.
  Wire firstRelated; ///< The sources from this one on may have the same noise.
};

/// The deviations at which so many Gaussians all stay within bounds but for the limit on failure.
double requiredDeviations(double events);

struct BootstrapNoise {
  std::vector<double> variances;  ///< For each wire.
  std::vector<double> deviations; ///< For each gate; infinite for a NOT.
};

BootstrapNoise analyzeBootstraps(const GateProgram &program, const TorusModel &model);

/// The union bound over every bootstrap and output of every row.
Noise boundFailure(const GateProgram &program, const TorusModel &model, uint64_t rows);

/// The flood takes all of decryption's margin that the noise cannot reach.
GateResults planFlood(const GateProgram &program, const TorusModel &model, bool floods,
                      bool handsOver);

} // namespace ringsmith::gates
