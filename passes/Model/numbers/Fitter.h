#pragma once

#include "passes/Model/numbers/Minimax.h"
#include "runtime/common/netlist/Formula.h"

#include <map>

namespace ringsmith::numbers {

inline constexpr size_t kMaxDegree = 1024;

/// A function on a range. A jump stands for (1 + erf(`sharpness` x)) / 2, or for
/// `latticeStep` if that is 0.
struct FitTarget {
  Formula::Function function;
  double low;
  double high;
  double sharpness = 0;

  auto operator<=>(const FitTarget &) const = default;
};

/// Remembers its fits, as many functions of a circuit are often alike.
class Fitter {
public:
  /// Within `error` and of least degree, or else the best of all. `mostDegree` is a power of two.
  const Fit &find(const FitTarget &target, double error, size_t mostDegree = kMaxDegree);

private:
  const Fit &fit(const FitTarget &target, size_t degree);

  std::map<std::pair<FitTarget, size_t>, Fit> fits;
};

} // namespace ringsmith::numbers
