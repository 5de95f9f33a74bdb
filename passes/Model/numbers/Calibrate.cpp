#include "passes/Model/numbers/Calibrate.h"

#include "passes/Model/numbers/Dice.h"
#include "passes/Model/numbers/Functions.h"
#include "passes/Model/numbers/Ranges.h"
#include "passes/Model/numbers/RealBuilder.h"
#include "runtime/common/netlist/NumberText.h"
#include "runtime/common/netlist/Stages.h"
#include "runtime/common/netlist/Tensors.h"

#include <cmath>
#include <map>

namespace ringsmith::numbers {
namespace {

constexpr Bounds kNoValues{HUGE_VAL, -HUGE_VAL};
/// At each end, as a share of the width.
constexpr double kMargin = 1.0 / 8;
/// The greatest of a tensor's thousands of values differs more from row to row.
constexpr double kTensorMargin = 1.0 / 4;
/// A check must narrow a range by so much. A function's then gains half again after the guard
/// band. Elsewhere a wide range costs only bits of the modulus.
constexpr double kFunctionGain = 2.25;
constexpr double kFactorGain = 0x1p10;
constexpr double kOutputGain = 0x1p20;
/// A narrower range would need its output more precisely than was asked.
constexpr double kLeastPrecisions = 16;
/// The samples give a total only one value, so that counts as every value within this ratio of it.
constexpr double kTotalRatio = 2;

/// Widens `seen` to the values that the nodes have on the rows.
std::vector<Bounds> addValues(const TracedFormula &formula, const SampleRows &rows,
                              std::vector<Bounds> seen) {
  const auto show = [](double value) {
    return describe(roundToDigits(value, 6, Rounding::Nearest));
  };
  runSamples(formula, rows, /*marksGaps=*/false, [&](NodeId id, std::span<double> values) {
    const Node &node = formula.nodes[id];
    for (const double value : values)
      seen[id] = seen[id].hull({value, value});
    const auto [low, high] = node.operands.empty() ? Bounds() : seen[node.operands[0]];
    if (low > high)
      return;
    if (isFunction(node, Check) &&
        !Bounds::of({node.coefficients[0], node.coefficients[1]}).contains({low, high}))
      formula.fail(id, "on the rows of --calibrate this is from " + show(low) + " to " +
                           show(high) + ", which leaves the range that 'assume' gives it");
    if (hasDomain(node) &&
        (node.function == Sqrt ? low < 0 : low <= 0 && (node.function == Log || high >= 0)))
      formula.fail(id, "on the rows of --calibrate the argument of " + nameOf(node.function) +
                           " is from " + show(low) + " to " + show(high) +
                           (node.function == Reciprocal ? ", and 0 lies between"
                                                        : ", where it is not defined"));
    if (std::isinf(seen[id].magnitude()) && seen[id].low <= seen[id].high)
      formula.fail(id, "on the rows of --calibrate this is too large for a real");
  });
  return seen;
}

/// As many rows, with a quarter of them drawn at random and repeated. Their totals then stray twice
/// as far as those of a fresh data set.
SampleRows resample(const SampleRows &rows, Dice &dice) {
  constexpr size_t kRepeats = 4;
  SampleRows drawn{rows.count, {}};
  std::span<const double> values;
  for (size_t row = 0; row < rows.count; ++row) {
    if (row % kRepeats == 0)
      values = std::span(rows.values).subspan(dice.below(rows.count) * rows.wires(), rows.wires());
    drawn.values.insert(drawn.values.end(), values.begin(), values.end());
  }
  return drawn;
}

std::vector<Bounds> observe(const TracedFormula &formula, const SampleRows &rows) {
  constexpr unsigned kResamples = 16;
  std::vector<Bounds> seen =
      addValues(formula, rows, std::vector<Bounds>(formula.nodes.size(), kNoValues));
  const std::vector<NodeStage> stages = findStages(formula);
  const bool totalsMeetRows = std::ranges::any_of(
      stages, [](const NodeStage &stage) { return stage.isPerRow && stage.needsTotal; });
  std::vector<Bounds> drawn = seen;
  Dice dice(rows.count);
  for (unsigned draw = 0; totalsMeetRows && draw < kResamples; ++draw)
    try {
      drawn = addValues(formula, resample(rows, dice), drawn);
    } catch (const FormulaError &) {
      continue; // The circuit is not meant for such rows, which may have no variance, say.
    }
  for (NodeId id = 0; id < seen.size(); ++id)
    if (stages[id].needsTotal && seen[id].low <= seen[id].high)
      seen[id] = stages[id].isPerRow
                     ? drawn[id]
                     : Bounds{seen[id].low / kTotalRatio, seen[id].high / kTotalRatio}.hull(
                           {seen[id].low * kTotalRatio, seen[id].high * kTotalRatio});
  return seen;
}

/// Widens each value that is near 0 only since its terms cancel, as the mean of centred rows does.
/// On other rows they may not.
std::vector<Bounds> undoCancelling(const TracedFormula &formula, std::vector<Bounds> seen,
                                   size_t rows) {
  constexpr double kShareOfTerms = 0x1p-10;
  constexpr double kShareOfRows = 0x1p-3;
  std::vector<bool> isWidened(seen.size());
  for (NodeId id = 0; id < seen.size(); ++id) {
    const Node &node = formula.nodes[id];
    const auto sizeOf = [&](size_t position) {
      return std::max(seen[node.operands[position]].magnitude(), 0.0);
    };
    double least = 0;
    if (node.kind == Kind::Sum)
      for (size_t term = 0; term < node.operands.size(); ++term)
        least = std::max(least, std::abs(toDouble(node.coefficients[term])) * sizeOf(term) *
                                    (isWidened[node.operands[term]] ? 1 : kShareOfTerms));
    else if (node.kind == Kind::RowMean || node.kind == Kind::RowSum)
      least =
          sizeOf(0) * kShareOfRows * (node.kind == Kind::RowSum ? static_cast<double>(rows) : 1);
    else if (std::ranges::any_of(node.operands,
                                 [&](NodeId each) -> bool { return isWidened[each]; }))
      least = node.kind == Kind::Product ? sizeOf(0) * sizeOf(1) : std::min(sizeOf(0), 1.0);
    isWidened[id] = seen[id].low <= seen[id].high && seen[id].magnitude() < least;
    seen[id] = isWidened[id] ? Bounds{-least, least} : seen[id];
  }
  return seen;
}

/// For a function that is not defined past 0, whose margin is a ratio.
Bounds addRatio(Bounds seen, bool mayBeZero) {
  constexpr double kNearZero = 1.0 / 256;
  if (seen.high < 0) {
    const auto [low, high] = addRatio({-seen.high, -seen.low}, false);
    return {-high, -low};
  }
  const double high = Bounds{0, seen.high * (1 + 2 * kMargin)}.roundedOut(seen.high * kMargin).high;
  return {mayBeZero && seen.low < high * kNearZero
              ? 0
              : std::exp2(std::floor(std::log2(seen.low / (1 + 4 * kMargin)))),
          high};
}

Bounds addMargin(Bounds seen, const Node &user, double margin) {
  if (hasDomain(user))
    return addRatio(seen, user.function == Sqrt);
  // About 0 these are odd or even, but for a line, which halves a polynomial's terms.
  if (needsPolynomial(user) && user.function != Exp && user.function != Softmax &&
      seen.contains({0, 0}))
    seen = {-seen.magnitude(), seen.magnitude()};
  const double width = std::max(seen.width(), seen.magnitude() * kMargin);
  return seen.widened(width * margin).roundedOut(width * kMargin / 2);
}

class Calibration {
public:
  Calibration(const TracedFormula &formula, const SampleRows &rows)
      : formula(formula), seen(observe(formula, rows)),
        widened(undoCancelling(formula, seen, rows.count)), layers(formula.nodes.size()),
        isInTable(formula.nodes.size()) {
    for (NodeId id = 0; id < formula.nodes.size(); ++id) {
      const Node &node = formula.nodes[id];
      for (const NodeId operand : node.operands) {
        layers[id] = std::max(layers[id],
                              layers[operand] + (needsPolynomial(formula.nodes[operand]) ? 1 : 0));
        isInTable[id] = isInTable[id] || isFunction(formula.nodes[operand], Argument) ||
                        (isInTable[operand] && !isFunction(formula.nodes[operand], Table));
      }
      for (const NodeId operand : node.operands)
        if (!isConstant(formula.nodes[operand]) && isReal(node.type)) {
          Bounds &hull = pooled.try_emplace(layerOf(id), kNoValues).first->second;
          hull = hull.hull(widened[operand]);
        }
    }
  }

