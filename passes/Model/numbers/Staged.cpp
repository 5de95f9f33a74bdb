#include "passes/Model/numbers/Staged.h"

#include "passes/Model/numbers/Budget.h"
#include "passes/Model/numbers/Errors.h"
#include "passes/Model/numbers/Functions.h"
#include "passes/Model/numbers/Iterations.h"
#include "passes/Model/numbers/LookupTable.h"

#include <array>
#include <cmath>
#include <numeric>

namespace ringsmith::numbers {
namespace {

/// Past these degrees, a composition or an iteration takes fewer products.
constexpr size_t kMostAbsDegree = 256;
constexpr size_t kMostReciprocalDegree = 32;
/// Noise takes this share of what a function may add to its error.
constexpr double kShareOfNoise = 0.5;
/// No error is allowed to be a greater share of a range, which it would widen for all that follows.
constexpr double kCoarsest = 1.0 / 16;

/// To a power of 2^(1/4), so that alike functions share their polynomials.
double roundDown(double error) { return std::exp2(std::floor(4 * std::log2(error)) / 4); }

/// Never 0, so that some error is allowed.
double sizeOfRange(Bounds range) {
  return range.magnitude() > 0 ? std::max(range.width(), range.magnitude()) : 1;
}

} // namespace

class Stager::Builder {
public:
  /// What the functions of one layer need. If they then share a polynomial, they can share a
  /// ciphertext.
  struct LayerNeeds {
    Bounds domain{HUGE_VAL, -HUGE_VAL};
    double room = HUGE_VAL;
  };
  using Layers = std::map<std::pair<uint32_t, Formula::Function>, LayerNeeds>;

  Builder(Stager &stager, std::span<const double> allowed, bool isMeasured, Layers &layers)
      : stager(stager), source(stager.source), allowed(allowed), isMeasured(isMeasured),
        known(layers), layers(layers), errors(source.nodes.size()), excesses(source.nodes.size()) {}

  StagedFormula run() && {
    std::vector<NodeId> renamed(source.nodes.size());
    std::iota(renamed.begin(), renamed.end(), 0);
    TracedFormula formula = source.rebuild([&](TracedFormula &built, NodeId id, Node node) {
      if (stager.isApproximated[id])
        return renamed[id] = replace(built, id, node);
      errors[id] = inheritError(source, id, errors);
      excesses[id] = inheritError(source, id, excesses);
      if (isFunction(node, Assume) && excesses[id] != 0)
        node.coefficients = {node.coefficients[0] - excesses[id],
                             node.coefficients[1] + excesses[id]};
      return renamed[id] = built.add(std::move(node), source.origins[id]);
    });
    return {std::move(formula), std::move(renamed), std::move(errors), std::move(breaches),
            hasSquarings};
  }

private:
  struct Value {
    NodeId node;
    Bounds range;
    double error = 0; ///< Beyond what the noise and the errors of its operands cause.
  };

  /// Where the computed value lies.
  [[nodiscard]] Bounds reachOf(NodeId id) const {
    return Bounds::of(source.nodes[id].type.range).widened(excesses[id]);
  }

  [[nodiscard]] Bounds reachOfOperands(NodeId id) const {
    Bounds hull = reachOf(source.nodes[id].operands[0]);
    for (const NodeId operand : source.nodes[id].operands)
      hull = hull.hull(reachOf(operand));
    return hull;
  }

  template <typename T>
  static T require(std::optional<T> made, NodeId id) {
    if (!made)
      throw TooSharp{id};
    return *std::move(made);
  }

  NodeId replace(TracedFormula &built, NodeId id, const Node &node) {
    double inherited = 0;
    for (const NodeId operand : source.nodes[id].operands)
      inherited = std::max(inherited, errors[operand]);
    if (!std::isfinite(reachOfOperands(id).width()))
      throw TooSharp{id};
    const Value value = node.function == Table   ? lookUp(built, id, node.operands[0], inherited)
                        : node.function == Check ? check(built, id, node.operands[0], inherited)
                                                 : follow(built, id, node, inherited);
    const Bounds exact = Bounds::of(node.type.range);
    excesses[id] = std::max({exact.low - value.range.low, value.range.high - exact.high, 0.0});
    errors[id] = isMeasured ? 0 : std::min(value.error, exact.width() + excesses[id]);
    return value.node;
  }

