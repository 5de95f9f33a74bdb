// Formulas in the clear: integers exactly, reals in doubles. `NumberRows::through` is the usual way
// in.
#pragma once

#include "runtime/common/netlist/Formula.h"
#include "runtime/common/netlist/Stages.h"

#include <functional>
#include <span>

namespace ringsmith {

/// For a function of one operand that needs no parameters to be computed.
double applyFunction(Formula::Function function, double argument);
/// Of `count` operands, at `position`.
double applySoftmax(const std::function<double(size_t)> &operand, size_t count, size_t position);

/// For a function whose operands and result are integers or residues, which it leaves unreduced.
/// Throws Error at a divisor of 0, or an index out of range.
void applyToIntegers(const Formula::Node &function,
                     const std::function<const Integer &(size_t position)> &operand,
                     Integer &result);
/// The nearest double. GMP's own conversion rounds towards 0.
double toDouble(const Number &value);
/// The residue from 0 to `modulus` - 1.
Integer reduce(const Integer &value, const Integer &modulus);
/// Whether it has a `Step`.
bool hasGaps(const Formula &formula);

/// Whether it has a `Check`.
bool hasChecks(const Formula &formula);

/// Evaluates a formula row by row, once `addUp` has completed any totals. The formula must outlive
/// this.
class FormulaEvaluator {
public:
  using RowVisitor = std::function<void(std::span<const Number> inputs)>;

  /// Why a program might not give the values that `evaluate` does.
  struct Doubts {
    bool isInGap = false; ///< A `Step` is within its gap.
    bool leavesCalibrated = false;
    bool leavesAssumed = false;
  };

  FormulaEvaluator(const Formula &formula, uint64_t rowCount);

  [[nodiscard]] bool hasTotals() const { return !totals.empty(); }
  /// Calls `forEachRow` once for each pass that the totals need.
  void addUp(const std::function<void(const RowVisitor &)> &forEachRow);
  void evaluate(std::span<const Number> inputs, bool isRow, std::span<Number> outputs);

  /// Those of a row's own values. Before `addUp`, of the ones that need no total.
  [[nodiscard]] Doubts inspectRow(std::span<const Number> inputs);
  /// Those of the values that are the same for all rows, after `inspectRow`.
  [[nodiscard]] Doubts inspectTotals() const { return inspect(/*isPerRow=*/false); }

private:
  /// What a node needs in the inner loop.
  struct Step {
    std::vector<double> coefficients;
    double constant = 0;
    Integer modulus;
  };
  struct Total {
    Formula::NodeId node = 0;
    Integer exact;
    double real = 0;
    double lost = 0;  ///< What rounding has taken from `real`.
    uint64_t row = 0; ///< The first that has the greatest value, which is in `exact`.
  };

  void load(std::span<const Number> inputs);
  void compute(Formula::NodeId id, bool isRow);
  void computeTensor(Formula::NodeId id);
  void computeExact(Formula::NodeId id, bool isRow);
  [[nodiscard]] double computeReal(Formula::NodeId id, bool isRow) const;
  void computeKnown(std::span<const Number> inputs, bool isRow);
  void addToTotal(Total &total, uint64_t row);
  [[nodiscard]] Doubts inspect(bool isPerRow) const;
  void publish(const Total &total);

  const Formula &formula;
  uint64_t rowCount;
  std::vector<NodeStage> stages;
  uint32_t passes = 0; ///< Those that are complete.
  std::vector<Step> steps;
  std::vector<Total> totals;
  std::vector<Integer> exact;               ///< The values of the nodes that are not real.
  std::vector<double> real;                 ///< The values of all nodes that are single numbers.
  std::vector<std::vector<double>> tensors; ///< Those of the others.
};

} // namespace ringsmith
