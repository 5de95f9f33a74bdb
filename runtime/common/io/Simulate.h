// Evaluates a file of rows in the clear, into another. Failures throw Error.
#pragma once

#include "runtime/common/io/InputFile.h"
#include "runtime/common/io/RowOptions.h"
#include "runtime/common/manifest/Manifest.h"

namespace ringsmith {

struct Simulation {
  std::string inputPath; ///< `-` is standard input or output.
  std::string outputPath;
  RowOptions options;
};

/// Of `circuit`, only the ports and the reference count. Returns a warning that names the rows
/// which fall into the gap of a comparison, if there are any.
[[nodiscard]] std::string simulate(const Simulation &simulation, const Manifest &circuit);

struct Simulated {
  std::string rows;
  std::string warnings;
};

/// The same, with the results in memory, in the given format.
Simulated simulate(InputFile &file, RowOptions options, RowFormat format, const Manifest &circuit);

} // namespace ringsmith