  Value lookUp(TracedFormula &built, NodeId id, NodeId x, double inherited) {
    const Node &node = source.nodes[id];
    const double moved = inheritError(source, id, errors);
    if (!(moved < allowed[id]))
      throw TooSharp{id};
    const LookupTable table =
        designTable(stager.tables[node.constant.get_num().get_ui()], stager.set, inherited);
    return {addLookup(built, x, table, stager.set, source.origins[id]),
            Bounds::of(node.type.range).widened(table.error), table.error};
  }

  Value check(TracedFormula &built, NodeId id, NodeId x, double inherited) {
    Guard guard = Guard::of(source.nodes[id]);
    const bool countsAsError = guard.narrower() == 0;
    for (double *band : {&guard.below, &guard.above})
      if (*band == 0)
        *band = std::min(allowed[id], guard.range.width() / 4);
    const double tolerance = std::min(guard.narrower() / 32, (allowed[id] - inherited) / 2);
    // The check magnifies noise more than squarings do. With a copy of its own, only that has the
    // bits for it.
    const double copying = stager.jumps == Jumps::Squared && !countsAsError ? tolerance : 0;
    if (!(tolerance > 0) || inherited + tolerance + copying > guard.narrower() / 4)
      throw TooSharp{id};
    const Bounds given = reachOfOperands(id).widened(tolerance);
    const Bounds most = guard.reach(0.75).widened(copying);
    const Bounds range{std::clamp(given.low, most.low, most.high),
                       std::clamp(given.high, most.low, most.high)};
    RealBuilder builder(built, source.origins[id]);
    const NodeId settled = builder.settle(x, range, tolerance);
    if (!guard.reach(0.25).contains(given))
      breaches.watch(copying == 0 ? settled
                                  : builder.settle(settled, range.widened(copying), copying),
                     guard, source.origins[id], stager.feedsTotal[id]);
    return {settled, range,
            countsAsError ? std::max(guard.narrower(), inherited + tolerance)
                          : inherited + tolerance};
  }

  /// The noise that the operands may have.
  [[nodiscard]] double chooseTolerance(NodeId id, double inherited, const Interval &domain) const {
    const Node &node = source.nodes[id];
    if (std::ranges::all_of(node.operands, [&](NodeId each) {
          // Squarings settle after a few levels anyway.
          if (const Node &shifted = source.nodes[each];
              stager.jumps == Jumps::Squared && node.function == Step &&
              shifted.kind == Kind::Sum && shifted.operands.size() == 1)
            each = shifted.operands[0];
          return !stager.isSecret[each] || isFunction(source.nodes[each], Check);
        }))
      return 0;
    const double widest = sizeOfRange(reachOfOperands(id)) * kCoarsest * kCoarsest;
    if (node.function == Step)
      return std::min(toDouble(node.coefficients[0]) / 16, widest);
    const double moved = boundMovement(node, domain, inherited);
    const double tolerance = std::min(
        invertMovement(node, domain, std::lerp(moved, allowed[id], kShareOfNoise)) - inherited,
        widest);
    if (!(tolerance > 0))
      throw TooSharp{id};
    return roundDown(tolerance);
  }

  Value follow(TracedFormula &built, NodeId id, const Node &node, double inherited) {
    RealBuilder builder(built, source.origins[id]);
    const Interval &exact = source.nodes[source.nodes[id].operands[0]].type.range;
    const double tolerance = chooseTolerance(id, inherited, exact);
    const auto settle = [&](NodeId x, Bounds range) {
      return tolerance == 0 ? x : builder.settle(x, range.widened(tolerance), tolerance);
    };
    const Bounds reach = reachOfOperands(id);
    const double moved =
        node.function == Step ? 0 : boundMovement(node, exact, inherited + tolerance);
    const double room = roundDown(std::min(allowed[id] - moved, stager.sizeOf(id) * kCoarsest));
    if (!(room > 0))
      throw TooSharp{id};

    Value value;
    if (node.function == Softmax) {
      std::vector<NodeId> &shares = softmaxes[{node.operands, room}];
      if (shares.empty()) {
        std::vector<NodeId> settled;
        for (size_t position = 0; position < node.operands.size(); ++position) {
          const NodeId operand = source.nodes[id].operands[position];
          settled.push_back(stager.isSecret[operand]
                                ? settle(node.operands[position], reachOf(operand))
                                : node.operands[position]);
        }
        shares = addSoftmax(builder, stager.fitter, settled, reach.widened(tolerance), room);
      }
      if (shares.empty())
        throw TooSharp{id};
      value = {shares[node.coefficients[0].get_num().get_ui()], {0, 1}, room};
    } else if (node.function == Max) {
      value = maximum(builder, id, node, settle, tolerance, room);
    } else {
      const NodeId x = settle(node.operands[0], reach);
      const Bounds domain = reach.widened(tolerance);
      value = node.function == Step  ? jump(builder, id, x, domain, inherited + tolerance, room)
              : node.function == Abs ? absolute(builder, id, x, domain, room)
                                     : smooth(builder, id, x, domain, room);
    }
    value.range = value.range.widened(value.error);
    return {builder.assume(value.node, value.range), value.range, moved + value.error};
  }

