#include "passes/Model/numbers/JoinTensors.h"

#include "passes/Model/numbers/Functions.h"
#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/netlist/LinearMap.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>
#include <map>

namespace ringsmith::numbers {
namespace {

using FamilyId = size_t;

/// A number that is `scale` times a member of a family, plus `shift`.
struct ScaledMember {
  FamilyId family;
  size_t position;
  double scale = 1;
  double shift = 0;
};

/// The elements of a layer, or nodes that do one thing to those of other families.
struct Family {
  NodeId model;                                    ///< The layer, or any member.
  std::vector<std::vector<ScaledMember>> operands; ///< [operand][position], less the constants.
  size_t width;
  size_t members;
  std::optional<NodeId> tensor = std::nullopt; ///< Once it has been built.
};

/// The lanes between a tensor's elements go through its functions too, and hold 0.
bool isElementwise(const Node &node) {
  return isReal(node.type) && (node.kind == Kind::Sum || node.kind == Kind::Product ||
                               (needsPolynomial(node) && !hasDomain(node) &&
                                !isFunction(node, Softmax) && !isFunction(node, Step)));
}

class Joiner {
public:
  explicit Joiner(const TracedFormula &formula)
      : formula(formula), elements(formula.nodes.size()), isMember(formula.nodes.size()) {
    for (NodeId id = formula.inputs; id < formula.nodes.size(); ++id)
      classify(id);
    for (Family &family : families)
      if (!llvm::all_of(family.operands, [&](const auto &each) { return isWhole(each); }))
        family.members = 0;
  }

  TracedFormula run() {
    return formula.rebuild([&](TracedFormula &built, NodeId id, Node copy) {
      if (copy.kind == Kind::Linear)
        return addLayer(built, id, std::move(copy));
      if (!isMember[id] || !isComplete(elements[id].value().family))
        return built.add(std::move(copy), formula.origins[id]);
      const ScaledMember &member = elements[id].value();
      Family &family = families[member.family];
      if (!family.tensor)
        family.tensor = addElementwise(built, family, std::move(copy));
      return built.add(makeElement(*family.tensor, member.position), formula.origins[id]);
    });
  }

private:
  /// What a node does, the families that it reads, and the constants.
  using Likeness = std::tuple<Kind, Formula::Function, std::vector<FamilyId>, std::vector<NodeId>>;

  void classify(NodeId id) {
    const Node &node = formula.nodes[id];
    if (node.kind == Kind::Linear) {
      layers[id] = families.size();
      families.push_back({id, {}, node.map->outputs(), node.map->outputs()});
    } else if (node.kind == Kind::Extract) {
      elements[id] = {layers.at(node.operands[0]), node.constant.get_num().get_ui()};
    } else if (std::vector<ScaledMember> own = readOperands(node);
               own.size() == 1 && node.kind == Kind::Sum) {
      elements[id] = own[0];
    } else if (!own.empty()) {
      addMember(id, own);
    }
  }

  /// By family, with the coefficients and the constant of a sum. Empty unless all but the constants
  /// lie at one position of tensors of one width.
  [[nodiscard]] std::vector<ScaledMember> readOperands(const Node &node) const {
    std::vector<ScaledMember> own;
    for (size_t at = 0; isElementwise(node) && at < node.operands.size(); ++at) {
      const std::optional<ScaledMember> &element = elements[node.operands[at]];
      if (isConstant(formula.nodes[node.operands[at]]))
        continue;
      if (!element)
        return {};
      const double factor = node.kind == Kind::Sum ? toDouble(node.coefficients[at]) : 1;
      own.push_back(
          {element->family, element->position, element->scale * factor, element->shift * factor});
    }
    if (own.empty())
      return own;
    std::ranges::stable_sort(own, {}, &ScaledMember::family);
    // A layer takes a shift into its bias, where any other tensor would spend a level on it.
    auto shifted = llvm::find_if(
        own, [&](const ScaledMember &each) { return families[each.family].operands.empty(); });
    (shifted != own.end() ? *shifted : own[0]).shift += toDouble(node.constant);
    const auto fits = [&](const ScaledMember &each) {
      return each.position == own[0].position &&
             families[each.family].width == families[own[0].family].width &&
             std::isfinite(each.scale) && std::isfinite(each.shift);
    };
    return llvm::all_of(own, fits) ? own : std::vector<ScaledMember>();
  }

  /// It joins the first such family that still lacks its position.
  void addMember(NodeId id, std::span<const ScaledMember> operands) {
    const Node &node = formula.nodes[id];
    Likeness likeness{node.kind, node.function, {}, {}};
    for (const ScaledMember &operand : operands)
      std::get<2>(likeness).push_back(operand.family);
    llvm::copy_if(node.operands, std::back_inserter(std::get<3>(likeness)),
                  [&](NodeId operand) { return isConstant(formula.nodes[operand]); });
    Alike &found = alike[std::move(likeness)];
    const size_t position = operands[0].position;
    const size_t ordinal = found.counts[position]++;
    if (ordinal == found.families.size()) {
      found.families.push_back(families.size());
      families.push_back({id, std::vector<std::vector<ScaledMember>>(operands.size()),
                          families[operands[0].family].width, 0});
    }
    Family &family = families[found.families[ordinal]];
    for (auto [column, operand] : llvm::zip_equal(family.operands, operands))
      column.push_back(operand);
    if (++family.members == family.width)
      for (std::vector<ScaledMember> &column : family.operands)
        std::ranges::sort(column, {}, &ScaledMember::position);
    elements[id] = {found.families[ordinal], position};
    isMember[id] = true;
  }

