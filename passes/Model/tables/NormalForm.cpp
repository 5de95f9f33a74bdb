#include "passes/Model/tables/NormalForm.h"

#include "passes/Model/tables/SharedGates.h"

#include "llvm/ADT/BitVector.h"

#include <bit>

namespace ringsmith {
namespace {

using Literal = Netlist::Literal;
/// A product of inputs, one bit for each.
using Monomial = uint32_t;
/// A sum of monomials, one bit for each.
using Polynomial = llvm::BitVector;

/// The Moebius transform.
Polynomial toPolynomial(std::vector<bool> values) {
  Polynomial polynomial(values.size());
  for (size_t input = 1; input < values.size(); input *= 2)
    for (size_t point = 0; point < values.size(); ++point)
      if ((point & input) != 0)
        values[point] = values[point] != values[point ^ input];
  for (size_t monomial = 0; monomial < values.size(); ++monomial)
    polynomial[monomial] = values[monomial];
  return polynomial;
}

unsigned getDegree(Monomial monomial) { return std::popcount(monomial); }

Monomial takeLowest(Monomial monomial, unsigned inputs) {
  Monomial rest = monomial;
  for (unsigned taken = 0; taken < inputs; ++taken)
    rest &= rest - 1;
  return monomial ^ rest;
}

struct Product {
  Polynomial left;
  Polynomial right;
};

/// Gaussian elimination: rewrites the sum of monomial * rows[monomial] with independent right
/// factors.
std::vector<Product> reduceRank(const std::map<Monomial, Polynomial> &rows) {
  std::vector<Product> products;
  for (auto [left, right] : rows) {
    for (Product &product : products)
      if (right.test(product.right.find_last())) {
        right ^= product.right;
        product.left.set(left);
      }
    if (right.any())
      products.push_back({Polynomial(right.size()).set(left), right});
  }
  return products;
}

class Factorizer {
public:
  explicit Factorizer(unsigned inputs) : gates(inputs), lowerInputs((1U << (inputs + 1) / 2) - 1) {}

  Netlist run(const TruthTable &table) {
    std::vector<Literal> outputs;
    outputs.reserve(table.outputs.size());
    for (const std::vector<bool> &values : table.outputs)
      outputs.push_back(buildOutput(toPolynomial(values)));
    return gates.finish(std::move(outputs));
  }

private:
  Literal buildOutput(const Polynomial &polynomial) {
    unsigned degree = 2;
    for (const Monomial monomial : polynomial.set_bits())
      degree = std::max(degree, getDegree(monomial));
    const unsigned factorDegree = std::bit_ceil(degree) / 2;

    Polynomial unsplit(polynomial.size());
    std::map<Monomial, Polynomial> rows;
    for (const Monomial monomial : polynomial.set_bits()) {
      const Monomial left = chooseLeftFactor(monomial, factorDegree);
      if (left == 0 || left == monomial)
        unsplit.set(monomial);
      else
        rows.try_emplace(left, polynomial.size()).first->second.set(monomial ^ left);
    }
    Literal sum = buildSum(unsplit);
    for (const Product &product : reduceRank(rows)) {
      const Literal left = buildSum(product.left);
      sum = gates.add(sum, gates.multiply(left, buildSum(product.right)));
    }
    return sum;
  }

  /// The monomial's lower inputs, give or take those that keep both factors within `most`.
  [[nodiscard]] Monomial chooseLeftFactor(Monomial monomial, unsigned most) const {
    const unsigned least = std::max(getDegree(monomial), most) - most;
    return takeLowest(monomial, std::clamp(getDegree(monomial & lowerInputs), least, most));
  }

  Literal buildSum(const Polynomial &polynomial) {
    Literal sum = 0;
    for (const Monomial monomial : polynomial.set_bits())
      sum = gates.add(sum, buildMonomial(monomial));
    return sum;
  }

  Literal buildMonomial(Monomial monomial) {
    if (getDegree(monomial) <= 1)
      return monomial == 0 ? 1 : Netlist::input(std::countr_zero(monomial));
    const Monomial lower = takeLowest(monomial, getDegree(monomial) / 2);
    const Literal left = buildMonomial(lower);
    return gates.multiply(left, buildMonomial(monomial ^ lower));
  }

  SharedGates gates;
  Monomial lowerInputs;
};

} // namespace

Netlist factorNormalForm(const TruthTable &table) { return Factorizer(table.inputs).run(table); }

} // namespace ringsmith
