#include "passes/Model/numbers/InStages.h"

#include "passes/Model/numbers/Budget.h"
#include "passes/Model/numbers/Fold.h"
#include "passes/Model/numbers/Functions.h"
#include "passes/Model/numbers/Measure.h"
#include "passes/Model/numbers/Ranges.h"

namespace ringsmith::numbers {

static StagedFormula stageByProof(Stager &stager, std::span<const Port> outputs) {
  const TracedFormula &source = stager.source;
  std::vector<double> allowed;
  std::map<std::vector<NodeId>, double> softmaxes; // Their shares are computed together.
  for (const Allowance &allowance :
       shareOutErrors(source, stager.isApproximated, outputs, Sharing::ByLayer))
    allowed.push_back(allowance.error);
  for (NodeId id = 0; id < source.nodes.size(); ++id)
    if (isFunction(source.nodes[id], Softmax)) {
      double &least = softmaxes.try_emplace(source.nodes[id].operands, allowed[id]).first->second;
      least = std::min(least, allowed[id]);
    }
  for (NodeId id = 0; id < source.nodes.size(); ++id)
    if (isFunction(source.nodes[id], Softmax))
      allowed[id] = softmaxes[source.nodes[id].operands];

  StagedFormula staged = stager.build(allowed, /*isMeasured=*/false);
  // A table's error cannot be chosen, so it may exceed its share if the outputs bear that.
  const auto exceeds = [&](NodeId id) { return !(staged.errors[id] <= allowed[id]); };
  if (std::ranges::any_of(source.outputs, exceeds))
    for (NodeId id = 0; id < source.nodes.size(); ++id)
      if (stager.isApproximated[id] && exceeds(id))
        throw TooSharp{id};
  return staged;
}

/// A proof holds for rows that are unlike the samples too, so it is preferred unless it costs much
/// more.
static StagedFormula stageByEither(Stager &stager, const SampleRows &rows,
                                   std::span<const Port> outputs) {
  constexpr double kMostProducts = 1.5;
  constexpr double kMostFineness = 0x1p6;
  std::optional<StagedFormula> measured;
  try {
    measured = stageByMeasuring(stager, rows, outputs);
  } catch (const TooSharp &) {
    return stageByProof(stager, outputs);
  }
  if (!measured)
    return stageByProof(stager, outputs);
  const auto countProducts = [](const StagedFormula &staged) {
    return static_cast<double>(
        std::ranges::count(staged.formula.nodes, Kind::Product, &Node::kind));
  };
  const auto findFinest = [](const StagedFormula &staged) {
    double finest = HUGE_VAL;
    for (const Node &node : staged.formula.nodes)
      if (isFunction(node, Settle))
        finest = std::min(finest, toDouble(node.coefficients[2]));
    return finest;
  };
  try {
    StagedFormula proved = stageByProof(stager, outputs);
    const bool isCheap = countProducts(proved) <= kMostProducts * countProducts(*measured) &&
                         kMostFineness * findFinest(proved) >= findFinest(*measured);
    return std::move(isCheap ? proved : *measured);
  } catch (const TooSharp &) {
    return *std::move(measured);
  }
}

static std::string describeSharpness(const TracedFormula &source, NodeId id) {
  const Node &node = source.nodes[id];
  const NodeId argument =
      isConstant(source.nodes[node.operands[0]]) ? node.operands.back() : node.operands[0];
  const std::string range = describeBounds(source.nodes[argument].type.range);
  if (node.function == Table)
    return "no table follows this function from " + range + " closely enough";
  if (node.function == Check)
    return "this value is not known precisely enough to check its range";
  return "no polynomial follows " + nameOf(node.function) + " from " + range + " closely enough";
}

StagedApproximation approximateInStages(const TracedFormula &written,
                                        const std::vector<bool> &secretInputs,
                                        std::span<const Port> outputs, const TfheParameters &set,
                                        const SampleRows &rows, Jumps jumps) {
  Stager stager(written, secretInputs, set, jumps);
  // A table's error is all noise, which only its model knows.
  const bool looksUp =
      std::ranges::any_of(written.nodes, [](const Node &node) { return isFunction(node, Table); });
  try {
    const bool isMeasured = rows.count != 0 && !looksUp;
    StagedFormula staged =
        isMeasured ? stageByEither(stager, rows, outputs) : stageByProof(stager, outputs);
    if (!staged.breaches.isEmpty())
      staged.formula.outputs.push_back(staged.breaches.add(staged.formula));
    StagedApproximation result{fold(staged.formula, Sums::KeepApart), !staged.breaches.isEmpty(),
                               isMeasured, staged.hasSquarings};
    proveRanges(result.formula);
    return result;
  } catch (const TooSharp &sharp) {
    throw FormulaError{stager.source.origins[sharp.node],
                       describeSharpness(stager.source, sharp.node), true};
  }
}

} // namespace ringsmith::numbers