  [[nodiscard]] bool isComplete(FamilyId family) const {
    return families[family].members == families[family].width;
  }

  /// Whether they are all the elements of one tensor, in order.
  [[nodiscard]] bool isWhole(std::span<const ScaledMember> list) const {
    for (const auto [position, element] : llvm::enumerate(list))
      if (element.family != list[0].family || element.position != position)
        return false;
    return isComplete(list[0].family) && list.size() == families[list[0].family].width;
  }

  NodeId addScaled(TracedFormula &built, std::span<const ScaledMember> list, Origin origin) {
    const NodeId tensor = families[list[0].family].tensor.value();
    std::vector<double> scales;
    std::vector<double> shifts;
    for (const ScaledMember &element : list) {
      scales.push_back(element.scale);
      shifts.push_back(element.shift);
    }
    if (llvm::all_equal(scales) && llvm::all_equal(shifts))
      return built.add(makeSum(realType(), {tensor}, {scales[0]}, shifts[0]), origin);
    const auto [known, isNew] = scaled.try_emplace({tensor, scales, shifts});
    if (!isNew)
      return known->second;
    Node layer = built.nodes[tensor];
    std::optional<LinearMap> map = layer.map ? layer.map->scaled(scales, shifts) : std::nullopt;
    if (map && map->isValid()) {
      origin = built.origins[tensor];
    } else {
      layer = makeNode(Kind::Linear, realType(), {tensor});
      map = LinearMap::scaling(std::move(scales), std::move(shifts));
    }
    layer.map = std::make_shared<const LinearMap>(std::move(*map));
    return known->second = built.add(std::move(layer), origin);
  }

  NodeId addLayer(TracedFormula &built, NodeId id, Node copy) {
    std::vector<ScaledMember> inputs;
    for (const NodeId operand : formula.nodes[id].operands)
      if (const std::optional<ScaledMember> &element = elements[operand])
        inputs.push_back(*element);
    if (inputs.size() == copy.operands.size() && isWhole(inputs))
      copy.operands = {addScaled(built, inputs, formula.origins[id])};
    const NodeId tensor = built.add(std::move(copy), formula.origins[id]);
    families[layers.at(id)].tensor = tensor;
    return tensor;
  }

  /// All that take two operands are commutative.
  NodeId addElementwise(TracedFormula &built, const Family &family, Node member) {
    const Origin origin = formula.origins[family.model];
    std::erase_if(member.operands, [&](NodeId each) { return !isConstant(built.nodes[each]); });
    for (const std::vector<ScaledMember> &column : family.operands)
      member.operands.push_back(addScaled(built, column, origin));
    if (member.kind == Kind::Sum)
      member =
          makeSum(realType(), member.operands, std::vector<Number>(member.operands.size(), 1), 0);
    return built.add(std::move(member), origin);
  }

  struct Alike {
    std::vector<FamilyId> families;
    std::map<size_t, size_t> counts; ///< The members at each position.
  };

  const TracedFormula &formula;
  std::vector<std::optional<ScaledMember>> elements; ///< For each node.
  std::vector<bool> isMember;
  std::vector<Family> families; ///< Each after those that it reads.
  std::map<NodeId, FamilyId> layers;
  std::map<Likeness, Alike> alike;
  std::map<std::tuple<NodeId, std::vector<double>, std::vector<double>>, NodeId> scaled;
};

} // namespace

Node makeElement(NodeId tensor, size_t position) {
  Node element = makeNode(Kind::Extract, realType(), {tensor});
  element.constant = position;
  return element;
}

std::vector<Node> writeOut(const LinearMap &map, std::span<const NodeId> inputs) {
  std::vector<Node> sums;
  sums.reserve(map.outputs());
  for (size_t output = 0; output < map.outputs(); ++output) {
    const size_t filter = output / map.windows();
    Node &sum = sums.emplace_back(makeSum(realType(), {}, {}, map.bias[output]));
    for (const auto [term, weight] : llvm::enumerate(map.weightsOf(filter)))
      if (const std::optional<size_t> input = map.inputOf(output, term)) {
        sum.operands.push_back(inputs[*input]);
        sum.coefficients.emplace_back(weight);
      }
    // Even weights of 1 and -1 are constants, which a result's published range must not show.
    sum.operands.push_back(inputs.front());
    sum.coefficients.emplace_back(0);
  }
  return sums;
}

TracedFormula joinTensors(const TracedFormula &formula) { return Joiner(formula).run(); }

} // namespace ringsmith::numbers
