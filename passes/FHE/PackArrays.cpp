// Nodes of one depth and one shape share a ciphertext, a lane each, unless they are sums. Their
// operands, and the outputs, are then affine maps of earlier ciphertexts.
//
// In a formula with stages, nodes repeat until they fill all lanes. An unused lane's value would
// have no range, and a long polynomial would make it overflow.
#include "passes/FHE/PackedValues.h"
#include "passes/FHE/TensorValues.h"
#include "runtime/common/netlist/RangeCheck.h"
#include "runtime/common/netlist/Tensors.h"

#include <algorithm>
#include <set>

namespace ringsmith::fhe {
namespace {

using FormulaKind = Formula::Kind;

bool isSettle(const Formula::Node &node) {
  return node.kind == FormulaKind::Function && node.function == Formula::Function::Settle;
}

class Packer : PackedValues {
public:
  Packer(const circuit::LocatedFormula &source, std::span<const Port> inputs, uint32_t rowLanes,
         const tensors::Layouts &layouts, mlir::OpBuilder &builder)
      : PackedValues(source, inputs, layouts.numberLanes, rowLanes, builder),
        tensors(*this, layouts), isStaged(hasStages(formula)), servesResults(formula.nodes.size()) {
  }

  LaidOut run(std::span<const Port> outputs) && {
    for (const NodeId output :
         std::span(formula.outputs).first(countPortWires(withoutCheck(outputs))))
      servesResults[output] = true;
    for (NodeId node = formula.nodes.size(); node-- > 0;)
      for (const NodeId operand : formula.nodes[node].operands)
        servesResults[operand] = servesResults[operand] || servesResults[node];

    const std::vector<uint32_t> depths = productDepths(formula, isStaged);
    // The tensors of a depth come last, as `Linear` does among the kinds.
    std::map<std::pair<uint32_t, FormulaKind>, std::vector<NodeId>> layers;
    for (NodeId node = formula.inputs; node < formula.nodes.size(); ++node)
      if (tensors.isTensor(node) || tensors.leavesTensors(node))
        layers[{depths[node], FormulaKind::Linear}].push_back(node);
      else if (formula.nodes[node].kind != FormulaKind::Sum && !isPublic(node))
        layers[{depths[node], formula.nodes[node].kind}].push_back(node);
    for (const auto &[key, nodes] : layers)
      if (key.second == FormulaKind::Linear)
        computeTensors(nodes);
      else
        for (const Lanes &group : arrange(nodes))
          notePositions(group, compute(group));

    std::vector<Id> results;
    auto wire = formula.outputs.begin();
    for (const Port &port : outputs)
      for (size_t first = 0; first < port.wires(); first += lanes) {
        Lanes wanted;
        while (wanted.size() < std::min<size_t>(lanes, port.wires() - first)) {
          const uint32_t lane = wanted.size();
          wanted[lane] = *wire++;
        }
        const bool hasPadding = tensors.leavesTensors(wanted.begin()->second);
        results.push_back(gatherEncrypted(isStaged && !hasPadding ? filled(wanted) : wanted));
      }
    return finish(results);
  }

private:
  /// What a node reads.
  struct Reading {
    std::array<std::set<Id>, 2> vectors;
    /// If all its terms lie in the same lanes, those.
    std::vector<uint32_t> ownLanes;
  };

  /// A public one last. Any node but a product has the same twice.
  [[nodiscard]] std::array<NodeId, 2> operandsOf(NodeId node) const {
    const std::vector<NodeId> &both = formula.nodes[node].operands;
    return isPublic(both.front()) ? std::array{both.back(), both.front()}
                                  : std::array{both.front(), both.back()};
  }

  [[nodiscard]] Reading read(NodeId node) const {
    Reading reading;
    bool isFirst = true;
    for (auto [operand, vectors] : llvm::zip(operandsOf(node), reading.vectors))
      for (const auto &[term, coefficient] : expand(operand).terms)
        if (const std::optional<Position> &position = positionOf(term)) {
          vectors.insert(position->vector);
          if (std::exchange(isFirst, false))
            reading.ownLanes = position->copies;
          std::erase_if(reading.ownLanes, [&](uint32_t lane) {
            return !std::ranges::binary_search(position->copies, lane);
          });
        }
    return reading;
  }

  /// Repeats the used lanes with the least period that holds them, and gives each gap the next
  /// node.
  [[nodiscard]] Lanes filled(const Lanes &used) const {
    const uint32_t period = std::bit_ceil(used.rbegin()->first + 1);
    Lanes all;
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      const auto next = used.lower_bound(lane % period);
      all[lane] = (next != used.end() ? next : used.begin())->second;
    }
    return all;
  }

