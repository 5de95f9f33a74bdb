#include "passes/Model/numbers/Affine.h"

#include "runtime/common/netlist/Evaluate.h"

#include <algorithm>
#include <cmath>

namespace ringsmith::numbers {

std::optional<Interval> AffineBounds::bound(NodeId id) {
  // After so many terms in all, intervals have to do.
  constexpr size_t kMostWork = 1 << 23;
  // Covers a rounding for each of those.
  constexpr double kSlack = 0x1p-28;
  const Node &node = formula.nodes[id];
  if (node.kind != Kind::Sum || !isReal(node.type) || node.operands.empty() || work > kMostWork)
    return std::nullopt;

  Form form{{}, toDouble(node.constant), std::abs(toDouble(node.constant))};
  std::map<NodeId, double> terms;
  size_t inner = 0;
  for (size_t term = 0; term < node.operands.size(); ++term) {
    const NodeId operand = node.operands[term];
    const double weight = toDouble(node.coefficients[term]);
    const auto found = forms.find(operand);
    if (found == forms.end()) {
      terms[operand] += weight;
      form.size += std::abs(weight) * toDouble(formula.nodes[operand].type.range.magnitude());
      continue;
    }
    for (const auto &[atom, coefficient] : found->second.terms)
      terms[atom] += weight * coefficient;
    form.constant += weight * found->second.constant;
    form.size += std::abs(weight) * found->second.size;
    work += found->second.terms.size();
    inner += found->second.terms.size() > 1 ? 1 : 0;
  }
  work += node.operands.size();
  form.terms.assign(terms.begin(), terms.end());
  const Form &kept = forms[id] = std::move(form);
  if (inner < 2)
    return std::nullopt;

  double low = kept.constant - kSlack * kept.size;
  double high = kept.constant + kSlack * kept.size;
  for (const auto &[atom, coefficient] : kept.terms) {
    const Interval &range = formula.nodes[atom].type.range;
    low += coefficient * toDouble(coefficient < 0 ? range.high : range.low);
    high += coefficient * toDouble(coefficient < 0 ? range.low : range.high);
  }
  return std::isfinite(high - low) ? std::optional(Interval{low, high}) : std::nullopt;
}

} // namespace ringsmith::numbers
