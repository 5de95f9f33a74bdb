#include "passes/FHE/PackedValues.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace ringsmith::fhe {

/// What a hoisted rotation costs beside another.
constexpr double kBabyStepCost = 0.7;

PackedValues::PackedValues(const circuit::LocatedFormula &source, std::span<const Port> inputs,
                           uint32_t lanes, uint32_t rowLanes, mlir::OpBuilder &builder)
    : LaneBuilder(source, inputs, rowLanes, builder), lanes(lanes), repeats(hasStages(formula)),
      positions(formula.nodes.size()) {
  NodeId first = 0;
  for (const Port &port : inputs) {
    for (uint32_t wire = 0; !port.isPublic && wire < port.wires(); ++wire) {
      if (wire % rowLanes == 0)
        track(addInput(first + wire), Sizes(rowLanes, std::abs(port.number->padding().get_d())));
      const auto vector = static_cast<Id>(sizes.size() - 1);
      positions[first + wire] = {vector, {wire % rowLanes}};
      sizes.back()[wire % rowLanes] = upperBound(port.number->range);
      if (wire % rowLanes == rowLanes - 1)
        periods[vector] = rowLanes;
    }
    first += port.wires();
  }
}

PackedValues::Id PackedValues::track(Id value, Sizes bounds) {
  sizes.resize(std::max<size_t>(sizes.size(), value + 1));
  sizes[value] = std::move(bounds);
  return promiseSizes(value);
}

PackedValues::Id PackedValues::promiseSizes(Id value) {
  return withBound(value, std::ranges::max(sizes[value]) * (1 + 0x1p-40));
}

PackedValues::Id PackedValues::combine(const Weighted &terms, const Number &constant,
                                       NodeId origin) {
  Sizes bounds(lanes, std::abs(constant.get_d()));
  for (const auto &[term, coefficient] : terms)
    for (uint32_t lane = 0; lane < lanes; ++lane)
      bounds[lane] += std::abs(coefficient.get_d()) * sizes[term][lane];
  return track(addCombine(terms, constant, origin), std::move(bounds));
}

PackedValues::Id PackedValues::sum(const Weighted &terms, const Number &constant, NodeId origin) {
  const bool isOneTerm = terms.size() == 1 && terms[0].second == 1 && constant == 0;
  return isOneTerm ? terms[0].first : combine(terms, constant, origin);
}

PackedValues::Id PackedValues::product(Id lhs, Id rhs, NodeId origin) {
  Sizes bounds(lanes);
  for (uint32_t lane = 0; lane < lanes; ++lane)
    if (sizes[lhs][lane] != 0 && sizes[rhs][lane] != 0)
      bounds[lane] = sizes[lhs][lane] * sizes[rhs][lane];
  return track(addProduct(lhs, rhs, origin), std::move(bounds));
}

PackedValues::Id PackedValues::rotate(Id vector, uint32_t steps, NodeId origin) {
  if (steps == 0)
    return vector;
  const auto [known, isNew] = rotations.try_emplace({vector, steps});
  if (isNew) {
    Sizes bounds = sizes[vector];
    std::ranges::rotate(bounds, bounds.begin() + steps);
    known->second = track(addRotation(vector, steps, origin), std::move(bounds));
  }
  return known->second;
}

/// The diagonal as it must be before a rotation by `steps`.
PackedValues::Id PackedValues::constant(const Diagonal &diagonal, uint32_t steps, NodeId origin) {
  std::vector<Number> numbers(lanes);
  Sizes bounds(lanes);
  for (const auto &[lane, coefficient] : diagonal) {
    numbers[(lane + steps) % lanes] = coefficient;
    bounds[(lane + steps) % lanes] = std::abs(coefficient.get_d());
  }
  return track(addConstant(numbers, origin), std::move(bounds));
}

PackedValues::Id PackedValues::plaintext(const std::map<uint32_t, Affine> &sums,
                                         const Lanes &wanted) {
  const NodeId origin = wanted.begin()->second;
  std::vector<NodeId> nodes(lanes, addToClear(Affine{}, origin));
  Sizes bounds(lanes);
  for (const auto &[lane, affine] : sums) {
    nodes[lane] = addToClear(affine, wanted.at(lane));
    bounds[lane] = upperBound(clear.formula.nodes[nodes[lane]].type.range);
  }
  return track(addPlaintext(nodes, origin), std::move(bounds));
}

