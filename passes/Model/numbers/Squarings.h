// A jump as a run of squarings: the "scale and fold" of Rubensson (2011), for density matrices.
// The values on the two sides of the gap are two intervals. Squaring about the middle of the wider
// one folds it onto itself. That takes more levels than composed signs, but one product for each,
// and no weights, so that most levels fit one prime.
#pragma once

#include "passes/Model/numbers/RealBuilder.h"

#include <optional>

namespace ringsmith::numbers {

/// How comparisons are followed. A jump that would take too many squarings is composed in any case.
enum class Jumps : uint8_t { Composed, Squared };

struct Squarings {
  /// An affine map of the argument, or of the square of the map before.
  struct Map {
    double slope = 1;
    double offset = 0;
    Bounds range = {};
    double tolerance = 0; ///< The noise with which it is settled, or 0 if it is not.
  };

  /// For arguments in `domain` that are at least `gap` from 0. Nothing if that takes too many.
  static std::optional<Squarings> forStep(Bounds domain, double gap, double error);

  /// The result is from 0 to 1 within the gap too, but for `error`.
  NodeId add(RealBuilder &builder, NodeId argument) const;

  std::vector<Map> maps;
  double error = 0;
};

} // namespace ringsmith::numbers
