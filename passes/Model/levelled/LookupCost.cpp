#include "passes/Model/levelled/LookupCost.h"

#include "passes/Model/levelled/RingModel.h"
#include "runtime/common/params/Lookup.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ringsmith {
namespace {

// Fitted to `bench --profile` on an H100.
constexpr double kExtractionCost = 32; ///< For a row, on a ring of dimension 2^17.
constexpr double kDiagonalMoves = 7;
constexpr double kGiantStepLaunches = 25;
constexpr double kRotationLaunches = 10;

} // namespace

LookupTime lookupTime(const Parameters &parameters, uint32_t limbs, uint64_t rows) {
  const TfheParameters &set = *findTfheParameters(parameters.lookupRing);
  const RingModel &scheme = powerOfTwoModel();
  const Costs costs = scheme.costs();
  const double size = parameters.ring.dimension() / double{1U << 17};
  const KeyShape &key = parameters.keys.back(); // The keys for rotations have one shape.

  // As in runtime/schemes/switching/Repacker.cpp.
  const auto diagonals = static_cast<double>(std::min<uint64_t>(std::bit_ceil(rows), set.width()));
  const double giantSteps = std::ceil(diagonals / lookup::kBabySteps);
  const double rotations = giantSteps - 1 + std::log2(set.width() / diagonals);
  const double work = diagonals * limbs * (costs.transform + kDiagonalMoves * costs.move) +
                      rotations * scheme.keySwitchCost({limbs, key.basis.special}, key.digitLimbs);
  const double launches = giantSteps * kGiantStepLaunches + rotations * kRotationLaunches;
  return {.extraction = size * kExtractionCost * static_cast<double>(rows),
          .bootstraps = set.launchMicroseconds(rows),
          .repacking = size * work + launches * costs.launch};
}

} // namespace ringsmith
