// Checks under encryption the ranges that are not proved. Beyond each end of such a range lies a
// *guard band*, in which all that follows stays right. A computed value in its first quarter is
// accepted, and one in its last quarter or beyond is refused.
#pragma once

#include "passes/Model/numbers/Squarings.h"

namespace ringsmith::numbers {

/// Where no band fits the domain of a later function, its width is 0. Then a value that is slightly
/// out of range counts as one with an error, and the band is as wide as that error may be.
struct Guard {
  Bounds range;
  double below = 0;
  double above = 0;

  /// Of a `Check` that `addGuards` has widened.
  static Guard of(const Node &check);

  [[nodiscard]] double narrower() const { return std::min(below, above); }
  /// The range with this share of each band.
  [[nodiscard]] Bounds reach(double share) const {
    return {range.low - share * below, range.high + share * above};
  }
};

/// Widens each `Check` of a secret by its bands, whose widths become its last two parameters. Takes
/// and gives proven ranges.
TracedFormula addGuards(const TracedFormula &formula, const std::vector<bool> &secretInputs,
                        Jumps jumps);

/// Builds the value of the check port.
class BreachCounter {
public:
  /// Watches the node `settled`. A breach in a row that `spreads` through a total spoils every
  /// batch.
  void watch(NodeId settled, Guard guard, Origin origin, bool spreads) {
    watched.push_back({settled, guard, origin, spreads});
  }
  [[nodiscard]] bool isEmpty() const { return watched.empty(); }
  NodeId add(TracedFormula &formula) const;

private:
  struct Watched {
    NodeId node;
    Guard guard;
    Origin origin;
    bool spreads;
  };

  std::vector<Watched> watched;
};

} // namespace ringsmith::numbers
