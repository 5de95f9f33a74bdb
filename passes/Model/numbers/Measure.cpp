#include "passes/Model/numbers/Measure.h"

#include "passes/Model/numbers/Dice.h"
#include "passes/Model/numbers/Functions.h"
#include "passes/Model/numbers/Magnify.h"
#include "runtime/common/netlist/LinearMap.h"

#include <cmath>
#include <numeric>

namespace ringsmith::numbers {
namespace {

/// Of a precision, a gap or a guard band. Other rows may fare worse than the samples, and the noise
/// after the last function needs half of a precision.
constexpr double kMeasuredShare = 0.25;
constexpr size_t kMostLayers = 64;
/// With totals a run takes all the rows, twice.
constexpr size_t kMostLayersWithTotals = 8;
constexpr size_t kRowsForSlopes = 1024;
constexpr unsigned kMostTrials = 8;
constexpr size_t kProductsOfFunction = 256; ///< About what its polynomials take as long as.

/// How many of `wanted` rows a formula's tensors can take within so many products. A row of those
/// has thousands of values, so few rows tell much.
size_t affordRows(const Formula &formula, size_t wanted, size_t least, double products) {
  double each = 1;
  for (const Node &node : formula.nodes)
    if (node.kind == Kind::Linear)
      each += static_cast<double>(node.map->outputs() * (node.map->fanIn() + kProductsOfFunction));
  return static_cast<size_t>(
      std::clamp(products / each, static_cast<double>(least), static_cast<double>(wanted)));
}

/// Puts before the rows others that a program may accept too. Some lie between two samples or
/// beyond. The rest have one input, a few or all anywhere in their declared ranges, since an input
/// that passes no check, such as a factor, may still magnify an error.
SampleRows stretch(const TracedFormula &formula, const SampleRows &rows) {
  const size_t wires = rows.wires();
  const size_t added =
      affordRows(formula,
                 std::clamp(std::max(formula.maxRows != 0 ? 0 : rows.count, 8 * wires),
                            kRowsForSlopes, 4 * kRowsForSlopes),
                 64, 0x1p31);
  SampleRows more{added + rows.count, {}, added};
  Dice dice(rows.count);
  for (size_t row = 0; row < added; ++row) {
    const size_t from = dice.below(rows.count) * wires;
    const size_t towards = dice.below(rows.count) * wires;
    const double share = row % 8 == 0 ? 0 : 1.5 * dice.roll() - 1;
    for (size_t wire = 0; wire < wires; ++wire) {
      const NumberType &type = formula.nodes[wire].type;
      const Bounds range{type.range.low.get_d(), type.range.high.get_d()};
      double value = rows.values[from + wire];
      if (row % 2 == 0)
        value = std::lerp(value, rows.values[towards + wire], share);
      else if (row % 4 == 1 ? row / 4 % wires == wire : row % 8 == 3 || dice.below(4) == 0)
        value = std::lerp(value, dice.below(2) == 0 ? range.low : range.high,
                          std::min(std::exp2(2 - 8 * dice.roll()), 1.0));
      more.values.push_back(
          std::clamp(isReal(type) ? value : std::round(value), range.low, range.high));
    }
  }
  more.values.insert(more.values.end(), rows.values.begin(), rows.values.end());
  return more;
}

class Measurement {
public:
  Measurement(Stager &stager, const SampleRows &samples, std::span<const Port> outputs)
      : stager(stager), source(stager.source), rows(stretch(source, samples)), magnifier(stager) {
    std::span<const NodeId> rest = source.outputs;
    for (const Port &port : outputs) {
      for (const NodeId id : rest.first(port.wires()))
        if (isReal(port.number.value()))
          watch(id, toDouble(port.number.value().precision));
      rest = rest.subspan(port.wires());
    }
    for (NodeId id = 0; id < source.nodes.size(); ++id)
      if (const Node &node = source.nodes[id]; stager.isApproximated[id] && node.function == Step)
        watch(node.operands[0], toDouble(node.coefficients[0]));
      else if (stager.isApproximated[id] && node.function == Check &&
               Guard::of(node).narrower() != 0)
        watch(node.operands[0], Guard::of(node).narrower() / 2);
    for (NodeId id = 0; id < source.nodes.size(); ++id)
      if (const Node &node = source.nodes[id]; node.isTotal() && isReal(node.type)) {
        watch(node.operands[0], HUGE_VAL);
        watch(id, HUGE_VAL);
      }

    runSamples(source, rows, /*marksGaps=*/true, [&](NodeId id, std::span<double> values) {
      if (stager.isApproximated[id] && source.nodes[id].function == Check)
        for (const Bounds accepted = Guard::of(source.nodes[id]).reach(0.75);
             double &value : values)
          value = accepted.contains({value, value}) ? value : NAN;
      if (const auto probe = probes.find(id); probe != probes.end())
        probe->second.expected.insert(probe->second.expected.end(), values.begin(), values.end());
      magnifier.expect(id, values);
    });
  }