  /// Groups nodes that read the same ciphertexts. One whose terms share lanes stays in them. The
  /// check of ranges is kept apart, since its values must not be bootstrapped.
  [[nodiscard]] std::vector<Lanes> arrange(const std::vector<NodeId> &nodes) const {
    std::map<std::tuple<std::array<std::set<Id>, 2>, bool, bool, NodeId>, std::vector<Lanes>>
        shapes;
    for (const NodeId node : nodes) {
      const auto [vectors, ownLanes] = read(node);
      const auto [lhs, rhs] = operandsOf(node);
      const bool isAlone = formula.nodes[node].kind == FormulaKind::BatchSum;
      std::vector<Lanes> &groups =
          shapes[{vectors, lhs == rhs, isStaged && servesResults[node], isAlone ? node : 0}];
      auto group = std::ranges::find_if(groups, [&](const Lanes &taken) {
        return taken.size() < lanes &&
               std::ranges::none_of(ownLanes, [&](uint32_t lane) { return taken.contains(lane); });
      });
      Lanes &chosen = group != groups.end() ? *group : groups.emplace_back();
      for (const uint32_t lane : ownLanes)
        chosen[lane] = node;
      uint32_t lane = 0;
      while (chosen.contains(lane))
        ++lane;
      if (ownLanes.empty())
        chosen[lane] = node;
    }
    std::vector<Lanes> all;
    const FormulaKind kind = formula.nodes[nodes.front()].kind;
    for (const auto &[shape, groups] : shapes) {
      // The gaps of an input stay in its products and totals, as filling them would take a level.
      const bool readsFull = std::ranges::all_of(std::get<0>(shape) | std::views::join,
                                                 [&](Id vector) { return isFull(vector); });
      for (const Lanes &group : groups) {
        const bool keepsGaps =
            kind == FormulaKind::Product ||
            (group.size() > 1 && (kind == FormulaKind::RowSum || kind == FormulaKind::RowMean));
        all.push_back(isStaged && (readsFull || !keepsGaps) ? filled(group) : group);
      }
    }
    return all;
  }

  void computeTensors(const std::vector<NodeId> &nodes) {
    std::map<Id, Lanes> elements;
    const auto adoptElements = [&] {
      for (const auto &[vector, held] : std::exchange(elements, {}))
        adopt(held, vector, boundOf(formula.nodes[held.begin()->second].operands[0]));
    };
    for (const NodeId node : nodes)
      if (tensors.isTensor(node)) {
        adoptElements();
        tensors.compute(node, [&](std::span<const NodeId> numbers) {
          Lanes wanted;
          for (const auto [lane, number] : llvm::enumerate(numbers))
            wanted[lane] = number;
          return gatherEncrypted(wanted);
        });
      } else if (formula.nodes[node].kind == FormulaKind::BatchSum) {
        adopt(filled({{0, node}}), tensors.addUp(node), boundOf(node));
      } else if (const auto [vector, lane] = tensors.locate(node);
                 !elements[vector].try_emplace(lane, node).second) {
        adoptElements();
        elements[vector][lane] = node;
      }
    adoptElements();
  }

  Id compute(const Lanes &group) {
    Lanes lhs;
    Lanes rhs;
    for (const auto &[lane, node] : group)
      std::tie(lhs[lane], rhs[lane]) = std::pair(operandsOf(node)[0], operandsOf(node)[1]);
    const NodeId origin = group.begin()->second;
    const FormulaKind kind = formula.nodes[origin].kind;
    if ((kind == FormulaKind::RowSum || kind == FormulaKind::RowMean) && group.size() == lanes &&
        std::ranges::count(std::views::values(group), origin) == lanes)
      if (const std::optional<Id> total = sumRowsThenLanes(origin, !servesResults[origin]))
        return *total;
    const Id first = gatherEncrypted(lhs); // Its secret terms may have cancelled.
    switch (kind) {
    case FormulaKind::Product:
      return product(first, gather(rhs), origin);
    case FormulaKind::Function:
      return realPart(first, group);
    case FormulaKind::BatchSum:
      return slotSum(first, origin);
    default:
      return rowSums(first, group);
    }
  }

  TensorValues tensors;
  bool isStaged;
  std::vector<bool> servesResults;
};

} // namespace

LaidOut packArrays(const circuit::LocatedFormula &source, std::span<const Port> inputs,
                   std::span<const Port> outputs, uint32_t lanes, mlir::OpBuilder &builder) {
  const Formula &formula = source.formula;
  const tensors::Layouts layouts(formula, inputs, lanes,
                                 hasTensors(formula) ? widestLayer(formula, {}, outputs) : lanes);
  return Packer(source, inputs, lanes, layouts, builder).run(outputs);
}

bool hasStages(const Formula &formula) { return std::ranges::any_of(formula.nodes, isSettle); }

const char *findUnpackable(const Formula &formula, uint64_t maxRows) {
  if (maxRows != 0 && !hasStages(formula))
    return "a sum over rows";
  for (const Formula::Node &node : formula.nodes)
    if (node.kind == FormulaKind::Function && node.function == Formula::Function::Lookup)
      return "a table";
    else if (node.kind == FormulaKind::RowShift || node.kind == FormulaKind::RowFirst)
      return "the greatest of the rows";
  return nullptr;
}

size_t widestLayer(const Formula &formula, std::span<const Port> inputs,
                   std::span<const Port> outputs) {
  const bool isStaged = hasStages(formula);
  const std::vector<uint32_t> depths = productDepths(formula, isStaged);
  std::map<uint32_t, size_t> counts;
  size_t widest = 1;
  for (Formula::NodeId node = 0; node < formula.nodes.size(); ++node)
    if (isStaged ? isSettle(formula.nodes[node]) : formula.nodes[node].kind == FormulaKind::Product)
      widest = std::max(widest, ++counts[depths[node]]);
  for (const std::span<const Port> ports : {inputs, outputs})
    for (const Port &port : ports)
      widest = std::max(widest, port.wires());
  return widest;
}

} // namespace ringsmith::fhe
