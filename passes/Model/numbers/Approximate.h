#pragma once

#include "passes/Model/numbers/Traced.h"
#include "runtime/common/netlist/Netlist.h"
#include "runtime/common/params/Torus.h"

#include <optional>
#include <set>

namespace ringsmith::numbers {

/// Function nodes, by their origins.
using Functions = std::set<Origin>;

struct Approximation {
  TracedFormula formula;
  /// Polynomials that lie on deep paths, which tables would shorten. Each set holds the one before.
  std::vector<Functions> deep;
};

/// Replaces each function of a secret by the polynomial of least degree that keeps the outputs
/// within half their precisions, or by a look-up under `set` where the circuit asks for a table.
/// Takes and gives proven ranges. If nothing will do, the failure names precisions that can be met.
Approximation approximate(const TracedFormula &written, const std::vector<bool> &secretInputs,
                          std::span<const Port> outputs, const TfheParameters &set);

/// `approximate` with tables for the functions `chosen` too. While that misses a precision, the
/// coarsest of them go back to polynomials.
std::optional<TracedFormula> tabulate(const TracedFormula &written,
                                      const std::vector<bool> &secretInputs,
                                      std::span<const Port> outputs, const TfheParameters &set,
                                      Functions chosen);

} // namespace ringsmith::numbers