  [[nodiscard]] bool tellsOfAll() const {
    return std::ranges::none_of(probes, [](const auto &probe) {
      return std::ranges::all_of(probe.second.expected,
                                 [](double value) { return std::isnan(value); });
    });
  }

  /// For each node, an error with which each layer alone would take an equal part of what is
  /// allowed.
  [[nodiscard]] std::vector<double> shareOut() const {
    constexpr double kNudge = 0x1p-30;
    SampleRows few = rows;
    if (const size_t count = affordRows(source, kRowsForSlopes, 4, 0x1p27); source.maxRows == 0)
      few = {count,
             {rows.values.begin(),
              rows.values.begin() + static_cast<ptrdiff_t>(count * rows.wires())}};
    const std::vector<std::vector<NodeId>> layers = findLayers();
    std::vector<NodeId> same(source.nodes.size());
    std::iota(same.begin(), same.end(), 0);
    std::vector<double> errors(source.nodes.size());
    for (const std::vector<NodeId> &layer : layers) {
      Dice dice(rows.count);
      std::vector<double> nudges(source.nodes.size());
      for (const NodeId id : layer)
        nudges[id] = kNudge * stager.sizeOf(id);
      const double slope = compare(source, same, nudges, few,
                                   [&](NodeId id, std::span<double> values) {
                                     if (const double size = nudges[id]; size != 0)
                                       for (double &value : values)
                                         value += dice.below(2) == 0 ? size : -size;
                                   }) /
                           kNudge;
      for (const NodeId id : layer)
        errors[id] = stager.sizeOf(id) / std::max(slope * std::sqrt(layers.size()), 64.0);
    }
    return errors;
  }

  /// The greatest ratio of an error to what is allowed.
  [[nodiscard]] double measure(const StagedFormula &staged, std::span<const double> allowed) const {
    Dice dice(rows.count);
    return compare(
        staged.formula, staged.renamed, allowed, rows, [&](NodeId id, std::span<double> values) {
          if (const Node &node = staged.formula.nodes[id]; isFunction(node, Settle))
            for (const double tolerance = toDouble(node.coefficients[2]); double &value : values)
              value += tolerance * (dice.roll() - 0.5);
        });
  }

private:
  struct Probe {
    double allowed = HUGE_VAL;
    std::vector<double> expected; ///< NaN where any value will do.
  };

  void watch(NodeId id, double most) {
    probes[id].allowed = std::min(probes[id].allowed, kMeasuredShare * most);
  }

  [[nodiscard]] std::vector<std::vector<NodeId>> findLayers() const {
    const std::vector<uint32_t> &depths = stager.depths;
    const size_t joined =
        std::ranges::max(depths) / (source.maxRows != 0 ? kMostLayersWithTotals : kMostLayers) + 1;
    std::map<std::pair<size_t, Formula::Function>, std::vector<NodeId>> byDepth;
    for (NodeId id = 0; id < source.nodes.size(); ++id)
      if (stager.isApproximated[id])
        byDepth[{depths[id] / joined, source.nodes[id].function}].push_back(id);
    std::vector<std::vector<NodeId>> layers;
    layers.reserve(byDepth.size());
    for (auto &[key, layer] : byDepth)
      layers.push_back(std::move(layer));
    return layers;
  }