  TracedFormula run(double precision) {
    TracedFormula result = formula.rebuild([&](TracedFormula &built, NodeId id, Node node) {
      const bool isFunctional = needsPolynomial(node) || isFunction(node, Argument);
      if (!isInTable[id] && (isFunctional || (node.kind == Kind::Product && isReal(node.type))))
        for (size_t position = 0; position < node.operands.size(); ++position) {
          // One unit's few samples say less than its layer's, but a divisor has its own size.
          const Bounds values =
              hasDomain(node) ? seen[formula.nodes[id].operands[position]] : pooled.at(layerOf(id));
          node.operands[position] = check(built, node.operands[position], values, id,
                                          isFunctional ? kFunctionGain : gainOfFactors(id));
        }
      const NodeId added = built.add(std::move(node), formula.origins[id]);
      proveNode(built, added);
      return added;
    });
    Bounds outputs = Bounds().widened(kLeastPrecisions * precision);
    for (const NodeId id : formula.outputs)
      outputs = isReal(formula.nodes[id].type) ? outputs.hull(widened[wholeOf(id)]) : outputs;
    for (auto [id, output] = std::pair(formula.outputs.begin(), result.outputs.begin());
         id != formula.outputs.end(); ++id, ++output)
      if (isReal(formula.nodes[*id].type) && !needsPolynomial(formula.nodes[wholeOf(*id)]))
        *output = checkOutput(result, *output, outputs, *id);
    return result;
  }

private:
  using Layer = std::tuple<uint32_t, Origin, Kind, Formula::Function>;

