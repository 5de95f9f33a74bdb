#include "runtime/schemes/tfhe/Roots.h"

#include <cmath>
#include <numbers>

namespace ringsmith::tfhe {

std::vector<Point> makeRoots(uint32_t degree) {
  std::vector<Point> roots(degree / 2);
  std::vector<long double> turns(roots.size()); // Exact: they are short binary fractions.
  for (size_t node = 1; node < roots.size(); ++node) {
    turns[node] = node == 1 ? 0.125L : turns[node / 2] / 2 + (node % 2 == 1 ? 0.25L : 0);
    const long double angle = 2 * std::numbers::pi_v<long double> * turns[node];
    roots[node] = {static_cast<double>(std::cos(angle)), static_cast<double>(std::sin(angle))};
  }
  return roots;
}

} // namespace ringsmith::tfhe
