#include "passes/Model/levelled/NumberAnalysis.h"

#include "passes/Model/levelled/Noise.h"
#include "runtime/common/netlist/Formula.h"
#include "runtime/common/params/bootstrap/Plan.h"

#include <algorithm>
#include <bit>

namespace ringsmith {
namespace {

using Kind = Dataflow::Kind;

std::unique_ptr<NumberScheme> makeModel(const Parameters &parameters, const NoiseScale &scale) {
  switch (parameters.scheme) {
  case SchemeKind::Bgv:
    return makeBgvModel(plainModulusOf(parameters), scale);
  case SchemeKind::Bfv:
    return makeBfvModel(plainModulusOf(parameters), scale);
  case SchemeKind::Ckks:
  case SchemeKind::Ntru: // It holds no numbers, as `Parameters::validate` checks.
    break;
  }
  return makeCkksModel(scale);
}

} // namespace

std::vector<Real> messageBounds(const NumberGraph &program) {
  const Dataflow &graph = program.graph;
  std::vector<Real> bounds(graph.size(), INFINITY);
  for (NodeId node = 0; node < graph.size(); ++node) {
    const std::span<const NodeId> operands = graph.operands(node);
    const NumberGraph::Facts &facts = program.facts[node];
    Real &bound = bounds[node];
    if (graph.kind(node) == Kind::Combine) {
      bound = std::abs(toReal(facts.sum.constant));
      for (size_t i = 0; i < operands.size(); ++i)
        bound += std::abs(toReal(facts.sum.coefficients[i])) * bounds[operands[i]];
      bound *= kRoundUp;
    } else if (graph.kind(node) == Kind::Mul) {
      bound = bounds[operands[0]] * bounds[operands[1]] * kRoundUp;
    } else if (!operands.empty()) {
      bound = bounds[operands[0]] * (graph.kind(node) == Kind::RowSum
                                         ? program.maxRows * std::min(program.lanes, 2U)
                                     : graph.kind(node) == Kind::SlotSum ? Formula::kMostSlots
                                                                         : 1);
      bound += graph.kind(node) == Kind::RealPart ? facts.tolerance : 0;
    }
    bound = std::isnan(bound) ? facts.bound : std::min(bound, facts.bound);
  }
  return bounds;
}

uint64_t rowsPerBatch(const NumberGraph &program, const Parameters &parameters) {
  if (const Ring &ring = parameters.ring;
      program.shiftsRows &&
      (!ring.isPowerOfTwo() ||
       std::min(parameters.slots(), ring.dimension() / 2) < std::bit_ceil(program.maxRows)))
    return 0;
  return program.lanes > parameters.ring.mostLanes() ? 0 : parameters.slots() / program.lanes;
}

uint64_t batchesFor(const NumberGraph &program, const Parameters &parameters, uint64_t rows) {
  const uint64_t each = rowsPerBatch(program, parameters);
  return (rows + each - 1) / each;
}

uint64_t mostBatches(const NumberGraph &program, const Parameters &parameters) {
  return std::max(batchesFor(program, parameters, program.maxRows), program.leastBatches());
}

double log2LookupFailure(const NumberGraph &program, uint64_t rows) {
  if (program.graph.lookups.empty())
    return lookup::log2Failure(0, program.lookupDeviations);
  const std::vector<uint32_t> passes = countBefore(program.graph, Kind::RowSum);
  const uint32_t allPasses = std::ranges::max(passes);
  double count = 0;
  for (const NodeId node : program.graph.lookups)
    count += countRuns(program.maxRows != 0 ? program.maxRows : rows, allPasses - passes[node],
                       program.givesOneRow());
  return lookup::log2Failure(count, program.lookupDeviations);
}

double logTailEvents(const NumberGraph &program, const Parameters &parameters, uint64_t rows) {
  const uint64_t batches = program.maxRows != 0 ? mostBatches(program, parameters)
                                                : batchesFor(program, parameters, rows);
  const uint32_t passes =
      program.maxRows == 0 ? 0 : std::ranges::max(countBefore(program.graph, Kind::RowSum));
  const double share = std::exp2(
      std::min(log2LookupFailure(program, rows), kLog2MostLookupFailure) - kLog2FailureLimit);
  return coarsenEvents(
      logTailEvents(program.graph, parameters.ring, 1) +
          std::log(countRuns(batches, std::max(passes, program.givesOneRow() ? 1U : 0U),
                             program.givesOneRow())) -
          std::log1p(-share),
      rows);
}

std::vector<uint32_t> automorphisms(const NumberGraph &program, const Parameters &parameters,
                                    NodeId node) {
  const Ring &ring = parameters.ring;
  if (program.graph.kind(node) == Kind::Rotate)
    return {rotationElement(ring, (program.shiftsRows ? 1 : ring.dimension() / 2 / program.lanes) *
                                      program.facts[node].steps)};
  if (program.graph.kind(node) == Kind::RealPart)
    return {swapElement(ring)};
  std::vector<uint32_t> keys;
  if (program.graph.sumsSlots(node))
    for (const std::vector<SummingStep> &run : planSlotSum(parameters, program.summedLanes(node)))
      for (const SummingStep &step : run)
        keys.insert(keys.end(), step.galois.begin(), step.galois.end());
  if (program.graph.kind(node) == Kind::Repack)
    for (uint32_t steps = 1; steps < program.lookupRing / 2; steps *= 2)
      keys.push_back(rotationElement(ring, steps));
  return keys;
}

// The copies of a value differ by their noise. Their mean is as good as any of them before a real
// part, but within a polynomial it would not match the other powers.
uint32_t bootstrapPeriod(const NumberGraph &program, const Ring &ring) {
  const Dataflow &graph = program.graph;
  std::vector<bool> isFresh(graph.size());
  uint32_t lanes = 1;
  for (NodeId node = 0; node < graph.size(); ++node) {
    const Kind kind = graph.kind(node);
    const bool readsFresh = std::ranges::any_of(
        graph.operands(node), [&](NodeId operand) -> bool { return isFresh[operand]; });
    isFresh[node] = kind == Kind::Bootstrap || (kind == Kind::Drop && readsFresh);
    if (readsFresh && kind != Kind::Drop)
      lanes = std::max(lanes, kind == Kind::RealPart ? program.facts[node].period : program.lanes);
  }
  return ring.dimension() / 2 / program.lanes * lanes;
}

Integer product(std::span<const Prime> primes) {
  Integer result = 1;
  for (const Prime prime : primes)
    result *= prime;
  return result;
}

BootstrapScales BootstrapScales::of(const Parameters &parameters) {
  if (!parameters.bootstrap)
    return {};
  return {std::exp2(parameters.bootstrap->inputBits),
          bootstrap::Plan(parameters).evalMod.resultScale(),
          1 / std::exp2(parameters.bootstrap->precisionBits)};
}

NumberAnalysis::NumberAnalysis(const NumberGraph &program, const Parameters &parameters,
                               double tail)
    : scale(ringModel(parameters).noiseScale(parameters.ring, tail)),
      scheme(makeModel(parameters, scale)), bounds(messageBounds(program)),
      repackScales(parameters.ring), bootstrapScales(BootstrapScales::of(parameters)),
      program(program), parameters(parameters), slots(parameters.slots()),
      batches(mostBatches(program, parameters)),
      isApproximate(ringsmith::isApproximate(parameters.scheme)), estimates(program.graph.size()) {}

Estimate NumberAnalysis::withFactor(Estimate value, const Number &factor) const {
  if (value.factor != factor) {
    value.noise = scheme->combine({{1}, 0}, {&value, 1}, factor).noise;
    value.factor = factor;
  }
  return value;
}

Estimate NumberAnalysis::switched(const Estimate &value, const Integer &divisor,
                                  const Number &factor) const {
  if (divisor == 1)
    return value;
  Estimate result = withFactor(value, factorBeforeSwitch(factor, divisor));
  result.noise = result.noise / toReal(divisor) + rounding();
  result.factor = factor;
  return result;
}

std::unique_ptr<OutputModel> NumberAnalysis::modelOutputs(std::vector<Estimate> values) const {
  if (isApproximate)
    return modelApproximateOutputs(program, parameters.ring, scale, std::move(values));
  std::vector<ExactOutput> outputs;
  for (size_t i = 0; i < values.size(); ++i) {
    const NumberType &type = program.outputs[i];
    const bool isUnreduced =
        type.kind == NumberType::Kind::Modular && type.modulus() != plainModulusOf(parameters);
    outputs.push_back({values[i].noise / scheme->noiseStep(), values[i].factor,
                       isUnreduced ? type.modulus() : 0, values[i].bound});
  }
  return modelExactOutputs(parameters, scale, std::move(outputs));
}

Estimate NumberAnalysis::repacked(NodeId node, Real keyNoise) const {
  // A slot sums a product for each bit of the key: a rotated encryption of it, times an entry of a
  // diagonal. No product passes through more than one rotation for each of them.
  const Real rotations = std::log2(lookup::kBabySteps) * keyNoise;
  Estimate key{.bound = 1, .factor = std::ldexp(1.0, repackScales.key)};
  const Real encoding =
      std::ldexp(scale.plaintextBound, repackScales.key - lookup::kMostRoundedBits);
  key.noise = scheme->sourceNoise(key) + encoding + rotations;
  Estimate entry{
      .bound = 0.5, .factor = std::ldexp(1.0, repackScales.diagonals), .isPlaintext = true};
  entry.noise = scheme->sourceNoise(entry);
  const Real terms = program.lookupRing / 2.0 + 1; // The body is one more.
  return {.noise = terms * (scheme->multiply(key, entry).noise + 2 * keyNoise),
          .bound = bounds[node],
          .factor = repackScales.factor()};
}

Estimate NumberAnalysis::bootstrapped(const Step &step) const {
  Estimate value{.noise = bootstrapScales.result * bootstrapScales.error, .factor = step.factor};
  if (!step.operands.empty())
    value.noise += withFactor(step.operands[0], bootstrapScales.operandFactor(step.factor)).noise *
                   bootstrapScales.result / bootstrapScales.input;
  return value;
}

Real NumberAnalysis::strain(NodeId node, const Estimate &operand) const {
  const Kind kind = program.graph.kind(node);
  Real ratio = 0;
  if (kind == Kind::RealPart) {
    const Estimate given = withFactor(operand, estimates[node].factor / 2);
    ratio = given.noise / toReal(given.factor) / program.facts[node].tolerance;
  } else if (kind == Kind::Bootstrap) {
    const Estimate given =
        withFactor(operand, bootstrapScales.operandFactor(estimates[node].factor));
    ratio = given.noise /
            std::max<Real>(bootstrapScales.input - toReal(given.factor) * operand.bound, 0);
  }
  return std::isnan(ratio) ? INFINITY : ratio;
}

Estimate NumberAnalysis::estimate(NodeId node, const Step &step) const {
  const Kind kind = program.graph.kind(node);
  if (kind == Kind::Repack)
    return repacked(node, step.keyNoise + rounding());
  if (kind == Kind::Bootstrap)
    return bootstrapped(step);
  if (kind == Kind::Combine)
    return scheme->combine(program.facts[node].sum, step.operands, step.factor);
  if (step.operands.empty()) {
    Estimate source{
        .bound = bounds[node], .factor = step.factor, .isPlaintext = kind != Kind::Input};
    // The error of the encoder's FFT follows the 2-norm of the slots, which is small for a mean's
    // weights.
    Estimate typical = source;
    if (kind == Kind::Encode && isApproximate && source.bound > 0 && hasStages)
      typical.bound *= std::sqrt(
          std::min<Real>(program.facts[node].total * program.lanes / slots / source.bound, 1));
    source.noise = scheme->sourceNoise(typical);
    if (const std::vector<double> &stored = program.graph.log2InputNoise; node < stored.size())
      source.noise = std::max(source.noise, std::exp2(Real{stored[node]}));
    return source;
  }
  Estimate value = step.operands[0];
  const Real keyNoise = step.keyNoise * scheme->noiseStep() + rounding();
  switch (kind) {
  case Kind::Mul:
    value = scheme->multiply(value, step.operands[1]);
    value.bound = bounds[node];
    return withFactor(value, step.factor);
  case Kind::ModSwitch:
    return switched(value, step.divisor, step.factor);
  case Kind::Relinearize:
  case Kind::ToCoefficients:
    value.noise += scheme->finishingNoise() + (kind == Kind::Relinearize ? keyNoise : 0);
    value.wideSize = 0;
    return value;
  case Kind::Rotate:
    value.noise += keyNoise;
    return value;
  case Kind::RealPart:
    return {.noise = keyNoise, .factor = step.factor};
  case Kind::SlotSum:
    value.noise = slots * (value.noise + keyNoise);
    value.filledSlots = INFINITY;
    return value;
  case Kind::RowSum: { // Each step doubles all the noise so far.
    const Real summed = slots / std::max(program.lanes / 2, 1U);
    value.noise =
        summed * (batches * value.leastNoise() + keyNoise) +
        std::min(value.filledSlots, summed * batches) * (value.noise - value.leastNoise());
    value.filledSlots = INFINITY;
    return value;
  }
  default:
    return value;
  }
}

void NumberAnalysis::followWeights(NodeId node, const Step &step) {
  Estimate &value = estimates[node];
  const Kind kind = program.graph.kind(node);
  if (kind == Kind::Encode && value.bound > 0) {
    value.filledSlots = program.facts[node].total / value.bound * kRoundUp;
    value.idleNoise = value.noise;
  }
  const auto weighted = std::ranges::find_if(step.operands, &Estimate::isWeighted);
  if (weighted == step.operands.end() || program.graph.sumsSlots(node) || kind == Kind::RealPart)
    return;
  // Each rule is affine in one operand's noise and size, so its two ends give all the slots.
  std::vector<Estimate> operands(step.operands.begin(), step.operands.end());
  Estimate &idle = operands[weighted - step.operands.begin()];
  idle.noise = idle.idleNoise;
  if (idle.isPlaintext)
    idle.bound = 0;
  value.filledSlots = idle.filledSlots;
  value.idleNoise = estimate(node, {operands, step.factor, step.divisor, step.keyNoise}).noise;
}

void NumberAnalysis::visit(NodeId node, const Step &step) {
  estimates[node] = estimate(node, step);
  estimates[node].bound = bounds[node];
  if (isApproximate)
    followWeights(node, step);
}

} // namespace ringsmith
