// Makes the errors of a run on sample rows as great as other rows would. No sample need have its
// factors at their greatest together, and a function of totals is seen at one point only.
#pragma once

#include "passes/Model/numbers/Staged.h"

#include <map>
#include <span>

namespace ringsmith::numbers {

class Magnifier {
public:
  explicit Magnifier(const Stager &stager);

  /// Takes the exact values of a node of the source, a run of rows at a time.
  void expect(NodeId id, std::span<const double> values);

  /// Follows the rows once through a formula in which `renamed` stands for the source's nodes, and
  /// whose functions add at most the errors `own`.
  class Run {
  public:
    Run(const Magnifier &magnifier, std::span<const NodeId> renamed, std::span<const double> own);

    void visit(NodeId id, std::span<double> values);

  private:
    struct Seen {
      size_t count = 0;
      std::vector<double> errors; ///< In the latest run of rows.
    };

    void magnifyProduct(NodeId id, std::span<double> values);
    void magnifyFunction(NodeId id, std::span<double> values);

    const Magnifier &magnifier;
    std::span<const double> own;
    std::multimap<NodeId, NodeId> sources;
    std::map<NodeId, Seen> seen;
  };

private:
  const TracedFormula &source;
  std::vector<bool> isInexact;
  std::vector<bool> isMagnified;
  /// A product before a function that is part of a step: one with totals, as in training, or one of
  /// two functions' results, as in a gate. Such steps damp errors for the rows as they are spread,
  /// but not if every factor were at its greatest.
  std::vector<bool> isInStep;
  std::vector<double> greatestSeen;
  std::map<NodeId, std::vector<double>> expected; ///< Of magnified nodes and their operands.
};

} // namespace ringsmith::numbers
