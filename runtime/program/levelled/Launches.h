#pragma once

#include "runtime/program/RsEvaluation.h"
#include "runtime/program/levelled/InPlaceInputs.h"
#include "runtime/ring/Transfer.h"
#include "runtime/schemes/Lookups.h"
#include "runtime/schemes/bfv/ProductEnds.h"
#include "runtime/schemes/ckks/Bootstrapper.h"
#include "runtime/schemes/ckks/RotationSums.h"
#include "runtime/schemes/ntru/Relinearizer.h"

namespace ringsmith {

/// What launches keep from one evaluation to the next.
struct LaunchTables {
  PrimeTable primes;
  /// By limbs, wide limbs and method.
  std::map<std::array<uint32_t, 3>, bfv::ProductEnds> productEnds;
  /// By key, limbs, special limbs and kept limbs.
  std::map<std::array<uint32_t, 4>, ntru::Relinearizer> relinearizers;
  std::optional<ckks::Bootstrapper> bootstrapper;
  std::optional<ckks::RotationSums> rotationSums = std::nullopt;
};

/// What the launches of one evaluation work on.
struct RingEvaluation : RsEvaluation {
  Backend &backend;
  const Parameters &parameters;
  LaunchTables &tables;
  InPlaceInputs &inPlaceInputs;
  const uint32_t *table;
  Word *arena;
  Word *hostArena;
  std::span<Word> totals; ///< The totals that `rs_accumulate` has not reached yet.
  Lookups *lookups;
  uint32_t rows;
  uint32_t rowsAfterTotals;
  uint32_t completeTotals; ///< So many of `totals` are those of earlier passes.
};

} // namespace ringsmith
