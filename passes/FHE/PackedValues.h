// Ciphertexts whose lanes hold nodes of a formula, and the affine maps between them. Each map is a
// sum over its diagonals (Halevi and Shoup, 2014), with rotations split into baby steps, which are
// hoisted, and giant steps (BSGS).
#pragma once

#include "passes/FHE/LaneBuilder.h"

#include <optional>

namespace ringsmith::fhe {

class PackedValues : public LaneBuilder {
public:
  using Lanes = std::map<uint32_t, NodeId>; ///< The lanes that are used.

  struct Position {
    Id vector;
    std::vector<uint32_t> copies; ///< The lanes that hold the node, rising.
  };

  /// Its values repeat their `lanes` until they fill a row. Unless one run does, it may not read
  /// the inputs.
  PackedValues(const circuit::LocatedFormula &source, std::span<const Port> inputs, uint32_t lanes,
               uint32_t rowLanes, mlir::OpBuilder &builder);

  /// A value with those nodes, of which all that are not sums must have positions or be public.
  Id gather(const Lanes &wanted);
  /// The same, but never a plaintext.
  Id gatherEncrypted(const Lanes &wanted);
  Id product(Id lhs, Id rhs, NodeId origin);
  Id realPart(Id value, const Lanes &settled);
  Id slotSum(Id value, NodeId total);
  /// `totals` are sums or means over the rows, all of one kind, and `value` has their operands.
  Id rowSums(Id value, const Lanes &totals);
  /// One such total in all lanes, if its operand adds up the lanes of ciphertexts. The lanes are
  /// then folded once, after the batches.
  std::optional<Id> sumRowsThenLanes(NodeId total, bool isCheck);
  void notePositions(const Lanes &nodes, Id vector);
  /// The same for a value that was made elsewhere, and has no lane greater than `bound`.
  void adopt(const Lanes &nodes, Id vector, double bound);

  /// A node in terms of public nodes and of those that have a position.
  [[nodiscard]] Affine expand(NodeId node) const;
  [[nodiscard]] const std::optional<Position> &positionOf(NodeId node) const {
    return positions[node];
  }
  /// Whether each of its lanes holds a node.
  [[nodiscard]] bool isFull(Id vector) const { return periods.contains(vector); }

  const uint32_t lanes;

private:
  /// Bounds on each lane. Unused ones hold what falls into them, and must not overflow either.
  using Sizes = std::vector<double>;
  using Weighted = std::vector<std::pair<Id, Number>>;
  using Diagonal = std::map<uint32_t, Number>;                ///< By the lane of the result.
  using Matrix = std::map<std::pair<Id, uint32_t>, Diagonal>; ///< By source and rotation.

  Id track(Id value, Sizes bounds);
  Id promiseSizes(Id value);
  Id combine(const Weighted &terms, const Number &constant, NodeId origin);
  Id sum(const Weighted &terms, const Number &constant, NodeId origin);
  Id rotate(Id vector, uint32_t steps, NodeId origin);
  Id constant(const Diagonal &diagonal, uint32_t steps, NodeId origin);
  Id plaintext(const std::map<uint32_t, Affine> &sums, const Lanes &wanted);
  Id rowWeights(Formula::Kind kind, const std::vector<uint32_t> &used, NodeId origin,
                bool isCheck = false);
  [[nodiscard]] Sizes boundsOf(const Lanes &nodes) const;
  [[nodiscard]] uint32_t periodOf(const Lanes &full) const;
  [[nodiscard]] uint32_t babySteps(const Matrix &matrix) const;
  Weighted apply(const Matrix &matrix, const Lanes &wanted);
  Weighted fold(const Matrix &narrow, const Lanes &wanted, uint32_t period, uint32_t widest);
  Weighted applyEither(const std::map<uint32_t, Affine> &sums, const Lanes &wanted);

  bool repeats; ///< Whether a node may fill several lanes.
  std::vector<std::optional<Position>> positions;
  std::vector<Sizes> sizes;       ///< For each node of the program.
  std::map<Id, uint32_t> periods; ///< The least with which the nodes of each full vector repeat.
  std::map<std::pair<Id, uint32_t>, Id> rotations;
  std::map<std::tuple<Formula::Kind, std::vector<uint32_t>, bool>, Id> weights;
  std::map<std::tuple<Matrix, uint32_t, uint32_t>, Weighted> folds;
  std::map<Lanes, Id> gathered;
};

} // namespace ringsmith::fhe
