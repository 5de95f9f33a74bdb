// Evaluates a file of rows in the clear, into another. Failures throw Error.
#pragma once

#include "runtime/common/io/RowOptions.h"
#include "runtime/common/netlist/Formula.h"

namespace ringsmith {

struct Simulation {
  std::span<const Port> inputPorts;
  std::span<const Port> outputPorts;
  std::string inputPath; ///< `-` is standard input or output.
  std::string outputPath;
  RowOptions options;
};

void simulate(const Simulation &simulation, const Netlist &netlist);
/// Returns a warning that names the rows which fall into the gap of a comparison, if there are any.
[[nodiscard]] std::string simulate(const Simulation &simulation, const Formula &formula,
                                   uint64_t maxRows);

} // namespace ringsmith
