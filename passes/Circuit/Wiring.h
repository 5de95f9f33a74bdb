// What the wiring operations do to lists of single bits.
#pragma once

#include "dialects/Circuit/CircuitOps.h"

#include <algorithm>
#include <vector>

namespace ringsmith {

/// The bits of a value in the order of a port: element by element, each from bit 0 up.
using Wires = std::vector<mlir::Value>;

/// The first wire of `sequence` that an extract or insert of a `part` at `offset` touches. Reports
/// an error at `access` if that is out of range.
mlir::FailureOr<int64_t> findPart(mlir::Operation *access, mlir::Value sequence, mlir::Value offset,
                                  mlir::Type part);

/// Regroups the wires of a `from` as those of a `to`, as `circuit.cast` does.
template <typename Wire>
void regroupWires(std::vector<Wire> &wires, mlir::Type from, mlir::Type to) {
  // From the order of a port to that on paper, highest bit first, and back.
  for (const mlir::Type type : {from, to}) {
    const int64_t width = circuit::countWires(circuit::getLeafType(type));
    for (auto vector = wires.begin(); vector != wires.end(); vector += width)
      std::reverse(vector, vector + width);
  }
}

/// Moves the wires as `shift` does, filling with `zero`. Reports an error at a negative amount.
template <typename Wire>
mlir::LogicalResult shiftWires(circuit::ShiftOp shift, std::vector<Wire> &wires, Wire zero) {
  using enum circuit::ShiftKind;
  const int64_t amount = circuit::getConstantIndex(shift.getAmount()).value_or(-1);
  if (amount < 0)
    return emitError(shift.getLoc()) << "cannot shift by a negative amount, " << amount;
  const mlir::Type type = shift.getType();
  const bool rotates = shift.getKind() == RotateLeft || shift.getKind() == RotateRight;
  const bool isLeft = shift.getKind() == Left || shift.getKind() == RotateLeft;
  const int64_t items = circuit::countItems(type);
  const int64_t distance = (rotates ? amount % items : std::min(amount, items)) *
                           circuit::countWires(circuit::getItemType(type));
  const auto moveTowards = [&](const auto &front, const auto &back) {
    const auto wrapped = std::rotate(front, front + distance, back);
    if (!rotates)
      std::fill(wrapped, back, zero);
  };
  // On paper the last wire of a vector is on the left, but the first of an array.
  if (isLeft == circuit::isBits(type))
    moveTowards(wires.rbegin(), wires.rend());
  else
    moveTowards(wires.begin(), wires.end());
  return mlir::success();
}

} // namespace ringsmith
