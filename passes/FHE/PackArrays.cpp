// Products of one depth and one shape share a ciphertext, a lane each. Their operands, and the
// outputs, are then affine maps of earlier ciphertexts. Each map is a sum over its diagonals
// (Halevi and Shoup, 2014), with rotations split into baby steps, which are hoisted, and giant
// steps (BSGS).
#include "passes/FHE/LaneBuilder.h"

#include <algorithm>
#include <optional>
#include <set>

namespace ringsmith::fhe {
namespace {

using FormulaKind = Formula::Kind;

/// What a hoisted rotation costs beside another.
constexpr double kBabyStepCost = 0.7;

class Packer : LaneBuilder {
public:
  Packer(const circuit::LocatedFormula &source, std::span<const Port> inputs, uint32_t lanes,
         mlir::OpBuilder &builder)
      : LaneBuilder(source, inputs, builder), lanes(lanes), positions(formula.nodes.size()) {
    Formula::NodeId first = 0;
    for (const Port &port : inputs) {
      for (uint32_t wire = 0; !port.isPublic && wire < port.wires(); ++wire) {
        if (wire % lanes == 0)
          track(addInput(first + wire), Sizes(lanes, std::abs(port.number->padding().get_d())));
        positions[first + wire] = {static_cast<Id>(sizes.size() - 1), wire % lanes};
        sizes.back()[wire % lanes] = upperBound(port.number->range);
      }
      first += port.wires();
    }
  }

  LaidOut run(std::span<const Port> outputs) && {
    const std::vector<uint32_t> depths = productDepths(formula);
    std::map<uint32_t, std::vector<Formula::NodeId>> layers;
    for (Formula::NodeId node = 0; node < formula.nodes.size(); ++node)
      if (formula.nodes[node].kind == FormulaKind::Product && !isPublic(node))
        layers[depths[node]].push_back(node);
    for (const auto &[depth, products] : layers)
      for (const Lanes &group : arrange(products))
        multiply(group);

    std::vector<Id> results;
    auto wire = formula.outputs.begin();
    for (const Port &port : outputs)
      for (size_t first = 0; first < port.wires(); first += lanes) {
        Lanes wanted;
        while (wanted.size() < std::min<size_t>(lanes, port.wires() - first)) {
          const uint32_t lane = wanted.size();
          wanted[lane] = *wire++;
        }
        const Id value = gather(wanted);
        results.push_back(isPlaintext(value) ? combine({{value, 1}}, 0, wanted[0]) : value);
      }
    return finish(results);
  }

private:
  struct SlotPosition {
    Id vector;
    uint32_t lane;
  };
  using Lanes = std::map<uint32_t, Formula::NodeId>; ///< The lanes that are used.
  /// Bounds on each lane. Unused ones hold what falls into them, and must not overflow either.
  using Sizes = std::vector<double>;
  using Weighted = std::vector<std::pair<Id, Number>>;
  using Diagonal = std::map<uint32_t, Number>;                ///< By the lane of the result.
  using Matrix = std::map<std::pair<Id, uint32_t>, Diagonal>; ///< By source and rotation.

  Id track(Id value, Sizes bounds) {
    sizes.push_back(std::move(bounds));
    return promiseSizes(value);
  }

  Id promiseSizes(Id value) {
    return withBound(value, std::ranges::max(sizes[value]) * (1 + 0x1p-40));
  }

  Id combine(const Weighted &terms, const Number &constant, Formula::NodeId origin) {
    Sizes bounds(lanes, std::abs(constant.get_d()));
    for (const auto &[term, coefficient] : terms)
      for (uint32_t lane = 0; lane < lanes; ++lane)
        bounds[lane] += std::abs(coefficient.get_d()) * sizes[term][lane];
    return track(addCombine(terms, constant, origin), std::move(bounds));
  }

