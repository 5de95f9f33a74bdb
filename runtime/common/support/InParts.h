#pragma once

#include <algorithm>
#include <span>

namespace ringsmith {

/// Calls `body` on consecutive parts of `all`, each of at most `most` elements.
template <typename T, typename Body>
void inParts(std::span<const T> all, size_t most, Body body) {
  for (size_t first = 0; first < all.size(); first += most)
    body(all.subspan(first, std::min(most, all.size() - first)));
}

} // namespace ringsmith
