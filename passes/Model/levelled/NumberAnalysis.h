// Follows noise, bounds and scaling factors through a program on numbers, under any scheme.
#pragma once

#include "passes/Model/levelled/OutputModel.h"
#include "runtime/common/manifest/PlainModulus.h"
#include "runtime/common/params/Lookup.h"

namespace ringsmith {

/// The greatest size of each node's slots, before any reduction modulo T.
std::vector<Real> messageBounds(const NumberGraph &program);

/// Look-ups may take half of the limit on failure.
inline constexpr double kLog2MostLookupFailure = kLog2FailureLimit - 1;

/// The rows of one batch, and the batches that `rows` take.
uint64_t rowsPerBatch(const NumberGraph &program, const Parameters &parameters);
uint64_t batchesFor(const NumberGraph &program, const Parameters &parameters, uint64_t rows);
/// Those that a total over the rows has room for.
uint64_t mostBatches(const NumberGraph &program, const Parameters &parameters);
/// Each of the next two is for that many rows, or for all that the program can sum. The first is
/// the probability that a look-up goes wrong, for which the second leaves room.
double log2LookupFailure(const NumberGraph &program, uint64_t rows);
double logTailEvents(const NumberGraph &program, const Parameters &parameters, uint64_t rows);

/// The g of each key that a node needs to move slots, in turn.
std::vector<uint32_t> automorphisms(const NumberGraph &program, const Parameters &parameters,
                                    NodeId node);

/// The slots after which the operands of all bootstraps repeat.
uint32_t bootstrapPeriod(const NumberGraph &program, const Ring &ring);

Integer product(std::span<const Prime> primes);

/// What the analysis needs to know of CKKS bootstrapping. The scales are those of a value from -1
/// to 1.
struct BootstrapScales {
  double input = 0;
  double result = 0;
  double error = 0;

  static BootstrapScales of(const Parameters &parameters);
  /// What the operand must be multiplied to, if the result is to have `factor`.
  [[nodiscard]] Number operandFactor(const Number &factor) const { return factor * input / result; }
};

class NumberAnalysis {
public:
  /// Of `parameters`, only the ring, the scheme, the plaintext modulus and any bootstrapping count.
  NumberAnalysis(const NumberGraph &program, const Parameters &parameters, double tail);

  struct Step {
    Terms operands;
    Number factor;       ///< The scaling factor of the result.
    Integer divisor = 1; ///< The divisor of a modulus switch.
    Real keyNoise = 0;   ///< The noise of each key switch, in noise steps and rounding aside.
  };

  /// Each node is visited after its operands. A bootstrap without any has only its own error.
  void visit(NodeId node, const Step &step);
  /// The value after a modulus switch that gives it `factor`.
  [[nodiscard]] Estimate switched(const Estimate &value, const Integer &divisor,
                                  const Number &factor) const;
  /// What it must be multiplied to before that switch.
  [[nodiscard]] Number factorBeforeSwitch(const Number &factor, const Integer &divisor) const {
    return scheme->divide(factor, 1 / Number(divisor));
  }

  /// From a value for each of the graph's outputs.
  [[nodiscard]] std::unique_ptr<OutputModel> modelOutputs(std::vector<Estimate> values) const;

  /// The operand's noise over what a real part or a bootstrap takes; 0 for any other node.
  [[nodiscard]] Real strain(NodeId node, const Estimate &operand) const;

  const Estimate &operator[](NodeId node) const { return estimates[node]; }
  [[nodiscard]] const Ring &ring() const { return parameters.ring; }
  [[nodiscard]] SchemeKind schemeKind() const { return parameters.scheme; }

  const NoiseScale scale;
  const std::unique_ptr<NumberScheme> scheme;
  const std::vector<Real> bounds;
  const lookup::RepackScales repackScales;
  BootstrapScales bootstrapScales;

private:
  [[nodiscard]] Estimate withFactor(Estimate value, const Number &factor) const;
  [[nodiscard]] Estimate estimate(NodeId node, const Step &step) const;
  [[nodiscard]] Estimate repacked(NodeId node, Real keyNoise) const;
  [[nodiscard]] Estimate bootstrapped(const Step &step) const;
  void followWeights(NodeId node, const Step &step);
  [[nodiscard]] Real rounding() const { return scheme->noiseStep() * scale.roundingBound(); }

  const NumberGraph &program;
  Parameters parameters;
  Real slots;
  Real batches;       ///< That a sum over rows may take.
  bool isApproximate; ///< Otherwise noise grows with a plaintext's coefficients, not its slots.
  bool hasStages = program.graph.has(Dataflow::Kind::RealPart);
  std::vector<Estimate> estimates;
};

} // namespace ringsmith