  using Errors = std::map<NodeId, double>;

  /// The errors of other rows may not cancel as the samples' do, and there may be more rows. So a
  /// first run, with exact totals, finds the worst that one pass does to a row, and the second adds
  /// that to each total.
  [[nodiscard]] double compare(const TracedFormula &formula, std::span<const NodeId> renamed,
                               std::span<const double> added, const SampleRows &given,
                               const SampleVisitor &disturb) const {
    std::map<NodeId, const Probe *> watched;
    for (const auto &[id, probe] : probes)
      watched[renamed[id]] = &probe;
    const auto run = [&](const std::function<double(const Node &, double)> &errorOfTotal) {
      std::map<NodeId, size_t> rowsSeen;
      Errors errors;
      Magnifier::Run worsened(magnifier, renamed, added);
      runSamples(formula, given, /*marksGaps=*/false, [&](NodeId id, std::span<double> values) {
        disturb(id, values);
        const auto probe = watched.find(id);
        if (const Node &node = formula.nodes[id]; node.isTotal() && isReal(node.type)) {
          const double exact = probe->second->expected.front();
          std::ranges::fill(values, exact + errorOfTotal(node, values.front() - exact));
        }
        worsened.visit(id, values);
        if (probe == watched.end())
          return;
        const auto expected = std::span(probe->second->expected).subspan(rowsSeen[id]);
        rowsSeen[id] += values.size();
        double &error = errors[id];
        for (size_t row = 0; row < values.size(); ++row)
          if (!std::isnan(expected[row]))
            error = std::isnan(values[row])
                        ? HUGE_VAL
                        : std::max(error, std::abs(values[row] - expected[row]));
      });
      return errors;
    };
    const Errors own =
        formula.maxRows != 0 ? run([](const Node &, double) { return 0; }) : Errors();
    Dice dice(given.count);
    double worst = 0;
    for (const auto &[id, error] : run([&](const Node &total, double found) {
           const bool isSum = total.kind == Kind::RowSum;
           const double mean =
               isSum ? found / static_cast<double>(given.count - given.uncounted) : found;
           return (mean + std::copysign(own.at(total.operands[0]), dice.roll() - 0.5)) *
                  (isSum ? static_cast<double>(formula.maxRows) : 1);
         }))
      worst = std::isinf(error) ? error : std::max(worst, error / watched[id]->allowed);
    return worst;
  }

  Stager &stager;
  const TracedFormula &source;
  SampleRows rows;
  Magnifier magnifier;
  std::map<NodeId, Probe> probes;
};

} // namespace

std::optional<StagedFormula> stageByMeasuring(Stager &stager, const SampleRows &rows,
                                              std::span<const Port> outputs) {
  const Measurement measurement(stager, rows, outputs);
  if (!measurement.tellsOfAll())
    return std::nullopt;
  std::vector<double> allowed = measurement.shareOut();
  std::optional<StagedFormula> best;
  for (unsigned trial = 0; trial < kMostTrials; ++trial) {
    StagedFormula staged = stager.build(allowed, /*isMeasured=*/true);
    const double ratio = measurement.measure(staged, allowed);
    if (ratio > 1 && best)
      break;
    if (ratio <= 1)
      best = std::move(staged);
    // A second try at coarser polynomials is worth its time only if they can be much coarser.
    if (ratio <= 1 && (ratio > 0.5 || trial > 0))
      break;
    for (double &error : allowed)
      error *= std::clamp(0.75 / ratio, 1.0 / 64, 4.0);
  }
  return best;
}

} // namespace ringsmith::numbers
