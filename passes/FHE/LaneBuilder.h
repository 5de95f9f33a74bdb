#pragma once

#include "dialects/FHE/FHEOps.h"
#include "dialects/NumberAttr.h"
#include "passes/FHE/Layouts.h"

#include <cmath>
#include <map>

namespace ringsmith::fhe {

/// What both layouts share: the values made so far, which nodes are public, and the formula that
/// computes those.
class LaneBuilder {
public:
  using NodeId = Formula::NodeId;
  using Id = uint32_t; ///< The number of a value, in the order in which they were made.

  /// `constant` plus each node times its coefficient.
  struct Affine {
    std::map<NodeId, Number> terms;
    Number constant;
  };

  LaneBuilder(const circuit::LocatedFormula &source, std::span<const Port> inputs,
              uint32_t rowLanes, mlir::OpBuilder &builder);

  [[nodiscard]] bool isPublic(NodeId node) const { return inClear[node] != kSecret; }
  /// Moves the public terms of a sum into another, and leaves the constant.
  [[nodiscard]] Affine takePublicTerms(Affine &sum) const;
  /// The least representative if `node` is modular, so that its integers stay small.
  [[nodiscard]] Number reduce(const Number &coefficient, NodeId node) const;
  /// An upper bound on the node's size; infinite if it is modular, as it may not be reduced.
  [[nodiscard]] double boundOf(NodeId node) const;

  Id addInput(NodeId origin);
  Id addConstant(const std::vector<Number> &lanes, NodeId origin);
  Id addConstant(const WeightLanes &lanes, NodeId origin);
  Id addCombine(llvm::ArrayRef<std::pair<Id, Number>> terms, const Number &constant, NodeId origin);
  Id addProduct(Id lhs, Id rhs, NodeId origin);
  Id addRotation(Id value, uint32_t steps, NodeId origin);
  Id addRowSum(Id value, NodeId origin);
  Id addSlotSum(Id value, NodeId origin);
  /// Unless `period` is 0, the value's lanes repeat after so many.
  Id addRealPart(Id value, const Number &tolerance, NodeId origin, uint32_t period = 0);
  /// Tables of one value share its extraction.
  Id addLookup(Id phases, const std::vector<Number> &table, NodeId origin);
  /// Promises that no slot of a sum exceeds `bound` in size. Other values have no use for that.
  Id withBound(Id value, double bound);
  [[nodiscard]] bool isPlaintext(Id value) const { return values[value].getDefiningOp<ClearOp>(); }

  NodeId addToClear(Formula::Node node, NodeId origin);
  /// The node of the clear formula for a sum of public nodes, of the same kind as `origin`.
  NodeId addToClear(const Affine &sum, NodeId origin);
  /// That for 1, or 1 / n for a mean of n rows, where a slot carries a row, and for 0 elsewhere.
  NodeId addRowWeight(Formula::Kind kind, NodeId origin);
  /// A plaintext with these nodes of the clear formula as its lanes, which repeat until they fill a
  /// row. `total` is as in `fhe.clear`.
  Id addPlaintext(const std::vector<NodeId> &lanes, NodeId origin, double total = INFINITY);
  LaidOut finish(llvm::ArrayRef<Id> outputs);

  const Formula &formula;
  const uint32_t rowLanes;
  circuit::LocatedFormula clear;

private:
  static constexpr NodeId kSecret = UINT32_MAX;

  Id add(mlir::Value value);
  /// With an undecided form and limbs.
  CiphertextType typeOfDegree(int degree = CiphertextType::kUndecided);
  mlir::FloatAttr ifFinite(double bound);

  const std::vector<mlir::Location> &locations;
  mlir::OpBuilder &builder;
  std::vector<NodeId> inClear;
  std::vector<mlir::Value> values;
  std::map<Id, mlir::Value> extractions;
  uint32_t plaintexts = 0;
};

/// A double that is no less than the greatest size in the range.
double upperBound(const Interval &range);

} // namespace ringsmith::fhe