  [[nodiscard]] Layer layerOf(NodeId id) const {
    return {layers[id], formula.origins[id], formula.nodes[id].kind, formula.nodes[id].function};
  }

  /// If both factors have errors, each range magnifies the other's error, layer after layer.
  [[nodiscard]] double gainOfFactors(NodeId product) const {
    const auto followsFunction = [&](NodeId factor) {
      return layers[factor] != 0 || needsPolynomial(formula.nodes[factor]);
    };
    return std::ranges::all_of(formula.nodes[product].operands, followsFunction) ? kFunctionGain
                                                                                 : kFactorGain;
  }

  /// The tensor of an element.
  [[nodiscard]] NodeId wholeOf(NodeId id) const {
    return formula.nodes[id].kind == Kind::Extract ? formula.nodes[id].operands[0] : id;
  }

  NodeId checkOutput(TracedFormula &built, NodeId output, Bounds values, NodeId source) {
    if (built.nodes[output].kind != Kind::Extract)
      return check(built, output, values, source, kOutputGain);
    Node element = built.nodes[output];
    element.operands = {check(built, element.operands[0], values, source, kOutputGain)};
    return built.add(std::move(element), formula.origins[source]);
  }

  NodeId check(TracedFormula &built, NodeId operand, Bounds values, NodeId user, double gain) {
    if (!(values.magnitude() > 0) || isFunction(built.nodes[operand], Check))
      return operand;
    const Node &function = formula.nodes[user];
    const Bounds wanted = addMargin(values, function, widths[user] != 0 ? kTensorMargin : kMargin);
    const Bounds proved = Bounds::of(built.nodes[operand].type.range);
    const auto nearest = [](Bounds range) { return std::max({range.low, -range.high, 0.0}); };
    const bool clearsZero = hasDomain(function) && (nearest(wanted) > 4 * nearest(proved) ||
                                                    (proved.low < 0 && proved.high > 0));
    if (!clearsZero && proved.width() <= gain * wanted.width())
      return operand;
    const auto [entry, isNew] = checks.try_emplace({operand, wanted.low, wanted.high});
    if (isNew) {
      entry->second = built.add(makeFunction(Check, operand, {wanted.low, wanted.high, 1}),
                                formula.origins[user]);
      proveNode(built, entry->second);
    }
    return entry->second;
  }

  const TracedFormula &formula;
  std::vector<uint32_t> widths = findWidths(formula);
  std::vector<Bounds> seen;
  std::vector<Bounds> widened;
  std::vector<uint32_t> layers; ///< The most functions on a path to each node.
  std::vector<bool> isInTable;
  std::map<Layer, Bounds> pooled; ///< Of the operands.
  std::map<std::tuple<NodeId, double, double>, NodeId> checks;
};

} // namespace

TracedFormula calibrate(const TracedFormula &folded, const SampleRows &rows, double precision) {
  return Calibration(folded, rows).run(precision);
}

} // namespace ringsmith::numbers
