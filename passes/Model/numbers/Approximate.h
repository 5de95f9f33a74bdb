#pragma once

#include "passes/Model/numbers/Traced.h"
#include "runtime/common/netlist/Netlist.h"
#include "runtime/common/params/Torus.h"

#include <optional>
#include <set>

namespace ringsmith::numbers {

/// Function nodes, by their origins.
using Functions = std::set<Origin>;

struct DeepPaths {
  /// Polynomials that lie on deep paths, which tables would shorten. Each set holds the one before.
  std::vector<Functions> sets;
  bool favourStages = false; ///< Whether one is so deep that stages may well be faster.
  bool needStages = false;   ///< Whether one is so deep that they are, unless they fit no ring.
};

struct Approximation {
  TracedFormula formula;
  DeepPaths deep;
};

/// Replaces each function of a secret by the polynomial of least degree that keeps the outputs
/// within half their precisions, or by a look-up under `set` where the circuit asks for a table.
/// Takes and gives proven ranges. Nothing if it takes `approximateInStages`.
std::optional<Approximation> approximate(const TracedFormula &written,
                                         const std::vector<bool> &secretInputs,
                                         std::span<const Port> outputs, const TfheParameters &set);

/// `approximate` with tables for the functions `chosen` too. While that misses a precision, the
/// coarsest of them go back to polynomials.
std::optional<TracedFormula> tabulate(const TracedFormula &written,
                                      const std::vector<bool> &secretInputs,
                                      std::span<const Port> outputs, const TfheParameters &set,
                                      Functions chosen);

} // namespace ringsmith::numbers
