// Formulas in the clear: integers exactly, reals in doubles. `NumberRows::through` is the usual way
// in.
#pragma once

#include "runtime/common/netlist/Formula.h"

#include <functional>
#include <span>

namespace ringsmith {

/// For a function of one operand that needs no parameters to be computed.
double applyFunction(Formula::Function function, double argument);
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

/// Evaluates a formula row by row. If it `hasTotals`, every row must go through `addToTotals`
/// before any goes through `evaluate`. The formula must outlive this.
class FormulaEvaluator {
public:
  FormulaEvaluator(const Formula &formula, uint64_t rowCount);

  [[nodiscard]] bool hasTotals() const { return !totals.empty(); }
  void addToTotals(std::span<const Number> inputs);
  void evaluate(std::span<const Number> inputs, bool isRow, std::span<Number> outputs);
  /// Whether a row's own values bring a `Step` within its gap, where a program's result is open.
  [[nodiscard]] bool meetsGap(std::span<const Number> inputs);
  /// `meetsGap` for the totals, once they are complete.
  [[nodiscard]] bool totalsMeetGap();

private:
  /// What a node needs in the inner loop.
  struct Step {
    std::vector<double> coefficients;
    double constant = 0;
    double low = 0; ///< With `high`, the range of a function's operand.
    double high = 0;
    Integer modulus;
    bool followsTotals = false;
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
  void computeExact(Formula::NodeId id, bool isRow);
  [[nodiscard]] double computeReal(Formula::NodeId id, bool isRow) const;
  [[nodiscard]] bool computeUntilGap(bool followsTotals);
  void publish(const Total &total);

  const Formula &formula;
  uint64_t rowCount;
  uint64_t rowsAdded = 0;
  std::vector<Step> steps;
  std::vector<Total> totals;
  std::vector<Integer> exact; ///< The values of the nodes that are not real.
  std::vector<double> real;   ///< The values of all nodes.
};

} // namespace ringsmith
