#include "frontend/onnx/Comparisons.h"

#include "frontend/circ/ExactOperators.h"
#include "frontend/circ/NumberOperators.h"
#include "frontend/circ/RealFunctions.h"
#include "frontend/circ/Tensors.h"

#include <cmath>
#include <numeric>

using namespace mlir;
using ringsmith::circ::Term;

namespace ringsmith::onnx_import {
namespace {

/// Neighbouring doubles have neighbouring ranks.
int64_t toRank(double value) {
  const auto size = llvm::bit_cast<int64_t>(std::abs(value));
  return value < 0 ? -size : size;
}

double fromRank(int64_t rank) {
  const auto size = llvm::bit_cast<double>(std::abs(rank));
  return rank < 0 ? -size : size;
}

Scalar multiplyAll(Scalars &scalars, ArrayRef<Scalar> factors) {
  if (factors.size() <= 1)
    return factors.empty() ? Scalar{1} : factors.front();
  const Scalar left = multiplyAll(scalars, factors.take_front(factors.size() / 2));
  return scalars.multiply(left, multiplyAll(scalars, factors.drop_front(factors.size() / 2)));
}

} // namespace

Scalar deriveFeature(Scalar result, const Scalar &operand, std::function<double(double)> step) {
  constexpr unsigned kMaxSteps = 32;
  const std::shared_ptr<const Feature> from = operand.feature;
  result.feature = nullptr;
  if (from && from->steps < kMaxSteps)
    result.feature = std::make_shared<const Feature>(
        Feature{from->input, from->low, from->high,
                [from, step = std::move(step)](double x) { return step(from->ofInput(x)); },
                from->steps + 1});
  return result;
}

Scalar Comparisons::compare(const Scalar &operand, Relation relation, double bound) {
  switch (relation) {
  case Relation::Less:
    return test(operand, [&](double value) { return value < bound; });
  case Relation::AtMost:
    return test(operand, [&](double value) { return value <= bound; });
  case Relation::Greater:
    return test(operand, [&](double value) { return value > bound; });
  case Relation::AtLeast:
    return test(operand, [&](double value) { return value >= bound; });
  case Relation::Unequal:
    return invert(compare(operand, Relation::Equal, bound));
  default:
    const Scalar isAtMost = compare(operand, Relation::AtMost, bound);
    return both(isAtMost, compare(operand, Relation::AtLeast, bound));
  }
}

/// The test changes its answer at most once over the input's range, at a double that bisection
/// finds.
Scalar Comparisons::test(const Scalar &operand, const std::function<bool(double)> &holds) {
  if (!operand.value)
    return {holds(operand.constant) ? 1.0 : 0.0};
  if (!operand.feature)
    fail(scalars.loc, "this compares a computed value, which cannot be exact; only an input can be "
                      "compared, after any shifts and scalings");
  scalars.spend(64);
  const Feature &feature = *operand.feature;
  const auto holdsAt = [&](int64_t rank) { return holds(feature.ofInput(fromRank(rank))); };
  int64_t before = toRank(feature.low);
  int64_t after = toRank(feature.high);
  const bool holdsBelow = holdsAt(before);
  if (holdsAt(after) == holdsBelow)
    return {holdsBelow ? 1.0 : 0.0};
  for (int64_t middle = 0; (middle = std::midpoint(before, after)) != before;)
    (holdsAt(middle) == holdsBelow ? before : after) = middle;

  const Scalar input{0, feature.input};
  const bool isWhole = Scalars::isExact(input);
  const Scalar bound{isWhole ? std::ceil(fromRank(after)) : fromRank(after)};
  Value &truth = isBelow[{feature.input, toRank(bound.constant)}];
  if (!truth)
    truth = circ::isLess(scalars.emitter, scalars.loc, Term::of(feature.input),
                         isWhole ? scalars.toInteger(bound) : scalars.toReal(bound))
                .value;
  return holdsBelow ? Scalar{0, truth} : invert({0, truth});
}

Scalar Comparisons::invert(const Scalar &truth) {
  return Scalars::of(circ::applyToNumbers(scalars.emitter, scalars.loc, "-", scalars.toInteger({1}),
                                          scalars.toInteger(truth)));
}

Scalar Comparisons::both(const Scalar &lhs, const Scalar &rhs) {
  if (!lhs.value || !rhs.value)
    return (lhs.value ? rhs : lhs).constant == 0 ? Scalar{0} : lhs.value ? lhs : rhs;
  return Scalars::of(circ::applyToNumbers(scalars.emitter, scalars.loc, "*", Term::of(lhs.value),
                                          Term::of(rhs.value)));
}

Scalar findWinner(Scalars &scalars, ArrayRef<Scalar> scores, double gap, bool lastWins) {
  scalars.spend(4 * std::ssize(scores) * std::ssize(scores));
  const std::vector<Term> reals = scalars.toReals(scores);
  // All pairs meet at once, since each round of a tournament would take a comparison's depth.
  std::vector<SmallVector<Scalar>> wins(scores.size());
  for (size_t later = 0; later < scores.size(); ++later)
    for (size_t earlier = 0; earlier < later; ++earlier) {
      wins[later].push_back(Scalars::of(
          circ::compareReals(scalars.emitter, scalars.loc, lastWins ? ">=" : ">", reals[later],
                             reals[earlier], scalars.toReal({gap}), /*isTable=*/false)));
      wins[earlier].push_back(scalars.subtract({1}, wins[later].back()));
    }
  std::vector<Scalar> winners;
  std::vector<double> positions;
  for (const ArrayRef<Scalar> own : wins) {
    positions.push_back(static_cast<double>(winners.size()));
    winners.push_back(multiplyAll(scalars, own));
  }
  Scalar position = scalars.combine(winners, positions);
  position.winners = std::make_shared<const std::vector<Scalar>>(std::move(winners));
  return position;
}

Scalar lookUp(Scalars &scalars, ArrayRef<Scalar> list, const Scalar &position) {
  const int64_t size = std::ssize(list);
  if (!position.value) {
    if (std::isnan(position.constant) || position.constant < static_cast<double>(-size) ||
        position.constant >= static_cast<double>(size))
      fail(scalars.loc, "an index is out of range for an axis of the size ", size);
    return list[(static_cast<int64_t>(position.constant) + size) % size];
  }
  scalars.spend(size);
  if (list.empty() || llvm::any_of(list, isVariable))
    fail(scalars.loc, "an index that depends on the inputs can only choose among constants");
  const auto entries = llvm::map_to_vector(list, std::mem_fn(&Scalar::constant));
  if (position.winners && position.winners->size() <= list.size()) {
    // The winners add up to 1, so this leaves their errors only the differences to multiply.
    const auto steps = llvm::map_to_vector(ArrayRef(entries).take_front(position.winners->size()),
                                           [&](double entry) { return entry - entries[0]; });
    return scalars.combine(*position.winners, steps, entries[0]);
  }
  if (!Scalars::isExact(position))
    fail(scalars.loc, "this index is computed, and is neither exact nor that of an ArgMax");
  const bool isWhole =
      llvm::all_of(entries, [](double entry) { return entry == std::trunc(entry); });
  const auto terms = llvm::map_to_vector(list, [&](const Scalar &entry) {
    return isWhole ? scalars.toInteger(entry) : scalars.toReal(entry);
  });
  const Term table = circ::nestElements(scalars.emitter, scalars.loc, terms, size);
  return Scalars::of(circ::pickItem(scalars.emitter, scalars.loc, table, Term::of(position.value)));
}

} // namespace ringsmith::onnx_import
