#include "passes/Model/gates/tfhe/BootstrapNoise.h"

#include "runtime/common/params/Security.h"
#include "runtime/common/params/TorusPacking.h"

#include <bit>
#include <cmath>
#include <map>
#include <numbers>

namespace ringsmith::gates {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
/// No failure is reported as less likely: the model means nothing out there.
constexpr double kLeastLog2Failure = -256;

/// A bit for each cell of half a turn, set if the table's value changes at its start.
uint32_t findChanges(int32_t table, uint32_t half) {
  const auto values = static_cast<uint32_t>(table);
  return (values ^ (values << 1 | (~values >> (half - 1) & 1))) & ((1U << half) - 1);
}

/// In half cells, from the nearest phase that the operands can give to a change in a table.
uint32_t findMargin(const Gate &gate, uint32_t cells) {
  // Changes repeat after half a turn, so all is modulo that: `cells` half cells.
  const auto wrap = [&](int64_t halfCells) { return static_cast<uint32_t>(halfCells) % cells; };
  uint64_t phases = uint64_t{1} << wrap(gate.offset);
  for (const int32_t weight : gate.weights) {
    const uint64_t moved = phases << wrap(2 * int64_t{weight});
    phases |= (moved | moved >> cells) & ((uint64_t{1} << cells) - 1);
  }
  uint32_t changes = 0;
  for (const int32_t table : gate.tables)
    changes |= findChanges(table, cells / 2);
  uint32_t margin = cells;
  for (; phases != 0; phases &= phases - 1)
    for (uint32_t rest = changes; rest != 0; rest &= rest - 1) {
      const uint32_t ahead = wrap(2 * std::countr_zero(rest) - std::countr_zero(phases));
      margin = std::min({margin, ahead, cells - ahead});
    }
  return margin;
}

/// The probability of a Gaussian beyond so many deviations, on either side.
double tailProbability(double deviations) { return std::erfc(deviations / std::numbers::sqrt2); }

} // namespace

TorusModel::TorusModel(const TfheParameters &set, Wire firstRelated)
    : cells(set.cells), sample(set.rotationVariance()),
      source(std::max(sample, set.freshVariance())),
      switches(set.keySwitchVariance() + set.modSwitchVariance()),
      packing(set.packsResults() ? tfhe::packing::variance(set) : 0), firstRelated(firstRelated) {}

double TorusModel::deviations(uint32_t marginHalfCells, double termVariance) const {
  return marginHalfCells / (2.0 * cells) / std::sqrt(termVariance + switches);
}

double requiredDeviations(double events) {
  double enough = 20;
  for (int halvings = 0; halvings < 14; ++halvings)
    if (const double step = std::ldexp(10, -halvings);
        std::log2(events * tailProbability(enough - step)) < kLog2FailureLimit)
      enough -= step;
  return enough;
}

BootstrapNoise analyzeBootstraps(const GateProgram &program, const TorusModel &model) {
  BootstrapNoise noise{std::vector(program.sources, model.source), {}};
  // Wires of one family may have the same noise, so their deviations add. They are the results of
  // rotations by sums of the same families, and their negations.
  std::vector<uint32_t> families(program.sources);
  for (Wire source = 0; source < program.sources; ++source)
    families[source] = std::min(source, model.firstRelated);
  std::map<std::vector<uint32_t>, uint32_t> familyOfTerms;
  for (const Gate &gate : program.gates) {
    if (gate.kind == Gate::Kind::Not) {
      families.push_back(families[gate.operands[0]]);
      noise.variances.push_back(noise.variances[gate.operands[0]]);
      noise.deviations.push_back(kInfinity);
      continue;
    }
    std::map<uint32_t, double> deviationOf;
    for (size_t term = 0; term < gate.operands.size(); ++term)
      deviationOf[families[gate.operands[term]]] +=
          std::abs(static_cast<double>(gate.weights[term])) *
          std::sqrt(noise.variances[gate.operands[term]]);
    double variance = 0;
    std::vector<uint32_t> terms;
    for (const auto &[family, deviation] : deviationOf) {
      variance += deviation * deviation;
      terms.push_back(family);
    }
    noise.deviations.push_back(model.deviations(findMargin(gate, model.cells), variance));
    const uint32_t family =
        familyOfTerms.try_emplace(std::move(terms), gate.firstResult).first->second;
    for (const int32_t table : gate.tables) {
      families.push_back(family);
      noise.variances.push_back(
          model.sample *
          (gate.results() == 1 ? 1 : std::popcount(findChanges(table, model.cells / 2))));
    }
  }
  return noise;
}

Noise boundFailure(const GateProgram &program, const TorusModel &model, uint64_t rows) {
  const BootstrapNoise found = analyzeBootstraps(program, model);
  Noise noise{0, 0, {}};
  double failure = 0;
  double least = kInfinity;
  const auto count = [&](Wire wire, double deviations) {
    failure += tailProbability(deviations);
    noise.weakest = deviations < least ? wire : noise.weakest;
    least = std::min(least, deviations);
  };
  for (size_t gate = 0; gate < program.gates.size(); ++gate)
    count(program.gates[gate].firstResult, found.deviations[gate]);
  for (const Wire output : program.outputs) // Decryption trusts a quarter of a cell.
    count(output, 1 / (4.0 * model.cells) / std::sqrt(found.variances[output]));
  if (model.packing != 0) { // A packed result is decrypted, or is bootstrapped as an input.
    const double toOtherBit = 1.0 / 4 - tfhe::packing::kTrusted + tfhe::packing::kRoom;
    failure += static_cast<double>(program.outputs.size()) *
                   tailProbability(tfhe::packing::kRoom / std::sqrt(model.packing)) +
               static_cast<double>(program.sources) *
                   tailProbability(toOtherBit / std::sqrt(model.packing + model.switches));
  }
  noise.log2Failure =
      std::clamp(std::log2(failure * static_cast<double>(rows)), kLeastLog2Failure, 0.0);
  for (const double variance : found.variances)
    noise.log2Bounds.push_back(std::log2(kBoundDeviations * std::sqrt(variance)));
  return noise;
}

GateResults planFlood(const GateProgram &program, const TorusModel &model, bool floods,
                      bool handsOver) {
  // So far out, all outputs of all rows add less to the failure than `kLeastLog2Failure`.
  constexpr double kUnreachedDeviations = 21;
  const std::vector<double> variances = analyzeBootstraps(program, model).variances;
  double greatest = 0;
  double total = 0;
  for (const Wire output : program.outputs) {
    greatest = std::max(greatest, std::sqrt(variances[output]));
    total += std::sqrt(variances[output]);
  }
  const double margin = 1 / (4.0 * model.cells);
  GateResults results{.addsZero = true, .log2Bounds = {}};
  const bool packs = model.packing != 0;
  const double log2Input = std::log2(kBoundDeviations * std::sqrt(model.source));
  double log2Bound = handsOver ? log2Input : std::ceil(std::log2(kBoundDeviations * greatest));
  if (floods && (packs || !handsOver) && margin > kUnreachedDeviations * greatest) {
    results.flood = margin - kUnreachedDeviations * greatest;
    // A uniform noise that is moved by e is moved by |e| over its width, and |e| has a mean of at
    // most e's deviation.
    results.rowDistance = total / (2 * results.flood);
    log2Bound = std::log2(margin);
  }
  // Whatever its noise, a packed result comes back as an input through a bootstrap.
  results.log2Bounds.assign(program.outputs.size(), packs ? log2Input : log2Bound);
  return results;
}

} // namespace ringsmith::gates
