// Comparisons of integers. Their difference skips all that lies between two integers, so a jump
// that is moved halfway between them leaves no value in its gap.
#pragma once

#include "passes/Model/numbers/Traced.h"

#include <optional>

namespace ringsmith::numbers {

/// For each node whose values are all one fraction plus an integer, that fraction, from 0 up to 1.
std::vector<std::optional<Number>> findFractions(const Formula &formula);

/// Moves each jump on such a node whose gap is at most 1, and gives it the gap 1/2.
TracedFormula centerJumps(const TracedFormula &formula);

/// A curve between 0 and 1 that is 0 at -1/2, -3/2, ... and 1 at 1/2, 3/2, ..., and flat at each:
/// the sum of Fejer's kernel sinc^2 over the latter. It has no frequency above 2 pi, so a
/// polynomial follows it to any precision from a degree of about pi times the width of the range.
double latticeStep(double x);
/// The most that it moves within `distance` of those points.
double boundLatticeStep(double distance);

} // namespace ringsmith::numbers
