#pragma once

#include "runtime/common/netlist/Number.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ringsmith {

/// What a circuit declares and an ONNX model does not.
struct ModelOptions {
  std::optional<Number> within;           ///< The precision of the outputs that are not exact.
  std::map<std::string, Interval> ranges; ///< Those of inputs, by name.
  std::vector<std::string> outputs;       ///< The ones to keep; empty for all.

  [[nodiscard]] bool isEmpty() const { return !within && ranges.empty() && outputs.empty(); }
};

} // namespace ringsmith
