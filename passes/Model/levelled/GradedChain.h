// A *graded* chain gives each value a significand of its own, by how much later operations magnify
// its noise. A real part forgives noise up to its tolerance, so the early stages of a circuit often
// need half of the bits that its outputs do.
#pragma once

#include "passes/Model/levelled/Chain.h"

#include <functional>

namespace ringsmith {

/// Builds a chain, and leaves its estimates in the analysis.
using ChainTrial = std::function<std::optional<Chain>(const ChainPrecision &)>;

/// The precision of the shortest chain that it finds whose `errorRatio` is at most `mostRatio`. The
/// program has neither bootstraps nor look-ups.
std::optional<ChainPrecision> gradeChain(const NumberGraph &program, const NumberAnalysis &analysis,
                                         Real mostRatio, const ChainTrial &build);

} // namespace ringsmith
