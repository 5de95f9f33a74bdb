#pragma once

#include "passes/Model/levelled/NumberAnalysis.h"

#include <map>
#include <set>

namespace ringsmith {

/// Automorphisms whose keys have one shape.
struct RotationGroup {
  std::set<uint32_t> elements;
  std::map<uint32_t, uint64_t> uses; ///< The key switches at each number of limbs.
};

/// A program without bootstraps has one group at most. One with them takes real parts at every
/// level, and has most of its layers at one low level, so each of those gets keys of its own.
std::vector<RotationGroup> groupRotations(const NumberGraph &program, const Parameters &parameters,
                                          std::span<const uint32_t> levels,
                                          std::span<const uint32_t> limbsAtLevel);

} // namespace ringsmith
