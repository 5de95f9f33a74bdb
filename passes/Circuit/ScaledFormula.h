#pragma once

#include "passes/Model/numbers/Traced.h"

#include "llvm/ADT/DenseMap.h"

namespace ringsmith {

/// Builds a formula in which a decimal is an integer, which counts units of its last place. So 1.25
/// is 125 with two places, and adding 0.5 to it adds 50.
class ScaledFormula {
public:
  /// Its coefficients are as they were written. The operands are scaled so that their places agree.
  numbers::NodeId add(numbers::Node node);
  numbers::NodeId addInput(const NumberType &type, uint32_t ownPlaces);
  /// The entry of a table of decimals or integers, with at least so many places.
  numbers::NodeId addEntry(numbers::NodeId index, std::vector<Number> table, uint32_t leastPlaces);
  /// The same value with so many places, or with its own if it has more.
  numbers::NodeId withPlaces(numbers::NodeId id, uint32_t wanted);

  [[nodiscard]] uint32_t placesOf(numbers::NodeId id) const { return places.lookup(id); }
  const numbers::Node &operator[](numbers::NodeId id) const { return formula.nodes[id]; }

  numbers::TracedFormula formula;
  numbers::Origin origin = 0; ///< Of what is added next.

private:
  numbers::NodeId addScaled(numbers::Node node, uint32_t ownPlaces);
  numbers::NodeId addSum(numbers::Node sum);

  llvm::DenseMap<numbers::NodeId, uint32_t> places; ///< Unless they are 0.
};

} // namespace ringsmith
