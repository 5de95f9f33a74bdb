#pragma once

#include "passes/FHE/Program.h"
#include "passes/Model/levelled/OutputModel.h"

namespace ringsmith::fhe {

/// Follows a whole schedule's noise to its outputs, and plans their sanitizing.
class OutputPlanner {
public:
  /// `program` must outlive the result, and its limbs and keys must fit the module's parameters.
  static mlir::FailureOr<OutputPlanner> read(mlir::ModuleOp module, const Program &program);

  /// The most that the program takes.
  [[nodiscard]] uint64_t mostRows() const;
  /// The log of the number of tails that must hold for so many rows, as `logTailEvents` has them.
  [[nodiscard]] double logEvents(uint64_t rows) const;
  /// The length of those tails at the limit on failure.
  [[nodiscard]] double tail(uint64_t rows) const;
  [[nodiscard]] std::unique_ptr<OutputModel> model(double tail) const;

  Parameters parameters;
  std::optional<NumberGraph> numbers; ///< Unless the program is one of bits.

  [[nodiscard]] OutputModuli moduli() const { return {parameters.chain, limbs, keptLimbs}; }

private:
  explicit OutputPlanner(const Program &program) : program(&program) {}

  const Program *program;
  std::vector<uint32_t> limbs;
  uint32_t keptLimbs = 0;
};

/// What a plan goes without, in words. Empty if it has everything.
std::vector<std::string> describeLacks(const OutputPlan &plan, bool floods);

} // namespace ringsmith::fhe
