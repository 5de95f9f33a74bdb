#include "passes/Model/numbers/Magnify.h"

#include "passes/Model/numbers/Errors.h"
#include "passes/Model/numbers/Functions.h"
#include "runtime/common/netlist/Stages.h"

#include <cmath>

namespace ringsmith::numbers {

Magnifier::Magnifier(const Stager &stager)
    : source(stager.source), isInexact(stager.isApproximated), isMagnified(source.nodes.size()),
      isInStep(source.nodes.size()), greatestSeen(source.nodes.size()) {
  const std::vector<NodeStage> stages = findStages(source);
  for (NodeId id = 0; id < source.nodes.size(); ++id) {
    const Node &node = source.nodes[id];
    for (const NodeId operand : node.operands)
      isInexact[id] = isInexact[id] || (isReal(node.type) && isInexact[operand]);
    isMagnified[id] = node.kind == Kind::Product
                          ? isInexact[id] && !isConstant(source.nodes[node.operands[0]]) &&
                                !isConstant(source.nodes[node.operands[1]])
                          : isInexact[id] && needsPolynomial(node) && stages[id].needsTotal &&
                                !stages[id].isPerRow;
    if (!isMagnified[id])
      continue;
    expected.try_emplace(id);
    for (const NodeId operand : node.operands)
      expected.try_emplace(operand);
  }
  std::vector<bool> feedsFunction(source.nodes.size());
  for (NodeId id = source.nodes.size(); id-- > 0;) {
    const Node &node = source.nodes[id];
    isInStep[id] =
        feedsFunction[id] &&
        (stager.feedsTotal[id] || stages[id].needsTotal ||
         std::ranges::all_of(node.operands, [&](NodeId each) -> bool { return isInexact[each]; }));
    for (const NodeId operand : node.operands)
      feedsFunction[operand] = feedsFunction[operand] || feedsFunction[id] || needsPolynomial(node);
  }
}

void Magnifier::expect(NodeId id, std::span<const double> values) {
  const auto found = expected.find(id);
  if (found == expected.end())
    return;
  found->second.insert(found->second.end(), values.begin(), values.end());
  for (const double value : values)
    greatestSeen[id] = std::fmax(greatestSeen[id], std::abs(value));
}

Magnifier::Run::Run(const Magnifier &magnifier, std::span<const NodeId> renamed,
                    std::span<const double> own)
    : magnifier(magnifier), own(own) {
  for (const auto &[id, values] : magnifier.expected)
    if (magnifier.isInexact[id])
      sources.emplace(renamed[id], id);
}

void Magnifier::Run::visit(NodeId id, std::span<double> values) {
  for (auto [entry, end] = sources.equal_range(id); entry != end; ++entry) {
    const NodeId original = entry->second;
    if (magnifier.isMagnified[original] && magnifier.source.nodes[original].kind == Kind::Product)
      magnifyProduct(original, values);
    else if (magnifier.isMagnified[original])
      magnifyFunction(original, values);
    auto &[count, errors] = seen[original];
    const auto exact = std::span(magnifier.expected.at(original)).subspan(count);
    count += values.size();
    errors.resize(values.size());
    for (size_t row = 0; row < values.size(); ++row)
      errors[row] = std::isnan(exact[row]) ? 0 : values[row] - exact[row];
  }
}

/// Each factor's error meets the other factor at the greatest size that its range allows. In a
/// step, that factor is only scaled until its greatest sample has that size.
void Magnifier::Run::magnifyProduct(NodeId id, std::span<double> values) {
  const std::vector<NodeId> &factors = magnifier.source.nodes[id].operands;
  for (const size_t position : {0, 1}) {
    const NodeId other = factors[1 - position];
    const double greatest = magnitudeOf(magnifier.source, other);
    const auto exact = std::span(magnifier.expected.at(other)).subspan(seen[id].count);
    const std::vector<double> &errors = seen[factors[position]].errors;
    const double sampled = magnifier.isInStep[id] ? magnifier.greatestSeen[other] : 0;
    for (size_t row = 0; row < errors.size(); ++row)
      if (const double factor = exact[row]; !std::isnan(factor))
        values[row] +=
            errors[row] *
            (greatest * (sampled > 0 ? factor / sampled : std::copysign(1, factor)) - factor);
  }
}

/// The argument's error meets the steepest slope, and the polynomial errs as much as it may.
void Magnifier::Run::magnifyFunction(NodeId id, std::span<double> values) {
  const Node &node = magnifier.source.nodes[id];
  const double exact = magnifier.expected.at(id).front();
  double inherited = 0;
  for (const NodeId operand : node.operands)
    if (const std::vector<double> &errors = seen[operand].errors; !errors.empty())
      inherited = std::max(inherited, std::abs(errors.front()));
  const double most =
      own[id] + boundMovement(node, magnifier.source.nodes[node.operands[0]].type.range, inherited);
  if (const double found = values.front() - exact; std::abs(found) < most)
    std::ranges::fill(values, exact + std::copysign(most, found));
}

} // namespace ringsmith::numbers
