// A result's phase is its message plus the noise step times e + f, where the flood f has n
// coefficients that are uniform in [-2^k, 2^k). Moving f by e moves its distribution by at most
// |e|_1 / 2^(k + 1), and |e|_1 is at most sqrt(n) times e's greatest coordinate, or on a
// decomposition ring n times, as for a constant. All else that a
// result shows is c1, which the encryption of zero makes look uniform.
#include "passes/Model/levelled/OutputModel.h"
#include "runtime/common/manifest/PlainModulus.h"
#include "runtime/common/params/Unsafe.h"

#include <iomanip>
#include <map>
#include <sstream>

namespace ringsmith {
namespace {

/// A result that is handed over stays this far below a fresh ciphertext's bound, so that the next
/// program takes it, and does not take it for an independent one.
constexpr Real kHandedShare = 1.0 / 8;
/// A later program is given room to flood so many outputs.
constexpr Real kLaterOutputs = 256;
/// Leaves room for the rounding of the switch down, so that results keep few limbs.
constexpr Real kSwitchRoom = 1.1;

/// Floods and residues each take half of the distance.
int bitsToHide(Real total, int privacyBits) {
  constexpr Real kMostBits = 1 << 15; // Beyond any modulus.
  return static_cast<int>(std::ceil(std::fmin(std::log2(total), kMostBits))) + privacyBits;
}

Real quotientOf(const ExactOutput &output) { return output.bound / toReal(output.modulus) + 1; }

class ExactOutputs final : public OutputModel {
public:
  ExactOutputs(const Parameters &parameters, const NoiseScale &scale,
               std::vector<ExactOutput> outputs)
      : holdsNumbers(parameters.holdsNumbers()), scale(scale), outputs(std::move(outputs)),
        plainModulus(plainModulusOf(parameters)), slots(parameters.slots()),
        isSecure(whyUnsafe(schemeName(parameters.scheme)).empty()),
        hasFactors(holdsNumbers && hasCorrectionFactor(parameters.scheme)),
        step(holdsNumbers ? 1 : 2), variance(coordinateVariance(parameters.ring)),
        oneNorm(parameters.ring.isDecomposition() ? parameters.ring.dimension()
                                                  : std::sqrt(variance)),
        decryptionFactor(scale.decryptionFactor * (holdsNumbers ? toReal(plainModulus) : 1)) {}

  [[nodiscard]] OutputNeeds needs(Protection protection, bool handsOver) const override {
    const Real greatestWeight = hasFactors ? toReal(plainModulus) / 2 : 1;
    Added added{protection.addsZero && isSecure, SanitizedOutput::kNone};
    Real worst = 1;
    Real total = 0;
    for (const ExactOutput &output : outputs) {
      const Real weight = handsOver                   ? greatestWeight
                          : protection.hidesConstants ? std::abs(toReal(weightOf(output, 1)))
                                                      : 1;
      worst = std::isnan(output.noise) ? INFINITY : std::max(worst, weight * output.noise);
      total += hidden(weight * output.noise);
    }
    OutputNeeds needs{.modulus = scale.freshBound * kHandedShare * decryptionFactor};
    if (added.zero && protection.privacyBits != 0) {
      added.floodBits = bitsToHide(total, protection.privacyBits);
      needs.laterRoom =
          greatestWeight * std::ldexp(kLaterOutputs * oneNorm, protection.privacyBits + 1);
    }
    if (handsOver)
      needs.divisor = coordinateBound(worst, added) /
                      (scale.freshBound * kHandedShare - kLongerTail * scale.roundingBound());
    else
      needs.modulus = coefficientBound(worst, added) * decryptionFactor *
                      (added.floodBits != SanitizedOutput::kNone ? kSwitchRoom : 1);
    return needs;
  }

  [[nodiscard]] OutputPlan plan(const OutputModuli &moduli, bool floods) const override {
    OutputPlan plan;
    plan.steps.hidesSlots = isSecure;
    plan.steps.outputs.resize(outputs.size());
    Added added{isSecure, SanitizedOutput::kNone};
    Noisiest noisiest = weigh(moduli, true, plan);
    if (!fitAll(moduli, noisiest, added))
      noisiest = weigh(moduli, moduli.keptLimbs != 0, plan);
    plan.steps.addsZero = added.zero = isSecure && fitAll(moduli, noisiest, added);

    Real total = 0;
    for (size_t i = 0; i < outputs.size(); ++i)
      total += hidden(noiseOf(i, plan.steps));
    if (floods && added.zero) {
      const int wanted = bitsToHide(total, kCircuitPrivacyBits);
      for (added.floodBits = wanted;
           added.floodBits != SanitizedOutput::kNone && !fitAll(moduli, noisiest, added);)
        --added.floodBits;
      plan.floodsFully = added.floodBits == wanted;
      plan.distance = std::ldexp(total, -added.floodBits - 1);
    }
    describeResults(moduli, noisiest, added, plan.steps);
    hideResidues(plan);
    return plan;
  }

