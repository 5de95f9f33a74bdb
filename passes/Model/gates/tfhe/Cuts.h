// The ways to compute each gate of a netlist by one bootstrap.
#pragma once

#include "passes/Model/gates/tfhe/BootstrapNoise.h"
#include "passes/Model/gates/tfhe/Phase.h"

#include <unordered_map>

namespace ringsmith::gates {

using Node = uint32_t;

/// Nodes in rising order.
struct Leaves {
  std::array<Node, kMaxLeaves> nodes{};
  uint32_t count = 0;

  [[nodiscard]] std::span<const Node> all() const { return {nodes.data(), count}; }
  [[nodiscard]] bool includes(const Leaves &other) const {
    return std::ranges::includes(all(), other.all());
  }
  bool operator==(const Leaves &) const = default;
};

/// Nothing if there would be more than `most`.
std::optional<Leaves> unite(const Leaves &lhs, const Leaves &rhs, unsigned most);

/// `function` as a function of leaves that include its own.
TruthTable widen(TruthTable function, const Leaves &from, const Leaves &to);

struct Cut {
  TruthTable function = 0;
  Leaves leaves;
  uint32_t arrival = 0; ///< In bootstraps.
  float flow = 0;       ///< Its own bootstrap, and its share of those of its leaves.
};

/// Finds the phases that fail rarely enough, if no term has more than `termVariance`.
class PhaseFinder {
public:
  PhaseFinder(const TorusModel &model, double termVariance, double deviations)
      : model(model), termVariance(termVariance), deviations(deviations) {}

  /// The safest of them.
  [[nodiscard]] std::optional<Phase> find(std::span<const TruthTable> functions,
                                          unsigned variables) const;
  /// Remembers its answers.
  bool isPossible(TruthTable function, unsigned variables);

private:
  struct Hash {
    size_t operator()(TruthTable table) const;
  };

  TorusModel model;
  double termVariance;
  double deviations;
  std::unordered_map<TruthTable, bool, Hash> known;
};

/// Cuts that their gates must have, and that no other cut may reach through.
using FixedCuts = std::unordered_map<Node, Cut>;

struct CutOptions {
  unsigned leaves;  ///< 2 gives each gate its own operands, and nothing else.
  bool favourDepth; ///< Otherwise the number of bootstraps.
  const FixedCuts *fixed = nullptr;
  const std::vector<bool> *isUniform = nullptr; ///< For each node, if given.

  /// Whether one is evaluated once and the other for each row, so that no rotation may do both.
  [[nodiscard]] bool areApart(Node one, Node other) const {
    return isUniform != nullptr && (*isUniform)[one] != (*isUniform)[other];
  }
};

/// For each node, a few cuts that `phases` can compute, best first (Mishchenko et al.,
/// "Combinational and sequential mapping with priority cuts", 2007). An input has none.
struct Cuts {
  std::vector<std::vector<Cut>> ofNode;
  std::vector<uint32_t> arrivals;
  std::vector<float> shares; ///< The flow of the best cut, for each of the node's users.
};

/// Nothing if some gate has no cut.
std::optional<Cuts> findCuts(const Netlist &netlist, PhaseFinder &phases, CutOptions options);

} // namespace ringsmith::gates
