#include "passes/Model/numbers/Approximate.h"

#include "passes/Model/numbers/Budget.h"
#include "passes/Model/numbers/Errors.h"
#include "passes/Model/numbers/Fitter.h"
#include "passes/Model/numbers/Fold.h"
#include "passes/Model/numbers/Functions.h"
#include "passes/Model/numbers/Lattice.h"
#include "passes/Model/numbers/LookupTable.h"
#include "passes/Model/numbers/Polynomial.h"
#include "passes/Model/numbers/Prepare.h"
#include "passes/Model/numbers/Ranges.h"
#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/netlist/NumberText.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <optional>
#include <variant>

namespace ringsmith::numbers {
namespace {

constexpr unsigned kMaxRetreats = 4;
constexpr unsigned kMarginDigits = 12;
/// The levels that a secure table's modular reduction takes, so no shorter path gains by one.
constexpr uint32_t kTableDepth = 11;
/// The first is about the most levels of polynomials that the largest ring holds.
constexpr std::array<uint32_t, 3> kDepthLimits{28, 20, kTableDepth};

struct Polynomial {
  Interval domain; ///< What its range of -1 to 1 stands for.
  const Fit *fit;
};

struct Plan {
  std::map<NodeId, std::variant<Polynomial, LookupTable>> replacements;
  std::vector<double> errors; ///< For each node.
};

class Planner {
public:
  Planner(SampledFormula sampled, const std::vector<bool> &secretInputs, const TfheParameters &set)
      : formula(expandMaxima(sampled.formula, secretInputs)), samples(std::move(sampled.samples)),
        set(set), isSecret(formula.spreadFrom(secretInputs)), isApproximated(formula.nodes.size()),
        fractions(findFractions(formula)) {
    for (NodeId id = 0; id < formula.nodes.size(); ++id) {
      const Node &node = formula.nodes[id];
      isApproximated[id] = isSecret[id] && node.kind == Kind::Function &&
                           (node.function <= Step || node.function == Table);
    }
  }

  /// The polynomials on any path of over `limit` levels between inputs, tables and outputs.
  [[nodiscard]] Functions findDeeperThan(const Plan &plan, uint32_t limit) const {
    const size_t count = formula.nodes.size();
    std::vector<uint32_t> own(count);
    std::vector<uint32_t> upTo(count);
    for (NodeId id = 0; id < count; ++id) {
      if (isApproximated[id] && !isTable(id))
        own[id] =
            std::bit_width(std::get<Polynomial>(plan.replacements.at(id)).fit->coefficients.size());
      else if (isSecret[id] && formula.nodes[id].kind == Kind::Product)
        own[id] = 1;
      for (const NodeId operand : formula.nodes[id].operands)
        upTo[id] = isTable(id) ? kTableDepth : std::max(upTo[id], upTo[operand] + own[id]);
    }
    std::vector<uint32_t> after(count);
    Functions found;
    for (NodeId id = count; id-- > 0;) {
      if (isTable(id))
        continue;
      for (const NodeId operand : formula.nodes[id].operands)
        after[operand] = std::max(after[operand], after[id] + own[id]);
      if (isApproximated[id] && upTo[id] + after[id] > limit)
        found.insert(formula.origins[id]);
    }
    return found;
  }

  /// The plan points into this planner. There is none if a function exceeds its allowance.
  std::optional<Plan> plan(std::span<const Port> outputs) {
    const std::vector<Allowance> allowances = shareOutErrors(formula, isApproximated, outputs);
    Plan plan;
    std::vector<double> &errors = plan.errors;
    // A table's error cannot be chosen, so it may exceed its share if what follows bears that.
    bool exceeds = false;
    for (NodeId id = 0; id < formula.nodes.size(); ++id) {
      errors.push_back(inheritError(formula, id, errors));
      if (!isApproximated[id])
        continue;
      const Node &node = formula.nodes[id];
      const double inherited = errors[node.operands[0]];
      if (exceeds && node.function != Table && !(errors[id] < allowances[id].error))
        return std::nullopt;
      if (node.function == Table) {
        LookupTable table = designTable(samplesOf(node), set, inherited);
        errors[id] = table.error;
        plan.replacements.emplace(id, std::move(table));
      } else {
        plan.replacements.emplace(id,
                                  fitPolynomial(node, inherited, allowances[id].error, errors[id]));
      }
      if (errors[id] <= allowances[id].error)
        continue;
      exceeds = true;
      if (node.function != Table)
        return std::nullopt;
    }
    const auto isMet = [&](NodeId output) { return errors[output] <= allowances[output].error; };
    if (exceeds && !std::ranges::all_of(formula.outputs, isMet))
      return std::nullopt;
    return plan;
  }

