#pragma once

#include <string>
#include <vector>

namespace ringsmith {

/// A rule for make, by which `target` depends on those of `sources` that are plain files. Throws
/// Error for a name that make has no way to spell.
std::string makeRule(const std::string &target, const std::vector<std::string> &sources);

} // namespace ringsmith
