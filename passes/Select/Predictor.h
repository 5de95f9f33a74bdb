// What a flat circuit would cost. Each answer comes from running the real passes on a copy, and is
// infinite if they refuse it.
#pragma once

#include "passes/Select/PipelineOptions.h"
#include "runtime/common/netlist/Netlist.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace mlir {
class OpPassManager;
} // namespace mlir

namespace ringsmith {

class Predictor {
public:
  using Copy = mlir::OwningOpRef<mlir::ModuleOp>;

  /// Above this estimate launches matter little, and counting them takes most of a compilation.
  static constexpr double kMostLaunchBoundEstimate = 50'000;

  /// It predicts for the default optimizations, so that `--disable` changes no choice.
  /// Layouts are ranked by their time, and so many microseconds for each byte.
  explicit Predictor(const Target &target, double byteCost = 0)
      : options{target}, byteCost(byteCost) {}

  /// `LaunchTimes::total` of the whole program.
  [[nodiscard]] double seconds(Copy flat, Family family) const;

  /// What the search for a ring minimizes, in microseconds. It needs no launches, so it is quick
  /// enough to rank many circuits.
  [[nodiscard]] double estimate(Copy flat) const { return price(std::move(flat)).microseconds; }
  /// That, with the bytes on the same ring. They are left out if CKKS may bootstrap.
  [[nodiscard]] Price price(Copy flat) const;
  /// The estimate under a scheme of gates: the microseconds of the best mapping.
  /// `ports` is any module with the circuit's ports.
  [[nodiscard]] double estimateGates(const Netlist &circuit, mlir::ModuleOp ports) const {
    return priceGates(circuit, ports).microseconds;
  }
  [[nodiscard]] Price priceGates(const Netlist &circuit, mlir::ModuleOp ports) const;
  /// The estimate of a circuit of numbers whose functions have been replaced, in its best layout.
  [[nodiscard]] double estimateNumbers(Copy flat) const {
    return priceNumbers(std::move(flat)).microseconds;
  }
  [[nodiscard]] Price priceNumbers(Copy flat) const;
  /// What the estimate of a circuit of bits leaves out: the microseconds for which its launches
  /// wait for each other, however little they hold.
  [[nodiscard]] double launchLatency(Copy flat) const;

  /// The least device memory in which a levelled scheme could evaluate it.
  [[nodiscard]] double leastBytes(Copy flat) const;

  struct Layout {
    Price price;
    size_t lanes;
  };
  /// The numbers of lanes that are worth trying for a circuit of numbers. With `savesMemory`, a
  /// deep network takes lanes that its rows leave free, if it then has fewer plaintexts.
  [[nodiscard]] mlir::FailureOr<std::set<size_t>> findLayouts(mlir::ModuleOp flat,
                                                              bool savesMemory = false) const;
  [[nodiscard]] Layout cheapest(mlir::ModuleOp flat, const std::set<size_t> &layouts) const;

private:
  /// Spares a graph of over `mostNodes` the search, and lowers that for the layouts that follow.
  [[nodiscard]] Price priceWithin(Copy flat, size_t &mostNodes) const;
  [[nodiscard]] mlir::LogicalResult plan(mlir::ModuleOp flat, Family family) const;

  PipelineOptions options;
  double byteCost;
};

/// Runs passes on a copy, whose errors are not the user's.
mlir::LogicalResult runQuietly(mlir::ModuleOp copy,
                               llvm::function_ref<void(mlir::OpPassManager &)> addPasses);

} // namespace ringsmith