  /// Those of `among` whose allowances are far below any table's error.
  [[nodiscard]] Functions findTooFine(std::span<const Port> outputs, const Functions &among) const {
    constexpr double kFinestTable = 0x1p-16;
    const std::vector<Allowance> allowances = shareOutErrors(formula, isApproximated, outputs);
    Functions found;
    for (NodeId id = 0; id < formula.nodes.size(); ++id)
      if (const Interval &range = formula.nodes[id].type.range;
          isApproximated[id] && among.contains(formula.origins[id]) &&
          allowances[id].error < kFinestTable * toDouble(range.high - range.low))
        found.insert(formula.origins[id]);
    return found;
  }

  /// Of the tables `among`, those that take the most of their allowances.
  [[nodiscard]] Functions findCoarsest(std::span<const Port> outputs,
                                       const Functions &among) const {
    const std::vector<Allowance> allowances = shareOutErrors(formula, isApproximated, outputs);
    std::map<Origin, double> taken;
    double most = 0;
    for (NodeId id = 0; id < formula.nodes.size(); ++id)
      if (isTable(id) && among.contains(formula.origins[id])) {
        const double share =
            designTable(samplesOf(formula.nodes[id]), set, 0).error / allowances[id].error;
        most = std::max(most, taken[formula.origins[id]] = share);
      }
    Functions found;
    for (const auto &[origin, share] : taken)
      if (share >= most / 2)
        found.insert(origin);
    return found;
  }

  const TracedFormula formula;

private:
  [[nodiscard]] bool isTable(NodeId id) const {
    return isApproximated[id] && formula.nodes[id].function == Table;
  }
  [[nodiscard]] const Samples &samplesOf(const Node &table) const {
    return samples[table.constant.get_num().get_ui()];
  }

  /// Adds its own error to `error`, and keeps that within `allowed` if it can.
  Polynomial fitPolynomial(const Node &node, double inherited, double allowed, double &error) {
    const Interval &exact = formula.nodes[node.operands[0]].type.range;
    const Number margin = roundToDigits(inherited, kMarginDigits, Rounding::Up);
    const Interval domain{exact.low - margin, exact.high + margin};
    const Number shift = rootShift(node.function, exact, margin);
    const FitTarget target{node.function, toDouble(domain.low + shift),
                           toDouble(domain.high + shift)};
    const auto [fit, ofTarget] = node.function == Step
                                     ? fitJump(node, target, margin, allowed, error)
                                     : TargetFit{&fitter.find(target, allowed - error), 0};
    error += ofTarget + fit->error;
    return {domain, fit};
  }

  struct TargetFit {
    const Fit *fit;
    double ofTarget; ///< The error of the curve that stands for the function.
  };

  /// A smooth rise takes half of the error. Between integers, `latticeStep` may need less degree.
  TargetFit fitJump(const Node &node, FitTarget target, const Number &margin, double allowed,
                    double spent) {
    const auto fitWith = [&](double sharpness, double ofTarget) {
      target.sharpness = sharpness;
      return TargetFit{&fitter.find(target, allowed - spent - ofTarget), ofTarget};
    };
    const auto rank = [&](const TargetFit &each) {
      const double excess = std::max(spent + each.ofTarget + each.fit->error - allowed, 0.0);
      return std::pair(excess, each.fit->coefficients.size());
    };
    double rise = 1.0 / 16;
    while (std::erfc(rise) > allowed && rise < 8)
      rise += 1.0 / 16;
    const TargetFit smooth =
        fitWith(rise / toDouble(node.coefficients[0] - margin), std::erfc(rise) / 2);
    if (fractions[node.operands[0]] != Number(1, 2))
      return smooth;
    return std::ranges::min(smooth, fitWith(0, boundLatticeStep(toDouble(margin))), {}, rank);
  }

