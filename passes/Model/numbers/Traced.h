// Formulas whose nodes remember where they came from. Nothing in this folder needs MLIR.
#pragma once

#include "runtime/common/netlist/Formula.h"

#include <functional>
#include <string>
#include <tuple>

namespace ringsmith::numbers {

using NodeId = Formula::NodeId;
using Node = Formula::Node;
using Kind = Formula::Kind;
/// The number of a place in the source.
using Origin = uint32_t;

/// A mistake in the circuit.
struct FormulaError {
  Origin origin = 0;
  std::string message;
  bool isImprecision = false; ///< Whether asking for less precision might mend it.
};

struct TracedFormula : Formula {
  std::vector<Origin> origins; ///< One for each node.
  uint64_t maxRows = 0;        ///< 0 unless the circuit sums over rows.

  NodeId add(Node node, Origin origin);
  /// The inputs alone, from which to build a new version.
  [[nodiscard]] TracedFormula inputsOnly() const;
  /// For each node, how many outputs and operands of live nodes it is.
  [[nodiscard]] std::vector<uint32_t> countUses() const;
  /// For each node, whether it depends on one of the given inputs.
  [[nodiscard]] std::vector<bool> spreadFrom(std::vector<bool> markedInputs) const;
  /// Adds to `built` what stands for the node `id`, given a copy whose operands are in `built`.
  using Rebuilder = std::function<NodeId(TracedFormula &built, NodeId id, Node copy)>;
  /// A new version, in which `addNode` has dealt with each live node after the inputs.
  [[nodiscard]] TracedFormula rebuild(const Rebuilder &addNode) const;
  [[nodiscard]] TracedFormula withoutDeadNodes() const;

  [[noreturn]] void fail(NodeId at, std::string message) const;
};

/// Orders nodes by what they compute.
struct ByContent {
  const Formula *formula;

  bool operator()(NodeId lhs, NodeId rhs) const {
    const auto key = [](const Node &node) {
      return std::tie(node.kind, node.function, node.type.kind, node.operands, node.coefficients,
                      node.constant, node.type.range.high, node.map);
    };
    return key(formula->nodes[lhs]) < key(formula->nodes[rhs]);
  }
};

Node makeNode(Kind kind, const NumberType &type, std::vector<NodeId> operands = {});
Node makeFunction(Formula::Function function, NodeId operand, std::vector<Number> parameters = {});
Node makeSum(const NumberType &type, std::vector<NodeId> operands, std::vector<Number> coefficients,
             const Number &constant);

inline NumberType realType() { return {NumberType::Kind::Real, {}, 0}; }
inline bool isReal(const NumberType &type) { return type.kind == NumberType::Kind::Real; }
inline bool isConstant(const Node &node) { return node.kind == Kind::Sum && node.operands.empty(); }
inline bool isModular(const NumberType &type) { return type.kind == NumberType::Kind::Modular; }
/// Whether both are integers, or reals, or residues of one modulus.
inline bool isSameKind(const NumberType &lhs, const NumberType &rhs) {
  return lhs.kind == rhs.kind && (!isModular(lhs) || lhs.range.high == rhs.range.high);
}

/// The size of the larger of numerator and denominator.
size_t countBits(const Number &value);
/// Fails at `at` if `value` is past what the compiler handles for that node's kind of number.
void checkSize(const TracedFormula &formula, NodeId at, const Number &value);

} // namespace ringsmith::numbers
