#pragma once

#include "passes/Model/tensors/Layout.h"
#include "runtime/common/netlist/Formula.h"
#include "runtime/common/netlist/Netlist.h"

#include <map>

namespace ringsmith::tensors {

/// The layout of every tensor of a formula. Tensors that meet element by element share one, which
/// the first layer among them chooses.
class Layouts {
public:
  using NodeId = Formula::NodeId;

  struct Size {
    size_t ciphertexts = 0;
    size_t diagonals = 0; ///< An estimate.
  };

  /// A row takes `lanes` lanes. No layer of single numbers is wider than `widestNumbers`.
  Layouts(const Formula &formula, std::span<const Port> inputs, uint32_t lanes,
          size_t widestNumbers, Gaps gaps = Gaps::EmptyIfSpare);

  [[nodiscard]] const Layout &of(NodeId tensor) const { return layouts.at(leaders[tensor]); }
  /// Of what a `Linear` node reads. Single numbers lie in order, unless they all are inputs.
  [[nodiscard]] Layout ofOperands(NodeId linear) const;
  /// Whether it reads the ciphertexts of the secret ports as they come.
  [[nodiscard]] bool readsInputs(NodeId linear) const;

  const std::vector<uint32_t> widths;
  /// The period of ciphertexts that hold single numbers. A tensor that is taken apart has it too,
  /// and lies in order.
  uint32_t numberLanes = 1;
  Size size; ///< Of all the layers.

private:
  static constexpr uint32_t kPublic = UINT32_MAX;

  void joinElementwise();
  /// Of the layers whose layouts are not fixed yet.
  Size layOut(Gaps gaps);
  [[nodiscard]] bool takesInputsApart() const;

  const Formula &formula;
  uint32_t lanes;
  std::vector<uint32_t> inputPlaces;
  std::vector<NodeId> leaders; ///< The first of the tensors that share each one's layout.
  std::map<NodeId, Layout> layouts;
};

} // namespace ringsmith::tensors
