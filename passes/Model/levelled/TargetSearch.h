// The search for parameters among the schemes and rings that a target allows.
#pragma once

#include "passes/Model/Target.h"
#include "passes/Model/levelled/NumberSelection.h"

namespace ringsmith {

struct SearchOptions : Target {
  bool tuneKeys = true;
  bool flood = true;
};

/// For a program on bits. Nothing if none fits, or if the target's scheme or ring is not for bits.
std::optional<Selection> searchParameters(const Dataflow &graph, const Reuse &reuse,
                                          const SearchOptions &options);
/// For a program on numbers. See `NumberRequest::easedBits`.
std::optional<NumberSelection>
searchParameters(const NumberGraph &numbers, const SearchOptions &options, unsigned easedBits = 0);

} // namespace ringsmith