PackedValues::Affine PackedValues::expand(NodeId node) const {
  Affine result;
  std::map<NodeId, Number> open{{node, 1}};
  while (!open.empty()) {
    const auto last = open.extract(std::prev(open.end()));
    const Formula::Node &source = formula.nodes[last.key()];
    const Number coefficient = reduce(last.mapped(), node);
    if (coefficient == 0)
      continue;
    if (positions[last.key()] || isPublic(last.key())) {
      result.terms[last.key()] = coefficient;
      continue;
    }
    result.constant += coefficient * source.constant;
    for (size_t i = 0; i < source.operands.size(); ++i)
      open[source.operands[i]] += coefficient * source.coefficients[i];
  }
  result.constant = reduce(result.constant, node);
  return result;
}

uint32_t PackedValues::babySteps(const Matrix &matrix) const {
  auto cost = [&](uint32_t babies) {
    std::set<std::pair<Id, uint32_t>> small;
    std::set<uint32_t> large;
    for (const auto &[place, diagonal] : matrix) {
      if (place.second % babies != 0)
        small.emplace(place.first, place.second % babies);
      if (place.second >= babies)
        large.insert(place.second / babies);
    }
    return kBabyStepCost * static_cast<double>(small.size()) + static_cast<double>(large.size());
  };
  uint32_t best = 1;
  for (uint32_t babies = 2; babies <= lanes; babies *= 2)
    best = cost(babies) < cost(best) ? babies : best;
  return best;
}

/// The terms whose sum is the matrix times its sources. A diagonal that is the same in all wanted
/// lanes where its source is not 0 is a coefficient, and takes no product.
PackedValues::Weighted PackedValues::apply(const Matrix &matrix, const Lanes &wanted) {
  const NodeId origin = wanted.begin()->second;
  const uint32_t babies = babySteps(matrix);
  std::map<uint32_t, Weighted> byGiantStep;
  for (const auto &[place, diagonal] : matrix) {
    const uint32_t giant = place.second - place.second % babies;
    const Id turned = rotate(place.first, place.second % babies, origin);
    const Number &first = diagonal.begin()->second;
    const auto takesFirst = [&, &entries = diagonal](uint32_t lane) {
      const auto entry = entries.find(lane);
      return entry != entries.end() ? entry->second == first
                                    : sizes[turned][(lane + giant) % lanes] == 0;
    };
    if (std::ranges::all_of(std::views::keys(wanted), takesFirst))
      byGiantStep[giant].emplace_back(turned, first);
    else
      byGiantStep[giant].emplace_back(product(turned, constant(diagonal, giant, origin), origin),
                                      1);
  }
  if (byGiantStep.size() == 1 && byGiantStep.contains(0))
    return byGiantStep[0];
  Weighted terms;
  for (const auto &[giant, inner] : byGiantStep)
    terms.emplace_back(rotate(sum(inner, 0, origin), giant, origin), 1);
  return terms;
}

uint32_t PackedValues::periodOf(const Lanes &full) const {
  uint32_t period = 1;
  while (!std::ranges::all_of(
      full, [&](const auto &lane) { return lane.second == full.at(lane.first % period); }))
    period *= 2;
  return period;
}

PackedValues::Weighted PackedValues::fold(const Matrix &narrow, const Lanes &wanted,
                                          uint32_t period, uint32_t widest) {
  const NodeId origin = wanted.begin()->second;
  const auto [known, isNew] = folds.try_emplace({narrow, period, widest});
  if (!isNew)
    return known->second;
  Weighted terms = apply(narrow, wanted);
  for (uint32_t steps = period; steps < widest; steps *= 2) {
    const Id partial = sum(terms, 0, origin);
    terms = {{partial, 1}, {rotate(partial, steps, origin), 1}};
  }
  return known->second = terms;
}

