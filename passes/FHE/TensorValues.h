#pragma once

#include "passes/FHE/LaneBuilder.h"
#include "passes/Model/tensors/Diagonals.h"
#include "passes/Model/tensors/Layouts.h"

namespace ringsmith::fhe {

/// The ciphertexts of a formula's tensors, on any number of lanes.
class TensorValues {
public:
  using Id = LaneBuilder::Id;
  using NodeId = Formula::NodeId;
  /// Makes a ciphertext whose first lanes hold these single numbers.
  using Gather = llvm::function_ref<Id(std::span<const NodeId>)>;

  /// The first values of `builder` must be the inputs.
  TensorValues(LaneBuilder &builder, const tensors::Layouts &layouts)
      : builder(builder), formula(builder.formula), layouts(layouts) {}

  [[nodiscard]] bool isTensor(NodeId node) const { return layouts.widths[node] != 0; }
  /// Whether it is an element or a total of tensors.
  [[nodiscard]] bool leavesTensors(NodeId node) const;

  /// Throws Error if a layer is too large for the lanes.
  void compute(NodeId tensor, Gather gather);
  /// The ciphertext that holds an `Extract`, and its lane there.
  [[nodiscard]] std::pair<Id, uint32_t> locate(NodeId element) const;
  Id addUp(NodeId total);

private:
  using Vectors = std::map<uint32_t, Id>; ///< By their numbers in the layout.
  using Terms = std::vector<std::pair<Id, Number>>;
  class Layer;

  Vectors readOperands(NodeId linear, const tensors::Layout &from, Gather gather);
  Id applyElementwise(NodeId tensor, uint32_t vector);

  LaneBuilder &builder;
  const Formula &formula;
  const tensors::Layouts &layouts;
  std::map<NodeId, Vectors> values;
  std::map<std::pair<Id, uint32_t>, Id> babySteps; ///< Layers with one input share them.
};

} // namespace ringsmith::fhe
