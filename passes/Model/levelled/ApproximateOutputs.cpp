// Under CKKS a result is its output times a mask of zeros and ones, whose scale makes the result's
// a power of two. The error that noise may cause is then shared out: a third at most to the
// evaluation, an eighth of the precision to decryption, and all the rest to the flood.
#include "passes/Model/levelled/OutputModel.h"
#include "runtime/common/netlist/RangeCheck.h"
#include "runtime/common/params/Lookup.h"

#include <iomanip>
#include <sstream>

namespace ringsmith {
namespace {

/// Multiples of M raise a value modulo M to so many bits, which doubles still keep exact.
constexpr int kResidueSizeBits = 38;
constexpr int kMostWeightBits = 64;

Number powerOfTwo(int exponent) {
  return exponent >= 0 ? Number(Number(1) << exponent) : Number(Number(1) >> -exponent);
}

std::string describeLargeError(Real error, Real allowed) {
  std::ostringstream text;
  text << std::scientific << std::uppercase << std::setprecision(1)
       << "this output's bits of noise may move it by " << error << ", and its precision allows "
       << allowed << ": a scale is too small";
  return text.str();
}

/// One result, in the units of its values.
struct Result {
  Result(const Estimate &value, const NumberType &type, bool isApproximated)
      : exactFactor(value.factor), factor(toReal(value.factor)), bound(value.bound),
        noise(value.noise / factor), isReal(type.kind == NumberType::Kind::Real),
        precision(isReal ? toReal(type.precision) : 0.5L),
        allowed(precision * (!isReal          ? 7.0L / 8
                             : isApproximated ? 3.0L / 8
                                              : 27.0L / 32)),
        leastAllowed(isReal ? precision * 3 / 8 : 0.25L), padding(std::abs(toReal(type.padding()))),
        size(precision + toReal(type.range.magnitude())) {
    if (type.kind != NumberType::Kind::Modular)
      return;
    size = precision + bound;
    const Real modulus = toReal(type.modulus());
    if (std::max(modulus, bound) < std::ldexp(1.0L, kResidueSizeBits - 1)) {
      residueBits = kResidueSizeBits - 1 - std::ilogb(modulus);
      size += std::ldexp(modulus, residueBits);
    }
  }

  /// What evaluation and sanitizing may take of `allowed`, before any flood.
  [[nodiscard]] Real budget(bool floods, bool handsOver) const {
    const Real own = allowed * (floods ? 1 : 2) / 3;
    return handsOver && floods ? std::min(own, handedError() / 2) : own;
  }
  /// The bound that a result publishes if another program is to take it.
  [[nodiscard]] Real handedError() const { return precision / 4; }
  /// The error that no scale can make smaller.
  [[nodiscard]] Real leastError(bool isMasked) const {
    const Real encoded = bound + padding + (residueBits != SanitizedOutput::kNone ? size : 0);
    return noise + kTransformError * (isMasked ? encoded + size : bound);
  }

  Number exactFactor;
  Real factor;
  Real bound; ///< The noise bound of every slot.
  Real noise;
  bool isReal;
  Real precision;
  Real allowed;      ///< What approximations and printing leave of that.
  Real leastAllowed; ///< What is allowed, whatever the circuit.
  Real padding;
  Real size; ///< The size of every slot after the mask.
  int residueBits = SanitizedOutput::kNone;
};

class ApproximateOutputs final : public OutputModel {
public:
  ApproximateOutputs(const NumberGraph &program, const Ring &ring, const NoiseScale &scale,
                     std::vector<Estimate> values)
      : scale(scale), dimension(ring.dimension()),
        zeroBound(kLongerTail * kLongerTail * scale.freshBound) {
    // The mask must keep a breach too, which is far beyond the check's bound.
    if (program.checksRanges)
      values[program.graph.results() - 1].bound += 4 * kCheckPrecision;
    for (size_t i = 0; i < values.size(); ++i)
      if (i < program.graph.results())
        results.emplace_back(values[i], program.outputs[i], program.isApproximated);
      else
        lookedUp.push_back(std::move(values[i]));
  }

