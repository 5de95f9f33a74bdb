// Roundings and key switches are independent Gaussians, whose variances add. The factors are
// unitary, so they carry a variance unchanged, and spread each slot's noise over many.
#include "runtime/common/params/bootstrap/Precision.h"

#include <cmath>

namespace ringsmith::bootstrap {
namespace {

using Kind = Stage::Kind;

/// A diagonal's coefficients are rounded to signed words of 64 bits.
constexpr int kMostDiagonalBits = 61;
/// The relative error of a diagonal that is encoded in doubles.
constexpr double kEncodingError = 0x1p-50;

/// What the key's error adds to a slot, if the digits have `digitLimbs` limbs up to `limbs`.
double keyDeviation(const Parameters &parameters, const KeyShape &key, uint32_t limbs,
                    double tail) {
  const double n = parameters.ring.dimension();
  Scale digits = 0;
  for (uint32_t first = 0; first < limbs; first += key.digitLimbs)
    digits += productOf(parameters.chain, first, std::min(first + key.digitLimbs, limbs));
  // A product of two Gaussians, of which the key's is taken at its bound.
  return std::sqrt(n / 12) * tail * errorDeviation(parameters.ring) *
         std::sqrt(kErrorVarianceSlack * n) *
         static_cast<double>(digits / productOf(parameters.special, 0, key.basis.special));
}

/// What the sine and its series miss by.
double boundBias(const EvalMod &evalMod, Scale ratio) {
  constexpr int kSteps = 16;
  Scale most = 0;
  for (int overflow = -kMostOverflow; overflow <= kMostOverflow; ++overflow)
    for (int step = -kSteps; step <= kSteps; ++step) {
      const Scale message = Scale(step) / kSteps;
      const Scale result = evalMod.evaluate(overflow + message / ratio).back() / evalMod.gain;
      most = std::max(most, std::abs(result - message));
    }
  return static_cast<double>(most);
}

} // namespace

double worstRounding(const Ring &ring) {
  return std::sqrt(ring.dimension() / 12.0) * std::hypot(1.0, secretNormBound(ring));
}

double meanRounding(const Ring &ring) {
  // Twice the secret's mean square covers the mean over the 32 slots or more that a factor mixes.
  return std::sqrt(ring.dimension() / 12.0 * (1 + 2 * (2.0 * ring.dimension() / 3)));
}

double roundedScale(double diagonalScale) {
  return std::ldexp(diagonalScale, std::min(0, kMostDiagonalBits - std::ilogb(diagonalScale)));
}

double evalModDeviation(const EvalMod &evalMod, const Ring &ring) {
  Scale most = 0;
  for (int overflow = -kMostOverflow; overflow <= kMostOverflow; ++overflow) {
    const std::vector<Scale> slopes = evalMod.differentiate(overflow);
    // The operand is the sum of a rescaled value and its conjugate, after a key switch.
    Scale variance = 4 * std::pow(slopes.front() / evalMod.scales.front(), 2);
    for (size_t value = 0; value < slopes.size(); ++value)
      variance += std::pow(slopes[value] / evalMod.scales[value], 2);
    most = std::max(most, variance);
  }
  return worstRounding(ring) * static_cast<double>(std::sqrt(most) / evalMod.gain);
}

double boundError(const Parameters &parameters, double tail) {
  const Plan plan(parameters);
  const Ring &ring = parameters.ring;
  const Scale ratio = messageRatio(parameters.bootstrap->precisionBits);
  Scale variance = std::pow(evalModDeviation(plan.evalMod, ring), 2);
  Scale before = plan.stages.front().scale;
  for (const Stage &stage : plan.stages) {
    // After ModRaise the message is only this share of a value.
    const Scale magnified = stage.kind >= Kind::ModRaise ? ratio : 1;
    const auto add = [&](Scale deviation) { variance += std::pow(deviation * magnified, 2); };
    const auto keyNoise = [&](uint32_t key) {
      return keyDeviation(
          parameters, parameters.keys[stage.firstKey + key],
          stage.factor.leavesSparse ? parameters.bootstrap->lower.front() : stage.limbs, tail);
    };
    if (stage.isTransform()) {
      add(stage.factor.roundingDeviation() /
              roundedScale(static_cast<double>(stage.diagonalScale)) +
          kEncodingError);
      add(keyNoise(0) / before);
      add((stage.factor.giantSteps() - 1) * (keyNoise(0) + worstRounding(ring)) / before /
          stage.diagonalScale);
      // The trace takes the mean of the copies of each slot.
      const double copies =
          stage.kind == Kind::SlotsToCoeffs ? parameters.slots() / parameters.bootstrap->period : 1;
      add(meanRounding(ring) / stage.scale / std::sqrt(copies));
    } else if (stage.kind == Kind::EvalMod) {
      add(keyNoise(0) / before);
      // A relinearization's noise is rescaled with its product, and so counts for nothing.
      if (keyNoise(1) > worstRounding(ring) * std::sqrt(plan.evalMod.scales.back()))
        return INFINITY;
    } else {
      add(keyNoise(0) / stage.scale);
      add((stage.kind == Kind::Pair ? worstRounding(ring) : meanRounding(ring)) / stage.scale);
    }
    // A transform may gather all the slots of a block in one.
    const Scale size = 4 * (kMostOverflow + 1) * std::sqrt(Scale(parameters.slots()));
    if (stage.kind != Kind::ModRaise && stage.kept != parameters.bootstrap->lower.front() &&
        stage.scale * size > productOf(parameters.chain, 0, stage.kept))
      return INFINITY;
    before = stage.scale;
  }
  return boundBias(plan.evalMod, ratio) + tail * static_cast<double>(std::sqrt(variance));
}

} // namespace ringsmith::bootstrap
