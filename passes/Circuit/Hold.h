#pragma once

#include "passes/Circuit/NumberModule.h"
#include "passes/Circuit/Passes.h"
#include "passes/Model/exact/Forms.h"

#include "mlir/IR/OwningOpRef.h"

namespace ringsmith {

/// How `circuit-hold` holds the values of a circuit.
struct Forms {
  enum class Kind : uint8_t { Reals, Digits, Bits, RippleBits };

  Kind kind = Kind::Digits;
  exact::DigitForms digits = {};

  [[nodiscard]] bool isInBits() const { return kind >= Kind::Bits; }
  [[nodiscard]] CircuitHoldOptions toOptions() const;
  auto operator<=>(const Forms &) const = default;
};

/// A flat circuit of numbers, which can be had in any form.
class Holder {
public:
  Holder(mlir::ModuleOp module, FlatNumbers flat);

  struct Copy {
    mlir::OwningOpRef<mlir::ModuleOp> module;
    size_t size; ///< In operations.
  };
  /// Reports an error if the form cannot hold the circuit within so many operations.
  [[nodiscard]] mlir::FailureOr<Copy> hold(const Forms &forms, size_t mostSize) const;

  const exact::Source source;

private:
  void setGates(mlir::ModuleOp copy, const exact::TracedNetlist &gates) const;

  mlir::ModuleOp module;
  std::vector<mlir::Location> locations;
};

/// `circuit-hold`, which takes the body of `held` rather than make it again. That is null, or what
/// `Holder::hold` made of the same module in these forms.
std::unique_ptr<mlir::Pass> createCircuitHold(const Forms &forms, mlir::ModuleOp held);

} // namespace ringsmith
