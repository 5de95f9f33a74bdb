#include "passes/FHE/TensorValues.h"

#include "runtime/common/support/Error.h"

namespace ringsmith::fhe {

/// Writes one `Linear` node.
class TensorValues::Layer {
public:
  Layer(TensorValues &owner, NodeId node, const tensors::Layout &from, Vectors sources)
      : owner(owner), builder(owner.builder), node(node), map(*owner.formula.nodes[node].map),
        from(from), to(owner.layouts.of(node)), sources(std::move(sources)) {
    for (const NodeId operand : owner.formula.nodes[node].operands)
      partialBound = std::max(partialBound, builder.boundOf(operand));
    partialBound *= map.gain() * (1 + 0x1p-40);
    for (const double weight : map.weights)
      greatest = std::max(greatest, std::abs(weight));
  }

  Vectors run() {
    std::optional<tensors::Diagonals> diagonals = tensors::Diagonals::find(map, from, to);
    if (!diagonals)
      throw Error(Status::BadInput, "a layer has too many weights for rows of " +
                                        std::to_string(builder.rowLanes) + " lanes");
    std::map<uint32_t, std::map<uint32_t, Terms>> byTarget;
    tensors::Diagonals::Lanes lanes;
    for (const tensors::Diagonals::Diagonal &diagonal : diagonals->all) {
      diagonals->read(diagonal, lanes);
      byTarget[diagonal.target][diagonal.giant].push_back(
          multiply(turn(sources.at(diagonal.source), diagonal.baby), lanes));
    }
    std::map<uint32_t, std::vector<double>> biases;
    for (size_t output = 0; output < map.outputs(); ++output)
      biases.try_emplace(to.vectorOf(output), to.period).first->second[to.laneOf(output)] =
          map.bias[output];
    Vectors results;
    for (const auto &[target, bias] : biases)
      results[target] =
          addBias(fold(takeGiantSteps(std::move(byTarget[target]), diagonals->babySteps)), bias);
    return results;
  }

private:
  Id turn(Id source, int32_t baby) {
    if (baby == 0)
      return source;
    const uint32_t steps = static_cast<uint32_t>(baby) % builder.rowLanes;
    const auto [known, isNew] = owner.babySteps.try_emplace({source, steps});
    if (isNew)
      known->second = builder.addRotation(source, steps, node);
    return known->second;
  }

  /// A diagonal that is the same in all lanes is a coefficient, and takes no product.
  std::pair<Id, Number> multiply(Id turned, const tensors::Diagonals::Lanes &lanes) {
    if (lanes.weights.size() == 1)
      return {turned, lanes.weights[0]};
    double most = greatest;
    for (const double weight : lanes.weights)
      most = std::max(most, std::abs(weight));
    const Id diagonal = builder.addConstant(WeightLanes{lanes.weights, lanes.pattern, most}, node);
    return {builder.addProduct(turned, diagonal, node), 1};
  }

  Id sum(const Terms &terms) {
    if (terms.size() == 1 && terms[0].second == 1)
      return terms[0].first;
    return builder.withBound(builder.addCombine(terms, 0, node), partialBound);
  }

  /// One bit of the steps at a time, so that all rotations are by powers of two, and share keys.
  Terms takeGiantSteps(std::map<uint32_t, Terms> byStep, uint32_t steps) {
    // Products that meet a rotation in one sum would each leave NTT form alone.
    for (auto &[giant, terms] : byStep)
      if (terms.size() > 1 && byStep.size() > 1)
        terms = {{sum(terms), 1}};
    for (; !byStep.empty() && byStep.rbegin()->first != 0; steps *= 2) {
      std::map<uint32_t, Terms> halved;
      for (auto &[giant, terms] : byStep)
        if (giant % 2 == 0)
          halved[giant / 2] = std::move(terms);
        else
          halved[giant / 2].emplace_back(builder.addRotation(sum(terms), steps, node), 1);
      byStep = std::move(halved);
    }
    return std::move(byStep[0]);
  }

  Terms fold(Terms terms) {
    for (uint32_t steps = to.period; steps < from.period && !terms.empty(); steps *= 2) {
      const Id partial = sum(terms);
      terms = {{partial, 1}, {builder.addRotation(partial, steps, node), 1}};
    }
    return terms;
  }

