#include "frontend/onnx/FixedPoint.h"

#include "dialects/Circuit/Numbers.h"
#include "frontend/circ/ExactOperators.h"
#include "frontend/circ/NumberOperators.h"
#include "frontend/circ/Ordering.h"
#include "frontend/circ/Tensors.h"
#include "runtime/common/netlist/NumberText.h"

#include <cmath>

using namespace mlir;
using ringsmith::circ::Term;

namespace ringsmith::onnx_import {
namespace {

/// A function of a score, in steps of at most `step`, which stays as it is beyond `low` and `high`.
class StepTable {
public:
  StepTable(Scalars &scalars, const Number &unit, double step, double low, double high,
            function_ref<double(double)> function)
      : scalars(scalars) {
    constexpr double kMostEntries = 1 << 20;
    // A power of two, so that dividing by it only drops bits.
    width = std::max(1.0, std::exp2(std::floor(std::log2(step / unit.get_d()))));
    first = std::floor(low / unit.get_d() / width);
    last = std::ceil(high / unit.get_d() / width);
    if (!(last - first < kMostEntries))
      fail(scalars.loc, "its probabilities need a table that is too large; give a wider --within, "
                        "or only the label in --outputs");
    const int64_t count = std::lround(last - first) + 1;
    scalars.spend(count);
    std::vector<Term> entries;
    for (int64_t at = 0; at < count; ++at) {
      const double middle = (first + static_cast<double>(at)) * width + (width - 1) / 2;
      entries.push_back(scalars.toInteger({std::round(function(middle * unit.get_d()))}));
    }
    table = circ::nestElements(scalars.emitter, scalars.loc, entries, count);
  }

  Term operator()(const Term &score) const {
    circ::Emitter &emitter = scalars.emitter;
    const Location loc = scalars.loc;
    Term index = circ::divideExactly(emitter, loc, "div", score, scalars.toInteger({width}));
    index = circ::chooseExtreme(emitter, loc, "max", index, scalars.toInteger({first}));
    index = circ::chooseExtreme(emitter, loc, "min", index, scalars.toInteger({last}));
    return circ::pickItem(
        emitter, loc, table,
        circ::applyToNumbers(emitter, loc, "-", index, scalars.toInteger({first})));
  }

private:
  Scalars &scalars;
  double width; ///< The units in a step.
  double first;
  double last;
  Term table;
};

/// A probability is of no use with less.
double boundPrecision(const Number &precision) { return std::min(precision.get_d(), 0.25); }

} // namespace

long placesFor(const Number &bound) {
  long places = 0;
  while (powerOfTen(-places) > bound)
    ++places;
  return places;
}

Term toDecimal(Scalars &scalars, const Term &integer, const Number &unit) {
  const Type decimal = getScalarType(scalars.loc.getContext(), circuit::NotationKind::Decimal);
  return circ::applyToNumbers(scalars.emitter, scalars.loc, "*", integer,
                              Term::ofNumber(decimal, unit));
}

// A step costs an eighth of the precision, the tails a quarter, and rounding a half.
std::vector<Term> logistic(Scalars &scalars, const FixedScores &scores, const Number &precision) {
  const double error = boundPrecision(precision);
  const Number one = powerOfTen(placesFor(std::min(precision, Number(1, 4))));
  const double reach = std::log(4 / error);
  const StepTable table(scalars, scores.unit, error, -reach, reach,
                        [&](double x) { return one.get_d() / (1 + std::exp(-x)); });
  std::vector<Term> results;
  results.reserve(scores.integers.size());
  for (const Term &score : scores.integers)
    results.push_back(toDecimal(scalars, table(score), 1 / one));
  return results;
}

// The steps cost a quarter of the precision, the table's rounding and tail an eighth, and the
// quotient's rounding a half.
std::vector<Term> softmax(Scalars &scalars, const FixedScores &scores, const Number &precision) {
  circ::Emitter &emitter = scalars.emitter;
  const Location loc = scalars.loc;
  const auto compute = [&](const Term &lhs, StringRef symbol, const Term &rhs) {
    return circ::applyToNumbers(emitter, loc, symbol, lhs, rhs);
  };
  const double error = boundPrecision(precision);
  const double top = 8 * static_cast<double>(scores.integers.size()) / error;
  const StepTable table(scalars, scores.unit, error, 0, std::log(top),
                        [&](double lag) { return std::max(1.0, top * std::exp(-lag)); });
  const Term best = circ::orderArray(
      emitter, loc, "max",
      circ::nestElements(emitter, loc, scores.integers, std::ssize(scores.integers)));
  std::vector<Term> powers;
  Term total = scalars.toInteger({0});
  for (const Term &score : scores.integers) {
    powers.push_back(table(compute(best, "-", score)));
    total = compute(total, "+", powers.back());
  }
  const Number unit = powerOfTen(-placesFor(std::min(precision, Number(1, 4)) / 2));
  const Term one = scalars.toInteger({Number(1 / unit).get_d()});
  std::vector<Term> shares;
  for (const Term &power : powers) {
    const Term share = circ::divideExactly(emitter, loc, "div", compute(power, "*", one), total);
    shares.push_back(
        toDecimal(scalars, circ::chooseExtreme(emitter, loc, "min", share, one), unit));
  }
  return shares;
}

} // namespace ringsmith::onnx_import