/// If the result repeats with a shorter period than some sources, a matrix with only so many
/// diagonals gives their partial sums, which rotations then fold together.
PackedValues::Weighted PackedValues::applyEither(const std::map<uint32_t, Affine> &sums,
                                                 const Lanes &wanted) {
  const uint32_t period = repeats && wanted.size() == lanes ? periodOf(wanted) : lanes;
  const auto periodOfVector = [&](Id vector) {
    return isFull(vector) ? periods.at(vector) : lanes;
  };
  Matrix direct;
  Matrix wide;
  uint32_t widest = 1;
  for (const auto &[lane, secret] : sums)
    for (const auto &[term, coefficient] : secret.terms) {
      const auto &[vector, copies] = positions[term].value();
      const auto next = std::ranges::lower_bound(copies, lane);
      const uint32_t steps = ((next == copies.end() ? copies.front() : *next) - lane) % lanes;
      // Equal nodes share a position.
      (periodOfVector(vector) > period ? wide : direct)[{vector, steps}][lane] += coefficient;
      widest = std::max(widest, periodOfVector(vector));
    }
  if (wide.empty())
    return apply(direct, wanted);

  Matrix narrow;
  for (uint32_t lane = 0; lane < period; ++lane)
    for (const auto &[term, coefficient] : sums.at(lane).terms)
      if (const auto &[vector, copies] = positions[term].value(); periodOfVector(vector) > period)
        for (const uint32_t copy : copies) {
          const uint32_t steps = (copy - lane) % period;
          narrow[{vector, steps}][(copy - steps) % lanes] +=
              coefficient * (lanes / widest) / copies.size();
        }
  if (narrow.size() + std::countr_zero(widest / period) >= wide.size()) {
    direct.merge(wide);
    return apply(direct, wanted);
  }
  Weighted terms = fold(narrow, wanted, period, widest);
  if (!direct.empty())
    llvm::append_range(terms, apply(direct, wanted));
  return terms;
}

PackedValues::Id PackedValues::gather(const Lanes &wanted) {
  if (const auto known = gathered.find(wanted); known != gathered.end())
    return known->second;
  std::map<uint32_t, Affine> secrets;
  std::map<uint32_t, Affine> known;
  bool needsPlaintext = false;
  for (const auto &[lane, node] : wanted) {
    Affine &secret = secrets[lane] = expand(node);
    Affine &rest = known[lane] = takePublicTerms(secret);
    rest.constant = secret.constant;
    needsPlaintext |= !rest.terms.empty() || rest.constant != known.begin()->second.constant;
  }
  Weighted terms = applyEither(secrets, wanted);
  if (needsPlaintext)
    terms.emplace_back(plaintext(known, wanted), 1);
  const Id value =
      sum(terms, needsPlaintext ? 0 : known.begin()->second.constant, wanted.begin()->second);
  if (!isPlaintext(value))
    notePositions(wanted, value);
  return gathered[wanted] = value;
}

PackedValues::Id PackedValues::gatherEncrypted(const Lanes &wanted) {
  const Id value = gather(wanted);
  return isPlaintext(value) ? combine({{value, 1}}, 0, wanted.begin()->second) : value;
}

void PackedValues::notePositions(const Lanes &nodes, Id vector) {
  for (const auto &[lane, node] : nodes) {
    std::optional<Position> &position = positions[node];
    if (!position && !isPublic(node))
      position = {vector, {lane}};
    else if (repeats && position && position->vector == vector && position->copies.back() < lane)
      position->copies.push_back(lane);
    sizes[vector][lane] = std::min(sizes[vector][lane], boundOf(node));
  }
  if (nodes.size() == lanes)
    periods.try_emplace(vector, periodOf(nodes));
  promiseSizes(vector);
}

void PackedValues::adopt(const Lanes &nodes, Id vector, double bound) {
  notePositions(nodes, track(vector, Sizes(lanes, bound)));
}

PackedValues::Sizes PackedValues::boundsOf(const Lanes &nodes) const {
  Sizes bounds(lanes);
  for (const auto &[lane, node] : nodes)
    bounds[lane] = boundOf(node);
  return bounds;
}

PackedValues::Id PackedValues::realPart(Id value, const Lanes &settled) {
  const auto toleranceOf = [&](NodeId node) { return formula.nodes[node].coefficients[2]; };
  const NodeId strictest = std::ranges::min(std::views::values(settled), {}, toleranceOf);
  const uint32_t period = settled.size() == lanes ? periodOf(settled) : lanes;
  return track(addRealPart(value, toleranceOf(strictest), strictest, period % rowLanes),
               boundsOf(settled));
}