  [[nodiscard]] OutputNeeds needs(Protection protection, bool handsOver) const override {
    OutputNeeds needs;
    const auto raise = [](Real &most, Real value) {
      most = std::isnan(value) ? INFINITY : std::max(most, value);
    };
    const auto noteError = [&](size_t output, Real ratio) {
      needs.worstOutput = ratio > needs.errorRatio ? output : needs.worstOutput;
      needs.errorRatio = std::max(needs.errorRatio, ratio);
    };
    for (size_t i = 0; i < results.size(); ++i) {
      const Result &result = results[i];
      const bool masks = protection.hidesConstants;
      const Real budget = masks ? result.budget(protection.privacyBits != 0, handsOver)
                          : protection.addsZero ? result.allowed
                                                : result.leastAllowed;
      Real error = result.leastError(masks);
      Real raised = result.factor;
      if (masks) { // A quarter of the budget covers what sanitizing adds.
        error *= 4.0L / 3;
        raised = std::max(result.factor * maskRounding(result) / (budget / 8),
                          (zeroBound + 2 * dimension) / (budget / 32));
        raise(needs.laterRoom, 256 * dimension * result.size / budget);
      } else if (protection.addsZero) {
        error += zeroBound / result.factor;
      }
      const Real size = masks ? result.size : result.bound + result.noise;
      if (handsOver) {
        const Real handed = std::ldexp(1.0L, handedExponent(result));
        error += masks ? 0 : kLongerTail * scale.roundingBound() / handed;
        raise(needs.divisor, raised / handed);
        // An integer weight may miss the scale by half.
        raise(needs.modulus, (masks ? 1 : 2) * handed * size * scale.decryptionFactor);
      } else { // A power of two may be half of what would fit.
        raise(needs.modulus, (masks ? 2 : 1) * raised * size * scale.decryptionFactor);
      }
      noteError(i, error / budget);
    }
    for (size_t i = 0; i < lookedUp.size(); ++i) {
      raise(needs.modulus, lookupModulus(lookedUp[i]));
      noteError(results.size() + i, lookupError(lookedUp[i]) / lookup::kPhaseError);
    }
    return needs;
  }

  [[nodiscard]] OutputPlan plan(const OutputModuli &moduli, bool floods) const override {
    OutputPlan plan;
    Sanitization &steps = plan.steps;
    for (const auto &[addsZero, masks] : {std::pair(true, true), {true, false}, {false, false}}) {
      steps = {.addsZero = addsZero, .hidesSlots = masks, .outputs = {}};
      for (size_t i = 0; i < results.size(); ++i)
        steps.outputs.push_back(scaleAndSwitch(moduli, i, steps, floods));
      if (!findResultFault(moduli, steps))
        break;
    }
    plan.hidesFactors = steps.hidesSlots;
    plan.floodsFully = steps.addsZero;
    plan.distance = 0;
    for (size_t i = 0; i < results.size(); ++i) {
      shareOutError(moduli, i, floods, plan);
      plan.hidesResidues &= steps.outputs[i].residueBits == results[i].residueBits;
    }
    return plan;
  }

  [[nodiscard]] std::optional<OutputFault> findFault(const OutputModuli &moduli,
                                                     const Sanitization &steps) const override {
    for (size_t i = 0; i < lookedUp.size(); ++i) {
      const size_t output = results.size() + i;
      const Real has = toReal(moduli.product(0, moduli.limbs[output]));
      if (const Real needs = lookupModulus(lookedUp[i]); !(needs <= has))
        return {{output, describeSmallModulus(needs, has)}};
      if (const Real error = lookupError(lookedUp[i]); !(error <= lookup::kPhaseError))
        return {{output, describeLargeError(error, lookup::kPhaseError)}};
    }
    return findResultFault(moduli, steps);
  }

private:
  static Real lookupModulus(const Estimate &value) {
    return lookup::kModulusMargin *
           (toReal(value.factor) * std::max<Real>(value.bound, 1) + value.noise);
  }
  static Real lookupError(const Estimate &value) {
    return value.noise / toReal(value.factor) + value.bound * kTransformError;
  }

  /// The error from the mask's rounding, times the mask's scale.
  [[nodiscard]] Real maskRounding(const Result &result) const {
    return (result.bound + result.padding + result.noise) * scale.plaintextBound;
  }
  /// The exponent of the scale at which a fresh ciphertext has less noise than a result that is
  /// handed over.
  [[nodiscard]] int handedExponent(const Result &result) const {
    return std::ilogb(scale.freshBound / result.handedError()) + 2;
  }
  [[nodiscard]] Real floodBound(int bits) const {
    return bits == SanitizedOutput::kNone
               ? 0
               : std::ldexp(kLongerTail * scale.tail * std::sqrt(dimension / 3), bits) +
                     scale.plaintextBound;
  }

  /// The error of a result, the flood included.
  [[nodiscard]] Real errorOf(const OutputModuli &moduli, size_t i, const Sanitization &steps,
                             const SanitizedOutput &output) const {
    const Result &result = results[i];
    const Real weight = toReal(output.weight);
    Real added = (steps.addsZero ? zeroBound : 0) + floodBound(output.floodBits);
    if (steps.hidesSlots)
      added += result.factor * maskRounding(result) + 2 * dimension;
    if (output.limbs != moduli.limbs[i])
      added += kLongerTail * scale.roundingBound() *
               toReal(moduli.product(output.limbs, moduli.limbs[i]));
    return result.leastError(steps.hidesSlots) + added / (result.factor * weight);
  }

  [[nodiscard]] Real leastModulus(size_t i, const Sanitization &steps,
                                  const SanitizedOutput &output, Real error) const {
    const Result &result = results[i];
    const Real size = steps.hidesSlots ? result.size : result.bound + result.noise;
    return result.factor * toReal(output.weight) *
           std::max(size * scale.decryptionFactor, 2 * (size + error));
  }

