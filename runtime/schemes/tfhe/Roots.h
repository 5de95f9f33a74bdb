// The transform of a real polynomial modulo X^N + 1, as a tree of factors.
//
// With M = N / 2, the points a[j] + i a[j + M] are the polynomial modulo X^M - i, which is node 1.
// Node v, X^m - w^2, has the children 2v, X^(m/2) - w, and 2v + 1, X^(m/2) + w. The spectrum is the
// remainders at the leaves M to 2M - 1, in that order.
#pragma once

#include <cstdint>
#include <vector>

namespace ringsmith::tfhe {

template <typename Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real re;
  Real im;
};

using Point = Complex<double>;

/// The w of each node below M. Entry 0 is unused.
std::vector<Point> makeRoots(uint32_t degree);

/// The w of an odd node is i times its sibling's, so a subtree of L layers keeps only 2^(L - 1)
/// roots: its own, then those of its even nodes. This is the node in each such slot.
constexpr uint32_t nodeInSlot(uint32_t top, uint32_t slot) {
  if (slot == 0)
    return top;
  uint32_t first = 1;
  while (2 * first <= slot)
    first *= 2;
  return 2 * (top * first + slot - first);
}

} // namespace ringsmith::tfhe