PackedValues::Id PackedValues::slotSum(Id value, NodeId total) {
  return track(addSlotSum(value, total), Sizes(lanes, boundOf(total)));
}

/// In the `used` lanes, and 0 between. The check of ranges has its own, which need far fewer bits.
PackedValues::Id PackedValues::rowWeights(Formula::Kind kind, const std::vector<uint32_t> &used,
                                          NodeId origin, bool isCheck) {
  const auto [known, isNew] = weights.try_emplace({kind, used, isCheck});
  if (!isNew)
    return known->second;
  std::vector<NodeId> nodes(lanes, addToClear(Affine{}, origin));
  Sizes bounds(lanes);
  const NodeId weight = addRowWeight(kind, origin);
  for (const uint32_t lane : used)
    std::tie(nodes[lane], bounds[lane]) = std::pair(weight, 1);
  // A sum reaches into two lanes with weights.
  return known->second =
             track(addPlaintext(nodes, origin, kind == Formula::Kind::RowMean ? 2 : INFINITY),
                   std::move(bounds));
}

std::optional<PackedValues::Id> PackedValues::sumRowsThenLanes(NodeId total, bool isCheck) {
  const Affine operand = expand(formula.nodes[total].operands[0]);
  std::map<Id, std::vector<Number>> byLane;
  for (const auto &[term, coefficient] : operand.terms) {
    if (!positions[term] || !isFull(positions[term]->vector))
      return std::nullopt;
    const auto &[vector, copies] = *positions[term];
    for (const uint32_t lane : copies)
      byLane.try_emplace(vector, lanes).first->second[lane] += coefficient / copies.size();
  }
  Weighted terms;
  uint32_t widest = 1;
  for (const auto &[vector, coefficients] : byLane) {
    if (std::ranges::count(coefficients, coefficients.front()) != lanes)
      return std::nullopt;
    terms.emplace_back(vector, coefficients.front());
    widest = std::max(widest, periods.at(vector));
  }
  if (widest <= 2)
    return std::nullopt;
  // Lanes that repeat are added only once.
  for (auto &[vector, coefficient] : terms)
    coefficient *= lanes / widest;
  const Id value = sum(terms, operand.constant / widest, total);
  std::vector<uint32_t> all(lanes);
  std::iota(all.begin(), all.end(), 0);
  const Formula::Kind kind = formula.nodes[total].kind;
  // The analysis bounds a sum by its rows, but would not see that a mean's weights shrink it.
  const Sizes pairs(lanes,
                    kind == Formula::Kind::RowMean ? 2 * std::ranges::max(sizes[value]) : INFINITY);
  Id partial =
      track(addRowSum(product(value, rowWeights(kind, all, total, isCheck), total), total), pairs);
  for (uint32_t steps = 2; steps < widest; steps *= 2)
    partial = combine({{partial, 1}, {rotate(partial, steps, total), 1}}, 0, total);
  return partial;
}

/// `fhe.sum_rows` needs the lanes beside a total to be 0, so even and odd lanes go in turn.
PackedValues::Id PackedValues::rowSums(Id value, const Lanes &totals) {
  const NodeId origin = totals.begin()->second;
  const Sizes own = boundsOf(totals);
  std::array<std::vector<uint32_t>, 2> byParity;
  for (const uint32_t lane : std::views::keys(totals))
    byParity[lane % 2].push_back(lane);
  const auto sumLanes = [&](const std::vector<uint32_t> &used, double most) {
    return track(
        addRowSum(product(value, rowWeights(formula.nodes[origin].kind, used, origin), origin),
                  origin),
        Sizes(lanes, most));
  };
  // If all lanes are alike, the two parts of lanes that any slot sums make a whole one.
  if (totals.size() == lanes && periodOf(totals) == 1)
    return sumLanes(byParity[0], own.front());
  Weighted terms;
  for (const std::vector<uint32_t> &used : byParity) {
    if (used.empty())
      continue;
    Diagonal mask;
    for (const uint32_t lane : used)
      mask[(lane - 1) % lanes] = 1;
    const Id both = sumLanes(used, 2 * std::ranges::max(own));
    terms.emplace_back(product(both, constant(mask, 0, origin), origin), 1);
  }
  return rotate(sum(terms, 0, origin), lanes - 1, origin);
}

} // namespace ringsmith::fhe
