// Sizes the primes of each level, and chooses every scaling factor, from the top level down.
#pragma once

#include "passes/Model/levelled/NumberAnalysis.h"
#include "runtime/common/params/PrimePool.h"

#include <optional>

namespace ringsmith {

/// How far a level may fall short of the bits that it should take off. What it leaves makes the
/// next level larger, but every limb saved is time saved.
struct PrimeSlack {
  double skippedBits;     ///< A level that needs no more has no prime, and switches nothing.
  double shavedBits;      ///< A level does without a last prime that would take off no more.
  bool skipsLast = false; ///< Whether the last switch is left to the outputs' sanitizing.
  bool isGraded = false;  ///< Whether the search is that of GradedChain.h.
};

struct Chain {
  Real significand = 0;
  std::vector<Prime> primes;
  std::vector<uint32_t> limbsAtLevel;
  uint32_t keptLimbs = 0;      ///< As in `OutputModuli`.
  std::vector<Number> factors; ///< For each node.
  /// What each key switch may add, in noise steps.
  Real relinearizationNoise = INFINITY;
  Real rotationNoise = INFINITY;
  Real wideSize = 0; ///< The greatest `Estimate::wideSize`.
  /// The greatest ratio of an output's error to what it is allowed, and that output.
  Real errorRatio = 0;
  size_t worstOutput = 0;
  Real outputRatio = 0; ///< The same ratio, whatever the real parts and the bootstraps are given.
  /// The same ratio if bootstraps added no error of their own.
  Real roundingRatio = 0;
  std::optional<BootstrapParameters> bootstrap; ///< Unless the primes were fixed.
};

/// The bits that a chain is built for.
struct ChainPrecision {
  Real significand;
  uint32_t bootstrapBits = 0;
  std::vector<Real> significands = {}; ///< If there are any, one for each node serves instead.
  /// If there are any: for each level but the lowest, the most primes that a switch from it drops.
  /// Of fixed primes it drops just so many.
  std::vector<uint32_t> mostPrimes = {};
};

/// The level of each node. If products are widened, a sum of them stays at one level.
std::vector<uint32_t> numberLevels(const Dataflow &graph, bool widensProducts);

/// Takes the primes from `pool`. If those are fixed, so are the analysis's scales of bootstrapping.
/// Fails if there are too few, or a chain would have too many.
std::optional<Chain> buildChain(const NumberGraph &program, std::span<const uint32_t> levels,
                                NumberAnalysis &analysis, const ChainPrecision &precision,
                                PrimeSlack slack, Protection protection, PrimePool &pool);

} // namespace ringsmith