  [[nodiscard]] std::optional<OutputFault> findResultFault(const OutputModuli &moduli,
                                                           const Sanitization &steps) const {
    for (size_t i = 0; i < results.size(); ++i) {
      const SanitizedOutput &output = steps.outputs[i];
      const Real error = errorOf(moduli, i, steps, output);
      const Real has = toReal(moduli.product(0, moduli.limbs[i]));
      if (const Real needs = leastModulus(i, steps, output, error);
          !(needs <= has * kRoundUp) || toReal(output.weight) > kGreatestScale)
        return {{i, describeSmallModulus(needs, has)}};
      if (const Real allowed = results[i].allowed - toReal(output.decryptionNoise);
          !(error <= allowed))
        return {{i, describeLargeError(error, allowed)}};
    }
    return std::nullopt;
  }

  [[nodiscard]] SanitizedOutput keeping(const OutputModuli &moduli, size_t i, uint32_t kept,
                                        bool masks) const {
    const Result &result = results[i];
    const Integer divisor = moduli.product(kept, moduli.limbs[i]);
    const Real room = toReal(moduli.product(0, kept)) / scale.decryptionFactor;
    SanitizedOutput output{.limbs = kept,
                           .residueBits = masks ? result.residueBits : SanitizedOutput::kNone};
    const auto exponentBelow = [](Real value, Real least, Real most) {
      return std::ilogb(std::fmin(std::fmax(value, least), most));
    };
    output.factor = powerOfTwo(moduli.keptLimbs != 0
                                   ? handedExponent(result)
                                   : exponentBelow(room / result.size, 0x1p-200, kGreatestScale));
    output.weight = output.factor * divisor / result.exactFactor;
    if (masks)
      return output;
    // Without a mask, a greater scale still makes the encryption of zero count for less.
    const Real fitting = room * toReal(divisor) / result.factor / (result.bound + result.noise);
    output.weight = moduli.keptLimbs != 0
                        ? Number(std::max<Integer>(nearest(output.weight), 1))
                        : powerOfTwo(exponentBelow(fitting, 1, std::ldexp(1.0L, kMostWeightBits)));
    output.factor = Number(result.exactFactor * output.weight / divisor).get_d();
    return output;
  }

  /// With the fewest limbs that keep to the budget, or else the least error.
  [[nodiscard]] SanitizedOutput scaleAndSwitch(const OutputModuli &moduli, size_t i,
                                               const Sanitization &steps, bool floods) const {
    if (moduli.keptLimbs != 0)
      return keeping(moduli, i, moduli.keptLimbs, steps.hidesSlots);
    SanitizedOutput best;
    Real least = INFINITY;
    for (uint32_t kept = 1; kept <= moduli.limbs[i] && least > results[i].budget(floods, false);
         ++kept) {
      const SanitizedOutput output = keeping(moduli, i, kept, steps.hidesSlots);
      if (const Real error = errorOf(moduli, i, steps, output); kept == 1 || error < least) {
        best = output;
        least = error;
      }
    }
    return best;
  }

  /// What it publishes are simple fractions of the precision, which say little of the circuit.
  void shareOutError(const OutputModuli &moduli, size_t i, bool floods, OutputPlan &plan) const {
    const Result &result = results[i];
    SanitizedOutput &output = plan.steps.outputs[i];
    const Real own = errorOf(moduli, i, plan.steps, output);
    const Real spare = (result.allowed - own) / 2;
    if (result.isReal && spare > 0)
      output.decryptionNoise = static_cast<double>(std::ldexp(
          result.precision, std::min(-3, std::ilogb(spare / result.precision * 1.001L))));
    Real total = result.allowed - toReal(output.decryptionNoise);
    if (moduli.keptLimbs != 0)
      total = std::min(total, result.handedError());

    const Real raised = result.factor * toReal(output.weight);
    const Real has = toReal(moduli.product(0, moduli.limbs[i]));
    const Real size = plan.steps.hidesSlots ? result.size : result.bound + result.noise;
    const Real room = (std::min(total, has / raised / 2 - size) - own) * raised;
    const Real unit = floodBound(0) - scale.plaintextBound;
    if (floods && plan.steps.addsZero && room >= 2 * floodBound(0))
      output.floodBits = std::ilogb((room - scale.plaintextBound) / unit / kRoundUp);
    plan.floodsFully &= output.floodBits != SanitizedOutput::kNone;
    plan.distance +=
        std::ldexp(std::sqrt(dimension) * own * raised, -output.floodBits - 1) +
        (output.floodBits == SanitizedOutput::kNone || result.residueBits != SanitizedOutput::kNone
             ? 1
             : 0);

    const Real step = result.precision / 32;
    const Real published = std::max(output.floodBits != SanitizedOutput::kNone ? total : 0,
                                    std::ceil(own / step) * step);
    output.log2Noise = static_cast<double>(std::log2(published * toReal(output.factor)));
  }

  NoiseScale scale;
  Real dimension;
  Real zeroBound;
  std::vector<Result> results;
  std::vector<Estimate> lookedUp;
};

} // namespace

std::unique_ptr<OutputModel> modelApproximateOutputs(const NumberGraph &program, const Ring &ring,
                                                     const NoiseScale &scale,
                                                     std::vector<Estimate> values) {
  return std::make_unique<ApproximateOutputs>(program, ring, scale, std::move(values));
}

} // namespace ringsmith
