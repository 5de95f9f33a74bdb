#pragma once

#include "frontend/netlist/Lines.h"

#include <vector>

namespace ringsmith {

/// The inputs are the first wires and the outputs the last.
struct BristolHeader {
  uint64_t gates = 0;
  uint64_t wires = 0;
  std::vector<uint64_t> inputWidths; ///< Any of these may be 0.
  std::vector<uint64_t> outputWidths;
  uint64_t inputWires = 0;
  uint64_t outputWires = 0;
};

/// Reads the header of either format, and leaves `lines` on its last line.
BristolHeader readBristolHeader(Lines &lines);

} // namespace ringsmith