  [[nodiscard]] std::optional<OutputFault> findFault(const OutputModuli &moduli,
                                                     const Sanitization &steps) const override {
    for (size_t i = 0; i < outputs.size(); ++i) {
      const Added added{steps.addsZero, steps.outputs[i].floodBits};
      const Real noise = noiseOf(i, steps);
      if (!fits(moduli, {moduli.limbs[i], steps.outputs[i].limbs}, noise, added))
        return {{i, describeSmallModulus(coefficientBound(noise, added) * decryptionFactor,
                                         toReal(moduli.product(0, moduli.limbs[i])))}};
    }
    return std::nullopt;
  }

private:
  struct Added {
    bool zero;
    int floodBits;
  };
  struct Switch {
    uint32_t limbs;
    uint32_t kept;
  };
  /// The greatest noise of the weighted outputs, by their limbs.
  using Noisiest = std::map<uint32_t, Real>;

  /// What gives the output that factor.
  [[nodiscard]] Integer weightOf(const ExactOutput &output, const Integer &factor) const {
    return hasFactors ? centred(factor * inverse(output.factor.get_num()), plainModulus) : 1;
  }
  [[nodiscard]] Integer inverse(Integer value) const {
    mpz_invert(value.get_mpz_t(), value.get_mpz_t(), plainModulus.get_mpz_t());
    return value;
  }
  [[nodiscard]] Real noiseOf(size_t output, const Sanitization &steps) const {
    return outputs[output].noise * std::abs(toReal(steps.outputs[output].weight));
  }

  /// The 1-norm, in steps, of all that the flood must hide: the noise, that of the zero, and the
  /// difference from the least representative of the message.
  [[nodiscard]] Real hidden(Real noise) const {
    return oneNorm * (noise + zeroBound() + 2 * scale.plaintextBound) / step;
  }
  [[nodiscard]] Real zeroBound() const { return kLongerTail * kLongerTail * scale.freshBound; }
  [[nodiscard]] Real floodSize(Added added) const {
    return added.floodBits == SanitizedOutput::kNone ? 0 : std::ldexp(step, added.floodBits);
  }
  /// The unused slots add a plaintext, whose coefficients are below 2.
  [[nodiscard]] Real coefficientBound(Real noise, Added added) const {
    return noise + 2 + (added.zero ? scale.freshCoefficient : 0) + floodSize(added);
  }
  [[nodiscard]] Real coordinateBound(Real noise, Added added) const {
    return noise + 2 * scale.plaintextBound + (added.zero ? zeroBound() : 0) +
           floodSize(added) * kLongerTail * scale.tail * std::sqrt(variance / 3);
  }
  [[nodiscard]] Real resultBound(const OutputModuli &moduli, Switch down, Real noise,
                                 Added added) const {
    return coordinateBound(noise, added) / toReal(moduli.product(down.kept, down.limbs)) +
           (down.kept != down.limbs ? kLongerTail * scale.roundingBound() : 0);
  }

  [[nodiscard]] bool fits(const OutputModuli &moduli, Switch down, Real noise, Added added) const {
    if (moduli.keptLimbs != 0 &&
        !(resultBound(moduli, down, noise, added) <= scale.freshBound * kHandedShare))
      return false;
    Real bound = coefficientBound(noise, added);
    uint32_t limbs = down.limbs;
    // For bits, decryption switches down to the first prime.
    for (const uint32_t kept : {down.kept, holdsNumbers ? down.kept : 1})
      if (kept != limbs) {
        bound = bound / toReal(moduli.product(kept, limbs)) + scale.roundingCoefficient;
        limbs = kept;
      }
    return bound * decryptionFactor <= toReal(moduli.product(0, limbs));
  }

  /// Nothing if the outputs do not fit.
  [[nodiscard]] std::optional<uint32_t> fewestLimbs(const OutputModuli &moduli, uint32_t limbs,
                                                    Real noise, Added added) const {
    const uint32_t most = moduli.keptLimbs != 0 ? moduli.keptLimbs : limbs;
    for (uint32_t kept = std::max(moduli.keptLimbs, 1U); kept <= most; ++kept)
      if (fits(moduli, {limbs, kept}, noise, added))
        return kept;
    return std::nullopt;
  }

  [[nodiscard]] bool fitAll(const OutputModuli &moduli, const Noisiest &noisiest,
                            Added added) const {
    return std::ranges::all_of(noisiest, [&](const auto &entry) {
      return fewestLimbs(moduli, entry.first, entry.second, added).has_value();
    });
  }

