#pragma once

#include "passes/FHE/Program.h"
#include "passes/Model/levelled/Selection.h"

namespace ringsmith::fhe {

/// Writes limbs and keys into the program. Where a use needs fewer limbs, they are dropped, or
/// under BFV switched away. A switch to a level of as many limbs is removed.
void applySelection(const Program &program, std::span<const uint32_t> levels,
                    const Selection &selection);

/// For an error, such as "7" or "7, with --spare-depth 2,".
std::string describeDepth(size_t depth, uint32_t spareDepth);
/// Reports that the program does not fit `reuse.given`: for `reason`, or else for lack of levels.
void explainMisfit(const Program &program, const Reuse &reuse, const std::string &reason);

} // namespace ringsmith::fhe
