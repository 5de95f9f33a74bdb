// What sanitizing the outputs costs in modulus and precision, and what it proves. The search for
// parameters asks what it needs; the check plans with whatever a schedule has.
#pragma once

#include "passes/Model/levelled/NumberScheme.h"
#include "passes/Model/levelled/Protection.h"
#include "runtime/common/manifest/Sanitization.h"

#include <string>

namespace ringsmith {

/// The Gaussians of sanitizing are given tails that are this much longer, so that they are too
/// rare to count among the events of `logTailEvents`.
inline constexpr Real kLongerTail = 1.1;

struct OutputNeeds {
  /// The least modulus of the outputs; or if they are handed over, of the results.
  Real modulus = 1;
  /// If they are handed over, the least that sanitizing must divide them by.
  Real divisor = 1;
  /// By which a later program's last modulus must grow, if it is to protect its own results alike.
  Real laterRoom = 1;
  /// The greatest ratio of an output's error to what it is allowed, and that output.
  Real errorRatio = 0;
  size_t worstOutput = 0;
};

struct OutputModuli {
  std::span<const Prime> chain;
  std::vector<uint32_t> limbs; ///< The limbs of each output.
  /// If not 0, the results keep so many limbs, and are handed over to another program.
  uint32_t keptLimbs = 0;

  /// The product of the primes from `first` up to `end`.
  [[nodiscard]] Integer product(uint32_t first, uint32_t end) const {
    Integer result = 1;
    for (const Prime prime : chain.first(end).subspan(first))
      result *= prime;
    return result;
  }
};

struct OutputPlan {
  Sanitization steps;
  /// The statistical distance of a batch's results from ones that depend on their values alone.
  Real distance = 1;
  bool hidesFactors = true;
  bool hidesResidues = true;
  bool floodsFully = false;

  [[nodiscard]] int privacyBits() const {
    return static_cast<int>(std::max<Real>(0, std::floor(-std::log2(distance))));
  }
};

struct OutputFault {
  size_t output; ///< Among those of the graph.
  std::string reason;
};

/// For the outputs of one program, at one length of the tails.
class OutputModel {
public:
  virtual ~OutputModel() = default;

  [[nodiscard]] virtual OutputNeeds needs(Protection protection, bool handsOver) const = 0;
  /// Does all that fits. If not even the bare outputs do, `findFault` says so.
  [[nodiscard]] virtual OutputPlan plan(const OutputModuli &moduli, bool floods) const = 0;
  [[nodiscard]] virtual std::optional<OutputFault> findFault(const OutputModuli &moduli,
                                                             const Sanitization &steps) const = 0;
};

/// The reason of an `OutputFault` whose modulus is too small.
std::string describeSmallModulus(Real needed, Real present);

struct ExactOutput {
  Real noise; ///< In the unit of `NoiseScale`.
  Number factor = 1;
  /// If it is a value modulo M that is computed over the integers: M, and a bound on that integer.
  Integer modulus = 0;
  Real bound = 0;
};

/// BGV, BFV and NTRU. Of `parameters`, only the ring, the scheme and the plaintext modulus count.
std::unique_ptr<OutputModel> modelExactOutputs(const Parameters &parameters,
                                               const NoiseScale &scale,
                                               std::vector<ExactOutput> outputs);
/// `SanitizedOutput::residueBits` that hide all quotients of a batch of so many values.
int residueBitsFor(const ExactOutput &output, double values);

/// CKKS. `values` has one for each of the graph's outputs, the operands of look-ups included.
std::unique_ptr<OutputModel> modelApproximateOutputs(const NumberGraph &program, const Ring &ring,
                                                     const NoiseScale &scale,
                                                     std::vector<Estimate> values);

} // namespace ringsmith