  /// Under BGV a factor may have absorbed a constant of the circuit. A weight makes it 1: before
  /// the switch, or after it if the result is another program's input.
  Noisiest weigh(const OutputModuli &moduli, bool hidesFactors, OutputPlan &plan) const {
    Noisiest noisiest;
    plan.hidesFactors = true;
    for (size_t i = 0; i < outputs.size(); ++i) {
      const uint32_t limbs = moduli.limbs[i];
      const Integer weight =
          weightOf(outputs[i], moduli.keptLimbs != 0 ? moduli.product(moduli.keptLimbs, limbs) : 1);
      plan.steps.outputs[i].weight = hidesFactors ? weight : 1;
      plan.hidesFactors &= hidesFactors || weight == 1;
      noisiest[limbs] = std::max(noisiest[limbs], noiseOf(i, plan.steps));
    }
    return noisiest;
  }

  /// Outputs of the same limbs publish one bound, in whole bits.
  void describeResults(const OutputModuli &moduli, const Noisiest &noisiest, Added added,
                       Sanitization &steps) const {
    std::map<uint32_t, SanitizedOutput> byLimbs;
    for (const auto &[limbs, noise] : noisiest) {
      SanitizedOutput &result = byLimbs[limbs];
      result.limbs = fewestLimbs(moduli, limbs, noise, added)
                         .value_or(moduli.keptLimbs != 0 ? moduli.keptLimbs : limbs);
      result.floodBits = added.floodBits;
      result.log2Noise = static_cast<double>(
          std::ceil(std::log2(resultBound(moduli, {limbs, result.limbs}, noise, added) *
                              (hasFactors ? toReal(plainModulus) : 1))));
    }
    for (size_t i = 0; i < outputs.size(); ++i) {
      SanitizedOutput result = byLimbs[moduli.limbs[i]];
      result.weight = steps.outputs[i].weight;
      if (hasFactors) {
        const Integer divisor = moduli.product(result.limbs, moduli.limbs[i]);
        const Integer factor = centred(
            outputs[i].factor.get_num() * result.weight.get_num() * inverse(divisor), plainModulus);
        result.factor = factor < 0 ? Integer(factor + plainModulus) : factor;
      }
      steps.outputs[i] = result;
    }
  }

  /// The masked integer must stay below T / 2 in size.
  void hideResidues(OutputPlan &plan) const {
    for (size_t i = 0; i < outputs.size(); ++i) {
      const ExactOutput &output = outputs[i];
      if (output.modulus == 0)
        continue;
      if (mpz_popcount(plainModulus.get_mpz_t()) == 1 && plainModulus % output.modulus == 0) {
        // Each of the T / M multiples is equally likely, so they hide the quotient perfectly.
        plan.steps.outputs[i].residueBits =
            std::ilogb(toReal(Integer(plainModulus / output.modulus))) - 1;
        continue;
      }
      const int wanted = residueBitsFor(output, slots * static_cast<double>(outputs.size()));
      const Real room =
          (toReal(plainModulus) / 2 - output.bound) / toReal(output.modulus) / kRoundUp;
      const int bits =
          room > 1 ? std::min(wanted, std::ilogb(room / kRoundUp)) : SanitizedOutput::kNone;
      plan.steps.outputs[i].residueBits = bits;
      plan.hidesResidues &= bits == wanted;
      plan.distance += std::ldexp(slots * quotientOf(output), -bits - 1);
    }
  }

  bool holdsNumbers;
  NoiseScale scale;
  std::vector<ExactOutput> outputs;
  Integer plainModulus;
  double slots;
  bool isSecure;
  bool hasFactors;
  Real step;     ///< The step of noise, in the unit of `scale`.
  Real variance; ///< The variance of a coordinate, from coefficients of variance 1.
  Real oneNorm;  ///< The most that coefficients add up to in size, if no coordinate exceeds 1.
  Real decryptionFactor;
};

} // namespace

std::string describeSmallModulus(Real needed, Real present) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(1) << "this output needs a modulus of "
       << std::log2(needed) << " bits for its bits of noise, and has " << std::log2(present)
       << ": a switch is missing, or its primes are too small";
  return text.str();
}

int residueBitsFor(const ExactOutput &output, double values) {
  return bitsToHide(values * quotientOf(output), kCircuitPrivacyBits);
}

std::unique_ptr<OutputModel> modelExactOutputs(const Parameters &parameters,
                                               const NoiseScale &scale,
                                               std::vector<ExactOutput> outputs) {
  return std::make_unique<ExactOutputs>(parameters, scale, std::move(outputs));
}

} // namespace ringsmith
