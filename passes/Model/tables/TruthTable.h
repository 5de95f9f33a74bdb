#pragma once

#include <vector>

namespace ringsmith {

struct TruthTable {
  unsigned inputs = 0;
  /// For each output, its value at each of the 2^inputs points. Input 0 is a point's lowest bit.
  std::vector<std::vector<bool>> outputs;
};

} // namespace ringsmith
