// Bounds the noise of every value in the canonical embedding.
//
// A value's noise is a sum of rounding errors, which are independent Gaussians and so add in
// squares, plus a carried part, of which only a bound is known and which adds in full. A product
// has only a carried part: the product of its operands' bounds, however they depend on each other.
#pragma once

#include "passes/Model/levelled/Dataflow.h"
#include "passes/Model/levelled/RingModel.h"

#include <functional>

namespace ringsmith {

/// A search aims this many bits below the limit on failure, so that the check passes despite
/// rounding.
inline constexpr double kFailureMargin = 0.5;

/// The natural logarithm of the number of Gaussians that must all stay within their tails.
double logTailEvents(const Dataflow &graph, const Ring &ring, uint64_t rows);
/// Rounds that up, so that the bounds which files carry neither count a circuit's operations nor
/// differ between its schedules. Stored parameters that cover fewer rows have no room for this.
double coarsenEvents(double logEvents, uint64_t rows);

/// The `NoiseScale::tail` at which they do, except with probability 2^log2Failure.
double tailFor(double logEvents, double log2Failure);
/// Bisects for the longest tails at which a schedule `passes`, as it must at the limit on failure.
double provenLog2Failure(double logEvents, const std::function<bool(double)> &passes);

/// The noise that a key switch adds, rounding aside.
double keySwitchNoise(const NoiseScale &scale, std::span<const Prime> chain, uint32_t digitLimbs,
                      std::span<const Prime> special);

class NoiseAnalysis {
public:
  NoiseAnalysis(const Dataflow &graph, const NoiseScale &scale)
      : graph(graph), scale(scale), noise(graph.size()) {}

  /// Each node is visited once, after its operands, by the one of these that fits its kind.
  void visitSwitch(NodeId node, double log2Divisor);
  void visitRelinearization(NodeId node, double keyNoise);
  void visitOther(NodeId node);

  [[nodiscard]] double bound(NodeId node) const { return noise[node].bound; }

private:
  struct Rounding {
    uint64_t identity;
    double multiple;
  };
  struct Noise {
    double bound = 0;
    double carried = 0;
    std::vector<Rounding> roundings; ///< By identity.
    /// A hash of the random half of the ciphertext. Values that differ only by a plaintext have
    /// the same, and switching them rounds in the same way.
    uint64_t identity = 0;
    int degree = 1;
  };

  void visitSum(NodeId node);
  /// What a term's noise is multiplied by, in a sum of higher degree.
  [[nodiscard]] double raising(int degrees) const;

  const Dataflow &graph;
  NoiseScale scale;
  std::vector<Noise> noise;
};

} // namespace ringsmith