  Id addBias(Terms terms, const std::vector<double> &bias) {
    const bool isConstant = llvm::all_equal(bias) && !terms.empty();
    if (!isConstant) {
      std::map<double, NodeId> known;
      std::vector<NodeId> lanes;
      for (const double value : bias) {
        const auto [entry, isNew] = known.try_emplace(value);
        if (isNew)
          entry->second = builder.addToClear(LaneBuilder::Affine{{}, value}, node);
        lanes.push_back(entry->second);
      }
      terms.emplace_back(builder.addPlaintext(lanes, node), 1);
    }
    return builder.withBound(builder.addCombine(terms, isConstant ? bias[0] : 0, node),
                             builder.boundOf(node));
  }

  TensorValues &owner;
  LaneBuilder &builder;
  NodeId node;
  const LinearMap &map;
  const tensors::Layout &from;
  const tensors::Layout &to;
  Vectors sources;
  double partialBound = 0; ///< Of any sum of some of an output's terms.
  double greatest = 0;     ///< Of the weights.
};

bool TensorValues::leavesTensors(NodeId node) const {
  const std::vector<NodeId> &operands = formula.nodes[node].operands;
  return !isTensor(node) && !operands.empty() && isTensor(operands[0]);
}

TensorValues::Vectors TensorValues::readOperands(NodeId linear, const tensors::Layout &from,
                                                 Gather gather) {
  const std::span<const NodeId> operands = formula.nodes[linear].operands;
  if (isTensor(operands[0]))
    return values.at(operands[0]);
  const bool readsInputs = layouts.readsInputs(linear);
  Vectors sources;
  for (const uint32_t vector : from.vectors()) {
    const size_t first = size_t{vector} * from.period;
    sources[vector] = readsInputs
                          ? vector
                          : gather(operands.subspan(
                                first, std::min<size_t>(from.period, operands.size() - first)));
  }
  return sources;
}

TensorValues::Id TensorValues::applyElementwise(NodeId tensor, uint32_t vector) {
  const Formula::Node &node = formula.nodes[tensor];
  const auto operand = [&](size_t position) {
    if (!isTensor(node.operands[position]))
      throw Error(Status::BadInput,
                  "a tensor meets a constant that circuit-flatten has not folded");
    return values.at(node.operands[position]).at(vector);
  };
  if (node.kind == Formula::Kind::Product)
    return builder.addProduct(operand(0), operand(1), tensor);
  if (node.kind == Formula::Kind::Function)
    return builder.addRealPart(operand(0), node.coefficients[2], tensor,
                               layouts.of(tensor).period % builder.rowLanes);
  Terms terms;
  for (size_t term = 0; term < node.operands.size(); ++term)
    terms.emplace_back(operand(term), node.coefficients[term]);
  return builder.withBound(builder.addCombine(terms, node.constant, tensor),
                           builder.boundOf(tensor));
}

void TensorValues::compute(NodeId tensor, Gather gather) {
  const Formula::Node &node = formula.nodes[tensor];
  if (node.kind == Formula::Kind::Linear) {
    const tensors::Layout from = layouts.ofOperands(tensor);
    values[tensor] = Layer(*this, tensor, from, readOperands(tensor, from, gather)).run();
    return;
  }
  const NodeId like = *llvm::find_if(node.operands, [&](NodeId each) { return isTensor(each); });
  for (const uint32_t vector : llvm::make_first_range(values.at(like)))
    values[tensor][vector] = applyElementwise(tensor, vector);
}

std::pair<TensorValues::Id, uint32_t> TensorValues::locate(NodeId element) const {
  const NodeId tensor = formula.nodes[element].operands[0];
  const size_t position = formula.nodes[element].constant.get_num().get_ui();
  const tensors::Layout &layout = layouts.of(tensor);
  return {values.at(tensor).at(layout.vectorOf(position)), layout.laneOf(position)};
}

TensorValues::Id TensorValues::addUp(NodeId total) {
  Terms terms;
  for (const NodeId tensor : formula.nodes[total].operands)
    for (const Id vector : llvm::make_second_range(values.at(tensor)))
      terms.emplace_back(vector, 1);
  return builder.addSlotSum(builder.addCombine(terms, 0, total), total);
}

} // namespace ringsmith::fhe
