#pragma once

#include "passes/Model/levelled/NumberSelection.h"

namespace ringsmith {

/// Microseconds on the reference card for `rows` rows, from inputs in the clear to outputs in the
/// clear.
double predictedTime(const NumberGraph &program, const NumberSelection &selection, uint64_t rows);

} // namespace ringsmith
