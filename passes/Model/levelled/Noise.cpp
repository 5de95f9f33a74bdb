#include "passes/Model/levelled/Noise.h"

#include "runtime/common/params/Primes.h"
#include "runtime/common/params/Security.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace ringsmith {
namespace {

using Kind = Dataflow::Kind;

/// Beyond this many, a sum's roundings become part of what it carries, to keep the time linear.
constexpr size_t kMaxRoundings = 128;

/// The finalizer of SplitMix64 (Steele, Lea and Flood, 2014).
uint64_t scramble(uint64_t x) {
  x += 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

} // namespace

double logTailEvents(const Dataflow &graph, const Ring &ring, uint64_t rows) {
  // A fresh ciphertext rests on three Gaussians and any other value on one, except that a key
  // switch rests on two for each digit. Coordinates come in conjugate pairs.
  double gaussians = 1;
  constexpr double kKeySwitch = 2 * Parameters::kMaxLimbs + 1;
  for (const Dataflow::Node &node : graph.nodes)
    if (node.kind == Kind::RowSum || node.kind == Kind::SlotSum)
      gaussians += kKeySwitch * (ring.isDecomposition() ? 2 * std::bit_width(ring.dimension())
                                                        : ring.logNttSize());
    else if (node.kind == Kind::Repack ||
             node.kind == Kind::Bootstrap) // Baby steps, giant steps, and sums of halves.
      gaussians += kKeySwitch * 128;
    else if (node.kind != Kind::Drop)
      gaussians +=
          node.kind == Kind::Relinearize || node.kind == Kind::Rotate || node.kind == Kind::RealPart
              ? kKeySwitch
              : 4;
  const double batches = std::ceil(static_cast<double>(rows) / ring.slots());
  return coarsenEvents(std::log(gaussians * batches * ring.dimension() / 2), rows);
}

double coarsenEvents(double logEvents, uint64_t rows) {
  return rows == kMostRows ? std::ceil(logEvents) : logEvents;
}

double tailFor(double logEvents, double log2Failure) {
  return std::sqrt(logEvents - log2Failure * std::numbers::ln2);
}

double provenLog2Failure(double logEvents, const std::function<bool(double)> &passes) {
  constexpr int kSteps = 6;
  double tail = tailFor(logEvents, kLog2FailureLimit);
  double step = tail / 2;
  for (int i = 0; i < kSteps; ++i, step /= 2)
    if (passes(tail + step))
      tail += step;
  const double exact = (logEvents - tail * tail) / std::numbers::ln2;
  return std::min(kLog2FailureLimit, std::ceil(exact * 10) / 10);
}

double keySwitchNoise(const NoiseScale &scale, std::span<const Prime> chain, uint32_t digitLimbs,
                      std::span<const Prime> special) {
  const double specialBits = log2Product(special);
  double ratio = 0;
  for (size_t first = 0; first < chain.size(); first += digitLimbs)
    ratio += std::exp2(
        log2Product(chain.subspan(first, std::min<size_t>(digitLimbs, chain.size() - first))) -
        specialBits);
  return scale.keySwitchFactor * ratio;
}

void NoiseAnalysis::visitSwitch(NodeId node, double log2Divisor) {
  const Noise &input = noise[graph.operands(node)[0]];
  const double carried = std::exp2(std::log2(input.bound) - log2Divisor);
  const uint64_t identity = scramble(input.identity);
  noise[node] = {carried + scale.roundingBound(), carried, {{identity, 1}}, identity};
}

void NoiseAnalysis::visitRelinearization(NodeId node, double keyNoise) {
  const Noise &input = noise[graph.operands(node)[0]];
  const double bound = input.bound + keyNoise + scale.roundingBound();
  noise[node] = {bound, bound, {}, input.identity};
}

double NoiseAnalysis::raising(int degrees) const {
  return degrees == 0 ? 1 : scale.raisingFactor * raising(degrees - 1);
}

void NoiseAnalysis::visitSum(NodeId node) {
  Noise &sum = noise[node];
  sum.degree = 0;
  for (const NodeId term : graph.operands(node))
    sum.degree = std::max(sum.degree, noise[term].degree);
  std::vector<Rounding> all;
  for (const NodeId term : graph.operands(node)) {
    const double factor = raising(sum.degree - noise[term].degree);
    sum.carried += factor * noise[term].carried;
    sum.identity += noise[term].identity;
    for (const Rounding &rounding : noise[term].roundings)
      all.push_back({rounding.identity, factor * rounding.multiple});
  }
  if (graph.kind(node) == Kind::Not)
    sum.carried += raising(sum.degree);
  std::ranges::sort(all, {}, &Rounding::identity);
  for (const Rounding &rounding : all)
    if (!sum.roundings.empty() && sum.roundings.back().identity == rounding.identity)
      sum.roundings.back().multiple += rounding.multiple;
    else
      sum.roundings.push_back(rounding);
  double variance = 0;
  for (const Rounding &rounding : sum.roundings)
    variance += rounding.multiple * rounding.multiple;
  sum.bound = sum.carried + std::sqrt(variance) * scale.roundingBound();
  if (sum.roundings.size() > kMaxRoundings) {
    sum.carried = sum.bound;
    sum.roundings = std::vector<Rounding>();
  }
}

void NoiseAnalysis::visitOther(NodeId node) {
  const std::span<const NodeId> operands = graph.operands(node);
  switch (graph.kind(node)) {
  case Kind::Input: {
    const double stored = node < graph.log2InputNoise.size() ? graph.log2InputNoise[node] : 0;
    const double bound = std::max(scale.freshBound, std::exp2(stored));
    // The outputs of another program may be related in any way, so they share an identity.
    const bool isFresh = stored == 0 || std::abs(stored - std::log2(scale.freshBound)) < 1;
    noise[node] = {bound, bound, {}, isFresh ? scramble(node) : 0};
    break;
  }
  case Kind::Encode:
    noise[node] = {scale.plaintextBound, scale.plaintextBound, {}, 0, 0};
    break;
  case Kind::Lift: {
    const double bound = raising(1) * noise[operands[0]].bound;
    noise[node] = {bound, bound, {}, noise[operands[0]].identity};
    break;
  }
  case Kind::Add:
  case Kind::Not:
    visitSum(node);
    break;
  case Kind::Mul: {
    const Noise &lhs = noise[operands[0]];
    const Noise &rhs = noise[operands[1]];
    const double bound = lhs.bound * rhs.bound;
    noise[node] = {
        bound, bound, {}, scramble(lhs.identity) * scramble(rhs.identity), lhs.degree + rhs.degree};
    break;
  }
  default:
    noise[node] = noise[operands[0]];
  }
}

} // namespace ringsmith
