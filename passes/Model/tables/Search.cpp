#include "passes/Model/tables/Search.h"

#include "passes/Model/tables/ProductCover.h"
#include "passes/Model/tables/SharedGates.h"

#include <bit>

namespace ringsmith {
namespace {

using Literal = Netlist::Literal;

constexpr unsigned kMaxInputs = 6;
constexpr unsigned kMaxInputsWithHelpers = 4;

template <typename Predicate>
Truth tabulate(unsigned inputs, Predicate isOneAt) {
  Truth function = 0;
  for (unsigned point = 0; point < 1U << inputs; ++point)
    function |= Truth{isOneAt(point)} << point;
  return function;
}

/// Sums the latest terms first, so that products meet before inputs join them.
Literal buildSum(SharedGates &gates, std::span<const Literal> terms, Recipe recipe) {
  Literal sum = 0;
  for (size_t index = terms.size(); index-- > 0;)
    if ((recipe >> index & 1) != 0)
      sum = gates.add(sum, terms[index]);
  return sum;
}

std::vector<Literal> buildLayer(SharedGates &gates, std::vector<Literal> terms,
                                const ProductCover &cover) {
  Recipe used = 0;
  for (const Recipe recipe : cover.recipes)
    used |= recipe;
  for (const ProductCover::Product &product : cover.products) {
    Literal literal = 0;
    if ((used >> terms.size() & 1) != 0) {
      const Literal lhs = buildSum(gates, terms, product.lhs);
      literal = gates.multiply(lhs, buildSum(gates, terms, product.rhs));
    }
    terms.push_back(literal);
  }
  std::vector<Literal> results;
  results.reserve(cover.recipes.size());
  for (const Recipe recipe : cover.recipes)
    results.push_back(buildSum(gates, terms, recipe));
  return results;
}

class Searcher {
public:
  explicit Searcher(const TruthTable &table) : inputs(table.inputs) {
    linear.push_back(tabulate(inputs, [](unsigned) { return true; }));
    for (unsigned input = 0; input < inputs; ++input)
      linear.push_back(tabulate(inputs, [&](unsigned point) { return (point >> input & 1) != 0; }));
    for (const std::vector<bool> &values : table.outputs)
      targets.push_back(tabulate(inputs, [&](unsigned point) { return values[point]; }));
  }

  std::optional<Netlist> run() {
    tryHelpers({});
    if (best || inputs > kMaxInputsWithHelpers)
      return best;
    const std::vector<Truth> forms = listQuadraticForms();
    for (size_t form = 1; form < forms.size(); ++form)
      tryHelpers({forms[form]});
    if (best)
      return best;
    for (size_t first = 1; first < forms.size(); ++first)
      for (size_t second = first + 1; second < forms.size(); ++second)
        if (second < (first ^ second)) // One basis for each plane.
          tryHelpers({forms[first], forms[second]});
    return best;
  }

private:
  /// Entry i is the sum of the quadratic monomials that the bits of i name.
  [[nodiscard]] std::vector<Truth> listQuadraticForms() const {
    std::vector<Truth> monomials;
    for (unsigned first = 1; first <= inputs; ++first)
      for (unsigned second = first + 1; second <= inputs; ++second)
        monomials.push_back(linear[first] & linear[second]);
    std::vector<Truth> forms;
    forms.reserve(size_t{1} << monomials.size());
    for (Recipe recipe = 0; recipe < Recipe{1} << monomials.size(); ++recipe)
      forms.push_back(sumOf(monomials, recipe));
    return forms;
  }

  void tryHelpers(const std::vector<Truth> &helpers) {
    std::vector<Truth> operands = linear;
    operands.insert(operands.end(), helpers.begin(), helpers.end());
    const std::optional<ProductCover> second = coverByProducts(operands, targets);
    const std::optional<ProductCover> first = second ? coverByProducts(linear, helpers) : second;
    if (!first || !second)
      return;

    SharedGates gates(inputs);
    std::vector<Literal> terms{1};
    for (unsigned input = 0; input < inputs; ++input)
      terms.push_back(Netlist::input(input));
    for (const Literal helper : buildLayer(gates, terms, *first))
      terms.push_back(helper);
    Netlist netlist = gates.finish(buildLayer(gates, terms, *second));

    // A product of inputs alone is a level above the rest of its sum, and must be brought down.
    const auto isEarly = [&](const ProductCover::Product &product) {
      return (product.lhs | product.rhs) >> linear.size() == 0;
    };
    const Cost cost{std::ranges::count(netlist.gates, Netlist::Kind::And, &Netlist::Gate::kind),
                    std::ranges::count_if(second->products, isEarly), netlist.gates.size()};
    if (!best || cost < leastCost) {
      best = std::move(netlist);
      leastCost = cost;
    }
  }

  /// ANDs, then early products, then all gates.
  using Cost = std::tuple<int64_t, int64_t, size_t>;

  unsigned inputs;
  std::vector<Truth> linear; ///< The constant 1, then the inputs.
  std::vector<Truth> targets;
  std::optional<Netlist> best;
  Cost leastCost;
};

} // namespace

std::optional<Netlist> searchForGates(const TruthTable &table) {
  return table.inputs <= kMaxInputs ? Searcher(table).run() : std::nullopt;
}

} // namespace ringsmith