  /// Makes a domain and an error those of the layer, unless that would cost many more products.
  void conform(NodeId id, Bounds &domain, double &room) {
    constexpr double kMostWidening = 4;
    constexpr double kMostTightening = 16;
    const std::pair key(stager.depths[id], source.nodes[id].function);
    LayerNeeds &needs = layers[key];
    needs = {needs.domain.hull(domain), std::min(needs.room, room)};
    if (const auto found = known.find(key);
        found != known.end() && !hasDomain(source.nodes[id]) && source.nodes[id].function != Exp &&
        found->second.domain.width() <= kMostWidening * domain.width() &&
        kMostTightening * found->second.room >= room) {
      domain = domain.hull(found->second.domain);
      room = std::min(room, found->second.room);
    }
  }

  /// max(a, b) is b + (d + |d|) / 2 for d = a - b, so only d is settled.
  Value maximum(RealBuilder &builder, NodeId id, const Node &node, const auto &settle,
                double tolerance, double room) {
    const std::vector<NodeId> &sides = source.nodes[id].operands;
    const size_t base = stager.isSecret[sides[0]] ? 1 : 0;
    const Bounds a = reachOf(sides[1 - base]);
    const Bounds b = reachOf(sides[base]);
    const Bounds differences{a.low - b.high, a.high - b.low};
    const NodeId d =
        settle(builder.sum({node.operands[1 - base], node.operands[base]}, std::array{1.0, -1.0}),
               differences);
    const Value distance = absolute(builder, id, d, differences.widened(tolerance), 2 * room);
    return {builder.sum({node.operands[base], d, distance.node}, std::array{1.0, 0.5, 0.5}),
            {std::max(a.low - tolerance, b.low), std::max(a.high + tolerance, b.high)},
            distance.error / 2};
  }

  Value absolute(RealBuilder &builder, NodeId id, NodeId x, Bounds domain, double room) {
    const Bounds range{std::max({domain.low, -domain.high, 0.0}), domain.magnitude()};
    if (domain.low >= 0 || domain.high <= 0)
      return {builder.affine(x, domain.low >= 0 ? 1 : -1), range};
    conform(id, domain, room);
    const double size = Bounds{0, domain.magnitude()}.roundedOut(domain.magnitude() / 32).high;
    const NodeId variable = builder.affine(x, 1 / size);
    // Bernstein's constant over the degree is the least error, so a hopeless fit is not tried.
    if (const double error = roundDown(room / size); error * kMostAbsDegree > 0.28)
      if (const Fit &fit = stager.fitter.find({Abs, -1, 1}, error, kMostAbsDegree);
          fit.error <= error)
        return {builder.affine(builder.polynomial(variable, fit.coefficients), size), range,
                size * fit.error};
    const CompositeSign sign = require(stager.signs.forAbs(roundDown(room / size)), id);
    return {builder.product(x, sign.add(builder, variable)), range, size * sign.errorOfAbs()};
  }

  Value jump(RealBuilder &builder, NodeId id, NodeId x, Bounds domain, double inherited,
             double room) {
    const double gap = toDouble(source.nodes[id].coefficients[0]);
    const double clear = gap - (isMeasured ? gap / 2 : inherited);
    conform(id, domain, room);
    if (stager.jumps == Jumps::Squared) {
      const auto [entry, isNew] = squarings.try_emplace({domain.low, domain.high, clear, room});
      if (isNew)
        entry->second = Squarings::forStep(domain, clear, room);
      if (const std::optional<Squarings> &run = entry->second) {
        hasSquarings = true;
        return {run->add(builder, x), {0, 1}, run->error};
      }
    }
    const CompositeSign sign =
        require(stager.signs.forSign(roundDown(clear / domain.magnitude()), 2 * room), id);
    return {builder.affine(sign.add(builder, builder.affine(x, 1 / domain.magnitude())), 0.5, 0.5),
            {0, 1},
            sign.error / 2};
  }

