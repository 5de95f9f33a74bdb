// A circuit over its rows, as the three runs of a `RowFold`.
#pragma once

#include "passes/Model/gates/Schedule.h"

#include <array>
#include <functional>
#include <optional>

namespace ringsmith::gates {

/// The sources from `first` on are the states `earlier`, `later` and `total`, and the last outputs
/// the states `made` and `merged`.
struct State {
  uint32_t bits = 0; ///< 0 for a circuit that gives a result for each row.
  Wire first = kNoWire;

  /// They are the last of the secret inputs.
  static State of(uint32_t bits, uint32_t secretInputs) {
    return bits == 0 ? State() : State{bits, secretInputs - 3 * bits};
  }
  /// The first source that may share its noise with the later ones, as results do.
  /// Packed ones do not, as each comes back through a bootstrap of its own.
  [[nodiscard]] Wire firstRelated(const GateParameters &parameters, bool handsOver) const {
    return handsOver && parameters.resultLayout() != WireLayout::Packed ? 0 : first;
  }
  auto operator<=>(const State &) const = default;
};

enum class Run : uint8_t { Making, Merging, Final };

/// A wire that needs the sources of two runs, or is the output of another than its own. A wire
/// that `isConstant` may be the output of any.
std::optional<Wire> findStrayWire(const GateProgram &program, State state,
                                  const std::function<bool(Wire)> &isConstant);

/// The launches of each run, for batches of so many rows. No wire may be stray.
std::array<std::vector<Launch>, 3> scheduleRuns(const GateProgram &program, State state,
                                                const GateModel &model, uint32_t rows);

/// The time for all rows, given that of one run on so many.
double predictFold(uint64_t allRows, uint32_t batchRows,
                   const std::function<double(Run, uint32_t rows)> &timeOf);

} // namespace ringsmith::gates