  std::vector<Samples> samples;
  const TfheParameters &set;
  std::vector<bool> isSecret;
  std::vector<bool> isApproximated;
  std::vector<std::optional<Number>> fractions;
  Fitter fitter;
};

NodeId addPolynomial(TracedFormula &formula, const Node &function, const Polynomial &polynomial,
                     Origin origin) {
  const auto &[low, high] = polynomial.domain;
  // A range of one point has a constant polynomial, which ignores its variable.
  const Number width = low == high ? Number(1) : Number(high - low);
  const NodeId variable = formula.add(
      makeSum(function.type, function.operands, {2 / width}, -(high + low) / width), origin);
  return addChebyshevSum(formula, variable, polynomial.fit->coefficients, origin);
}

TracedFormula carryOut(const TracedFormula &formula, const Plan &plan, const TfheParameters &set) {
  TracedFormula result = formula.rebuild([&](TracedFormula &built, NodeId id, Node node) {
    const Origin origin = formula.origins[id];
    if (isFunction(node, Assume) && std::isfinite(plan.errors[id])) {
      const Number margin = roundToDigits(plan.errors[id], kMarginDigits, Rounding::Up);
      node.coefficients = {node.coefficients[0] - margin, node.coefficients[1] + margin};
    }
    const auto replacement = plan.replacements.find(id);
    if (replacement == plan.replacements.end())
      return built.add(std::move(node), origin);
    if (const auto *table = std::get_if<LookupTable>(&replacement->second))
      return addLookup(built, node.operands[0], *table, set, origin);
    return addPolynomial(built, node, std::get<Polynomial>(replacement->second), origin);
  });
  result = fold(result, Sums::KeepApart);
  proveRanges(result);
  return result;
}

} // namespace

static bool needsStages(const TracedFormula &written, const std::vector<bool> &secretInputs) {
  const std::vector<bool> isSecret = written.spreadFrom(secretInputs);
  for (NodeId id = 0; id < written.nodes.size(); ++id)
    if (isSecret[id] &&
        (isFunction(written.nodes[id], Check) || isFunction(written.nodes[id], Softmax)))
      return true;
  return false;
}

std::optional<Approximation> approximate(const TracedFormula &written,
                                         const std::vector<bool> &secretInputs,
                                         std::span<const Port> outputs, const TfheParameters &set) {
  if (needsStages(written, secretInputs))
    return std::nullopt;
  Planner planner(sampleTables(written, secretInputs, set, /*takesOutLines=*/true), secretInputs,
                  set);
  const std::optional<Plan> plan = planner.plan(outputs);
  if (!plan)
    return std::nullopt;
  if (plan->replacements.empty())
    return Approximation{planner.formula, {}};
  Approximation result{carryOut(planner.formula, *plan, set), {}};
  for (const uint32_t limit : kDepthLimits)
    if (Functions deep = planner.findDeeperThan(*plan, limit);
        !deep.empty() && (result.deep.sets.empty() || deep != result.deep.sets.back()))
      result.deep.sets.push_back(std::move(deep));
  result.deep.favourStages = !planner.findDeeperThan(*plan, kDepthLimits[1]).empty();
  result.deep.needStages = !planner.findDeeperThan(*plan, kDepthLimits[0]).empty();
  return result;
}

std::optional<TracedFormula> tabulate(const TracedFormula &written,
                                      const std::vector<bool> &secretInputs,
                                      std::span<const Port> outputs, const TfheParameters &set,
                                      Functions chosen) try {
  for (const Origin origin :
       Planner(sampleTables(written, secretInputs, set, /*takesOutLines=*/true), secretInputs, set)
           .findTooFine(outputs, chosen))
    chosen.erase(origin);
  for (unsigned round = 0; round < kMaxRetreats && !chosen.empty(); ++round) {
    const TracedFormula asking = askForTables(written, chosen);
    // A line beside a table makes it more precise, but carries the depth past it.
    for (const bool takesOutLines : {false, true}) {
      Planner planner(sampleTables(asking, secretInputs, set, takesOutLines), secretInputs, set);
      if (const std::optional<Plan> plan = planner.plan(outputs))
        return carryOut(planner.formula, *plan, set);
      if (takesOutLines)
        for (const Origin origin : planner.findCoarsest(outputs, chosen))
          chosen.erase(origin);
    }
  }
  return std::nullopt;
} catch (const FormulaError &) { // A table's wider range left the domain of a later function.
  return std::nullopt;
}

} // namespace ringsmith::numbers
