// The value of an expression, and its type in the words of the language.
#pragma once

#include "dialects/Circuit/Doubt.h"
#include "runtime/common/netlist/Number.h"

#include "mlir/IR/Value.h"

namespace ringsmith::circ {

/// Either a constant that the frontend knows, or a value in the IR. An `int` has the type `index`
/// in both cases, but as a constant it may be wider than 64 bits.
struct Term {
  mlir::Type type;
  mlir::Attribute
      constant; ///< An IntegerAttr, a typed StringAttr for a number, or an ArrayAttr of constants.
  mlir::Value value;
  bool isSigned = false;     ///< A bit vector that `signed` marked as a number in two's complement.
  circuit::Doubt doubt = {}; ///< The doubt of a constant int, or of any int in a constant array.
  bool isTruth = false; ///< Bits that come from comparing numbers. So they count, and do not wrap.

  static Term of(mlir::Value value) { return {value.getType(), {}, value}; }
  /// `value` is signed.
  static Term ofInteger(mlir::MLIRContext *context, const llvm::APInt &value);
  static Term ofInteger(mlir::MLIRContext *context, int64_t value);
  static Term ofInteger(mlir::MLIRContext *context, const Integer &value);
  static Term ofNumber(mlir::Type type, const Number &value);

  [[nodiscard]] Term withSign(bool sign) const {
    return {type, constant, value, sign, doubt, isTruth};
  }
  [[nodiscard]] Term withTruth(bool truth) const {
    return {type, constant, value, isSigned, doubt, truth};
  }
  [[nodiscard]] Term withDoubt(circuit::Doubt other) const {
    return {type, constant, value, isSigned, other, isTruth};
  }
  [[nodiscard]] bool isInteger() const { return type.isIndex(); }
  [[nodiscard]] bool isArray() const { return llvm::isa<circuit::ArrayType>(type); }
  [[nodiscard]] bool isWires() const { return circuit::isWires(type); }
  [[nodiscard]] bool isNumbers() const { return circuit::isNumbers(type); }
  /// This and the next three say the same of an array's elements.
  [[nodiscard]] bool holdsBits() const { return circuit::getLeafType(type).isInteger(1); }
  [[nodiscard]] bool holdsReals() const;
  [[nodiscard]] bool holds(circuit::NotationKind notation) const;
  [[nodiscard]] bool isText() const { return holds(circuit::NotationKind::Text); }
  /// Requires a constant int or number.
  [[nodiscard]] Number exact() const;
  /// Requires a constant integer or bit vector.
  [[nodiscard]] llvm::APInt number() const {
    return llvm::cast<mlir::IntegerAttr>(constant).getValue();
  }
};

/// The type as a .circ file would write it, such as `bits<8>[4][4]`.
std::string spell(mlir::Type type);

/// These fail past the limits on wires and dimensions.
mlir::Type getBitsType(mlir::Location loc, int64_t width);
mlir::Type getArrayType(mlir::Location loc, int64_t size, mlir::Type element);

/// Fails if `term` is signed: `holder` keeps only its bits, and would lose that unnoticed.
void requireUnsigned(mlir::Location loc, const Term &term, llvm::StringRef holder);
/// Fails unless `term` is an integer. `what` names it in the error.
void requireInteger(mlir::Location loc, const Term &term, llvm::StringRef what);
/// Fails unless `term` is an integer that depends on no loop or parameter.
int64_t requireConstant(mlir::Location loc, const Term &term, llvm::StringRef what);
/// Fails unless `term` is a constant int or number.
Number requireExact(mlir::Location loc, const Term &term, llvm::StringRef what);

} // namespace ringsmith::circ