  Id sum(const Weighted &terms, const Number &constant, Formula::NodeId origin) {
    const bool isOneTerm = terms.size() == 1 && terms[0].second == 1 && constant == 0;
    return isOneTerm ? terms[0].first : combine(terms, constant, origin);
  }

  Id product(Id lhs, Id rhs, Formula::NodeId origin) {
    Sizes bounds(lanes);
    for (uint32_t lane = 0; lane < lanes; ++lane)
      if (sizes[lhs][lane] != 0 && sizes[rhs][lane] != 0)
        bounds[lane] = sizes[lhs][lane] * sizes[rhs][lane];
    return track(addProduct(lhs, rhs, origin), std::move(bounds));
  }

  Id rotate(Id vector, uint32_t steps, Formula::NodeId origin) {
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
  Id constant(const Diagonal &diagonal, uint32_t steps, Formula::NodeId origin) {
    std::vector<Number> numbers(lanes);
    Sizes bounds(lanes);
    for (const auto &[lane, coefficient] : diagonal) {
      numbers[(lane + steps) % lanes] = coefficient;
      bounds[(lane + steps) % lanes] = std::abs(coefficient.get_d());
    }
    return track(addConstant(numbers, origin), std::move(bounds));
  }

  Id plaintext(const std::map<uint32_t, Affine> &sums, const Lanes &wanted) {
    const Formula::NodeId origin = wanted.begin()->second;
    std::vector<Formula::NodeId> nodes(lanes, addToClear(Affine{}, origin));
    Sizes bounds(lanes);
    for (const auto &[lane, affine] : sums) {
      nodes[lane] = addToClear(affine, wanted.at(lane));
      bounds[lane] = upperBound(clear.formula.nodes[nodes[lane]].type.range);
    }
    sizes.push_back(std::move(bounds));
    return addPlaintext(nodes, origin);
  }

  /// A node in terms of public nodes and of those that have a position.
  [[nodiscard]] Affine expand(Formula::NodeId node) const {
    Affine result;
    std::map<Formula::NodeId, Number> open{{node, 1}};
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

  [[nodiscard]] uint32_t babySteps(const Matrix &matrix) const {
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

  /// The terms whose sum is the matrix times its sources. A diagonal that is the same in all `used`
  /// lanes is a coefficient, and takes no product.
  Weighted apply(const Matrix &matrix, size_t used, Formula::NodeId origin) {
    const uint32_t babies = babySteps(matrix);
    std::map<uint32_t, Weighted> byGiantStep;
    for (const auto &[place, diagonal] : matrix) {
      const uint32_t giant = place.second - place.second % babies;
      const Id turned = rotate(place.first, place.second % babies, origin);
      const Number &first = diagonal.begin()->second;
      if (static_cast<size_t>(std::ranges::count(diagonal, first, &Diagonal::value_type::second)) ==
          used)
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

  Id gather(const Lanes &wanted) {
    if (const auto known = gathered.find(wanted); known != gathered.end())
      return known->second;
    const Formula::NodeId origin = wanted.begin()->second;
    Matrix matrix;
    std::map<uint32_t, Affine> known;
    bool needsPlaintext = false;
    for (const auto &[lane, node] : wanted) {
      Affine secret = expand(node);
      Affine &rest = known[lane] = takePublicTerms(secret);
      rest.constant = secret.constant;
      needsPlaintext |= !rest.terms.empty() || rest.constant != known.begin()->second.constant;
      for (const auto &[term, coefficient] : secret.terms) {
        const SlotPosition position = positions[term].value();
        matrix[{position.vector, (position.lane - lane) % lanes}][lane] +=
            coefficient; // Equal nodes share a position.
      }
    }
    Weighted terms = apply(matrix, wanted.size(), origin);
    if (needsPlaintext)
      terms.emplace_back(plaintext(known, wanted), 1);
    const Id value = sum(terms, needsPlaintext ? 0 : known.begin()->second.constant, origin);
    if (!isPlaintext(value))
      notePositions(wanted, value);
    return gathered[wanted] = value;
  }

  void notePositions(const Lanes &nodes, Id vector) {
    for (const auto &[lane, node] : nodes) {
      if (!positions[node] && !isPublic(node))
        positions[node] = {vector, lane};
      sizes[vector][lane] = std::min(sizes[vector][lane], boundOf(node));
    }
    promiseSizes(vector);
  }

  /// A product's operands, a public one last.
  [[nodiscard]] std::pair<Formula::NodeId, Formula::NodeId> operandsOf(Formula::NodeId node) const {
    const std::vector<Formula::NodeId> &both = formula.nodes[node].operands;
    return isPublic(both[0]) ? std::pair(both[1], both[0]) : std::pair(both[0], both[1]);
  }

  /// Groups products that read the same ciphertexts. One that reads a single lane stays in it.
  [[nodiscard]] std::vector<Lanes> arrange(const std::vector<Formula::NodeId> &products) const {
    std::map<std::tuple<std::set<Id>, std::set<Id>, bool>, std::vector<Lanes>> shapes;
    for (const Formula::NodeId node : products) {
      std::set<uint32_t> read;
      auto sources = [&](Formula::NodeId operand) {
        std::set<Id> vectors;
        for (const auto &[term, coefficient] : expand(operand).terms)
          if (const std::optional<SlotPosition> &position = positions[term]) {
            vectors.insert(position->vector);
            read.insert(position->lane);
          }
        return vectors;
      };
      const auto [lhs, rhs] = operandsOf(node);
      std::vector<Lanes> &groups = shapes[{sources(lhs), sources(rhs), lhs == rhs}];
      auto group = std::ranges::find_if(groups, [&](const Lanes &taken) {
        return read.size() == 1 ? !taken.contains(*read.begin()) : taken.size() < lanes;
      });
      Lanes &chosen = group != groups.end() ? *group : groups.emplace_back();
      uint32_t lane = read.size() == 1 ? *read.begin() : 0;
      while (chosen.contains(lane))
        ++lane;
      chosen[lane] = node;
    }
    std::vector<Lanes> all;
    for (const auto &[shape, groups] : shapes)
      all.insert(all.end(), groups.begin(), groups.end());
    return all;
  }

  void multiply(const Lanes &products) {
    Lanes lhs;
    Lanes rhs;
    for (const auto &[lane, node] : products)
      std::tie(lhs[lane], rhs[lane]) = operandsOf(node);
    const Formula::NodeId origin = products.begin()->second;
    Id first = gather(lhs);
    if (isPlaintext(first)) // Its secret terms have cancelled.
      first = combine({{first, 1}}, 0, origin);
    notePositions(products, product(first, gather(rhs), origin));
  }

  uint32_t lanes;
  std::vector<std::optional<SlotPosition>> positions;
  std::vector<Sizes> sizes; ///< For each node of the program.
  std::map<std::pair<Id, uint32_t>, Id> rotations;
  std::map<Lanes, Id> gathered;
};

} // namespace

LaidOut packArrays(const circuit::LocatedFormula &source, std::span<const Port> inputs,
                   std::span<const Port> outputs, uint32_t lanes, mlir::OpBuilder &builder) {
  return Packer(source, inputs, lanes, builder).run(outputs);
}

size_t widestLayer(const Formula &formula, std::span<const Port> inputs,
                   std::span<const Port> outputs) {
  const std::vector<uint32_t> depths = productDepths(formula);
  std::map<uint32_t, size_t> counts;
  size_t widest = 1;
  for (Formula::NodeId node = 0; node < formula.nodes.size(); ++node)
    if (formula.nodes[node].kind == FormulaKind::Product)
      widest = std::max(widest, ++counts[depths[node]]);
  for (const std::span<const Port> ports : {inputs, outputs})
    for (const Port &port : ports)
      widest = std::max(widest, port.wires());
  return widest;
}

} // namespace ringsmith::fhe
