// Approximates a formula of any depth in *stages*. The argument of each function is settled: its
// noise is bounded there, and from then on counts as an error of the argument. So an error passes
// through a function by the function's own slope, and not by the sizes of a polynomial's terms.
#pragma once

#include "passes/Model/numbers/Fitter.h"
#include "passes/Model/numbers/Guards.h"
#include "passes/Model/numbers/Prepare.h"
#include "passes/Model/numbers/Sign.h"

namespace ringsmith::numbers {

/// A function that cannot be followed as closely as it must.
struct TooSharp {
  NodeId node;
};

struct StagedFormula {
  TracedFormula formula;       ///< Not folded, and without the check of ranges.
  std::vector<NodeId> renamed; ///< What stands for each node of the source.
  std::vector<double> errors;  ///< For each of those, unless they are left to be measured.
  BreachCounter breaches;
  bool hasSquarings = false;
};

class Stager {
public:
  /// Takes proven ranges.
  Stager(const TracedFormula &written, const std::vector<bool> &secretInputs,
         const TfheParameters &set, Jumps jumps);

  /// Keeps each approximated node within `allowed`, or throws TooSharp. That covers what it
  /// inherits, unless errors are left to be measured.
  StagedFormula build(std::span<const double> allowed, bool isMeasured);

  /// What a node's errors are relative to.
  [[nodiscard]] double sizeOf(NodeId id) const;

  TracedFormula source; ///< With guard bands.
  std::vector<bool> isSecret;
  std::vector<bool> isApproximated;
  std::vector<bool> feedsTotal;
  std::vector<uint32_t> depths; ///< The most functions before each node, which make its *layer*.

private:
  class Builder;

  std::vector<Samples> tables;
  const TfheParameters &set;
  Jumps jumps;
  Fitter fitter;
  SignComposer signs;
};

} // namespace ringsmith::numbers
