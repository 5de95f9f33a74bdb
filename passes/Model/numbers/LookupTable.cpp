// A repacked slot is y = v + I, for the table's entry v and an unknown integer I. So sin(2 pi y) is
// sin(2 pi v), and a table that holds arcsin(u) / (2 pi) gives back u with no error of its own.
#include "passes/Model/numbers/LookupTable.h"

#include "passes/Model/numbers/Minimax.h"
#include "passes/Model/numbers/Polynomial.h"
#include "runtime/common/netlist/NumberText.h"
#include "runtime/common/params/Lookup.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

namespace ringsmith::numbers {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;
constexpr int kEntryBits = 20;
constexpr unsigned kDigits = 15;

/// sin(2 pi y) is cos(2 pi (y - 1/4)), which doubles its angle so many times from a polynomial.
struct Sine {
  explicit Sine(const TfheParameters &set) : reach(lookup::repackedBound(set) + 1) {
    constexpr double kMostAngle = 13; // At which the degree below leaves 10^-9.
    constexpr size_t kDegree = 30;
    doublings = static_cast<int>(std::ceil(std::log2(kTurn * reach / kMostAngle)));
    const double angle = std::ldexp(kTurn * reach, -doublings);
    cosine = fitMinimax([&](double t) { return std::cos(angle * t); }, kDegree);
    // A doubling has the slope 4 at most. Entries are rounded, too.
    error = 1.01 * std::ldexp(cosine.error, 2 * doublings) +
            kTurn * (lookup::valueError(set) + std::ldexp(1.0, -kEntryBits));
  }

  static const Sine &of(const TfheParameters &set) {
    thread_local std::map<std::pair<uint32_t, double>, Sine> known;
    return known.try_emplace({set.degree, set.lookupDeviations}, set).first->second;
  }

  uint32_t reach;
  int doublings;
  Fit cosine;
  double error;
};

/// What an entry must be near.
struct Demand {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  void add(const Demand &other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
  }
};

/// The first and last point of the domain are at `start` and `start` + `span` turns.
LookupTable layOut(const Samples &samples, const TfheParameters &set, double start, double span,
                   double window) {
  const auto entries = static_cast<int64_t>(set.degree);
  const auto cellAt = [&](double turns) {
    return static_cast<int64_t>(std::floor(turns * 2 * static_cast<double>(entries)));
  };
  const auto [least, greatest] = samples.range();
  const double width = samples.last - samples.first;
  const double rate = width > 0 ? span / width : 0;
  LookupTable table{rate, start - rate * samples.first, (least + greatest) / 2, 0, {}, 0};

  std::vector<Demand> demands(entries);
  const double pieceTurns = span / static_cast<double>(samples.pieces.size());
  for (size_t index = 0; index < samples.pieces.size(); ++index) {
    const Samples::Piece &piece = samples.pieces[index];
    const Demand own{piece.low - table.centre, piece.high - table.centre};
    const double phase = 1 + start + pieceTurns * static_cast<double>(index);
    for (int64_t cell = cellAt(phase - window), last = cellAt(phase + pieceTurns + window);
         cell <= last && !piece.isInGap; ++cell)
      demands[cell % entries].add(cell / entries % 2 == 0 ? own : Demand{-own.high, -own.low});
  }
  for (const Demand &demand : demands) {
    const bool isFree = demand.low > demand.high;
    table.entries.push_back(isFree ? 0 : (demand.low + demand.high) / 2);
    table.amplitude = std::max(table.amplitude, std::abs(table.entries.back()));
    table.error = std::max(table.error, isFree ? 0 : (demand.high - demand.low) / 2);
  }
  for (double &entry : table.entries)
    entry = table.amplitude > 0 ? entry / table.amplitude : 0;
  table.error += table.amplitude * Sine::of(set).error;
  return table;
}

Number toNumber(double value) { return roundToDigits(value, kDigits, Rounding::Nearest); }

} // namespace

LookupTable designTable(const Samples &samples, const TfheParameters &set, double inherited) {
  constexpr double kMostDrift = 0.1; // Of the domain. Past that, a table is of no use.
  const double width = samples.last - samples.first;
  const double drift = width > 0 ? std::min(inherited / width, kMostDrift) : 0;
  const double noise = lookup::phaseWindow(set);
  // Half a turn holds the domain, and a window on each side.
  const double span = (0.5 - 2 * noise - 1.0 / set.degree) / (1 + 2 * drift);
  LookupTable half = layOut(samples, set, (0.5 - span) / 2, span, noise + drift * span);
  LookupTable whole = layOut(samples, set, 0, 1, noise + drift);
  LookupTable &best = whole.error < half.error ? whole : half;
  if (drift == kMostDrift)
    best.error = HUGE_VAL;
  return std::move(best);
}

NodeId addLookup(TracedFormula &formula, NodeId variable, const LookupTable &table,
                 const TfheParameters &set, Origin origin) {
  const auto affine = [&](NodeId node, const Number &factor, const Number &constant) {
    return formula.add(makeSum(realType(), {node}, {factor}, constant), origin);
  };
  std::vector<Number> entries;
  entries.reserve(table.entries.size());
  for (const double entry : table.entries)
    entries.emplace_back(
        std::ldexp(std::round(std::ldexp(std::asin(entry) / kTurn, kEntryBits)), -kEntryBits));
  const NodeId phase = affine(variable, table.turnsPerUnit, table.turnsAtZero);
  const NodeId repacked =
      formula.add(makeFunction(Formula::Function::Lookup, phase, std::move(entries)), origin);

  const Sine &sine = Sine::of(set);
  NodeId value =
      addChebyshevSum(formula, affine(repacked, Number(1, sine.reach), Number(-1, 4 * sine.reach)),
                      sine.cosine.coefficients, origin);
  for (int doubling = 0; doubling < sine.doublings; ++doubling)
    value = affine(formula.add(makeNode(Kind::Product, realType(), {value, value}), origin), 2, -1);
  return affine(value, toNumber(table.amplitude), table.centre);
}

} // namespace ringsmith::numbers