  Value smooth(RealBuilder &builder, NodeId id, NodeId x, Bounds domain, double room) {
    const Node &node = source.nodes[id];
    if (node.function == Sqrt && domain.low < 0) { // `boundMovement` has allowed for this shift.
      x = builder.affine(x, 1, -domain.low);
      domain = {0, domain.width()};
    }
    if (node.function != Sqrt && hasDomain(node) && domain.contains({0, 0}))
      throw TooSharp{id};
    const Bounds range = Bounds::of(boundFunction(source, id, {domain.low, domain.high}));
    conform(id, domain, room);
    // About 0 these are odd or even, but for a line, which halves a polynomial's terms.
    if (!hasDomain(node) && node.function != Exp && 3 * domain.width() > 4 * domain.magnitude())
      domain = {-domain.magnitude(), domain.magnitude()};
    if (!hasDomain(node))
      domain = domain.roundedOut(domain.width() / 64);
    const Fit &fit =
        stager.fitter.find({node.function, domain.low, domain.high}, room,
                           node.function == Reciprocal ? kMostReciprocalDegree : kMaxDegree);
    if (fit.error <= room)
      return {builder.polynomial(builder.toUnitRange(x, domain), fit.coefficients), range,
              fit.error};
    if (node.function == Sqrt)
      return {require(addRoot(builder, x, domain, room), id), range, room};
    if (node.function != Reciprocal)
      throw TooSharp{id};
    const double sign = domain.low > 0 ? 1 : -1;
    const Bounds sizes = domain.low > 0 ? domain : Bounds{-domain.high, -domain.low};
    return {
        builder.affine(
            require(addReciprocal(builder, builder.affine(x, sign), sizes, room * sizes.low), id),
            sign),
        range, room};
  }

  Stager &stager;
  const TracedFormula &source;
  std::span<const double> allowed;
  bool isMeasured;
  const Layers known; ///< As an earlier run left them.
  Layers &layers;
  std::vector<double> errors;
  /// How far a computed value may lie outside its node's range. That is proved in any case, so no
  /// polynomial ever leaves its domain unnoticed.
  std::vector<double> excesses;
  BreachCounter breaches;
  std::map<std::array<double, 4>, std::optional<Squarings>> squarings;
  bool hasSquarings = false;
  std::map<std::pair<std::vector<NodeId>, double>, std::vector<NodeId>> softmaxes;
};

Stager::Stager(const TracedFormula &written, const std::vector<bool> &secretInputs,
               const TfheParameters &set, Jumps jumps)
    : set(set), jumps(jumps) {
  SampledFormula sampled = sampleTables(addGuards(written, secretInputs, jumps), secretInputs, set,
                                        /*takesOutLines=*/true);
  source = std::move(sampled.formula);
  tables = std::move(sampled.samples);
  isSecret = source.spreadFrom(secretInputs);
  isApproximated = feedsTotal = std::vector<bool>(source.nodes.size());
  for (NodeId id = source.nodes.size(); id-- > 0;) {
    const Node &node = source.nodes[id];
    isApproximated[id] = isSecret[id] && (needsPolynomial(node) || isFunction(node, Check) ||
                                          isFunction(node, Table));
    for (const NodeId operand : node.operands)
      feedsTotal[operand] = feedsTotal[operand] || feedsTotal[id] || node.isTotal();
  }
  depths.resize(source.nodes.size());
  for (NodeId id = 0; id < source.nodes.size(); ++id)
    for (const NodeId operand : source.nodes[id].operands)
      depths[id] = std::max(
          depths[id],
          depths[operand] +
              (isApproximated[operand] && source.nodes[operand].function != Check ? 1 : 0));
}

double Stager::sizeOf(NodeId id) const {
  return sizeOfRange(Bounds::of(source.nodes[id].type.range));
}

StagedFormula Stager::build(std::span<const double> allowed, bool isMeasured) {
  Builder::Layers layers;
  Builder(*this, allowed, isMeasured, layers).run();
  return Builder(*this, allowed, isMeasured, layers).run();
}

} // namespace ringsmith::numbers
