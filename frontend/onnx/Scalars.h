#pragma once

#include "frontend/circ/Emitter.h"
#include "frontend/onnx/Tensor.h"

namespace ringsmith::onnx_import {

/// Arithmetic on single numbers. That of constants is done at once, in doubles, and the rest
/// becomes operations on reals. Only comparisons and choices give exact integers.
class Scalars {
public:
  explicit Scalars(mlir::Location loc) : loc(loc), emitter(loc) {}

  /// Counts work, before it is done, against the limit of a circuit.
  void spend(int64_t operations);

  /// `constant`, plus each term times its coefficient.
  Scalar combine(llvm::ArrayRef<Scalar> terms, llvm::ArrayRef<double> coefficients,
                 double constant = 0);
  Scalar add(const Scalar &lhs, const Scalar &rhs) { return combine({lhs, rhs}, {1, 1}); }
  Scalar subtract(const Scalar &lhs, const Scalar &rhs) { return combine({lhs, rhs}, {1, -1}); }
  Scalar sum(llvm::ArrayRef<Scalar> terms, double factor = 1);
  Scalar mean(llvm::ArrayRef<Scalar> terms);
  Scalar multiply(const Scalar &lhs, const Scalar &rhs);
  Scalar divide(const Scalar &lhs, const Scalar &rhs);
  Scalar power(const Scalar &base, int64_t exponent);
  /// For a function of one operand.
  Scalar apply(circuit::FunctionKind kind, const Scalar &operand);
  /// These two take at least one term.
  Scalar greatest(llvm::ArrayRef<Scalar> terms);
  Scalar least(llvm::ArrayRef<Scalar> terms);
  Scalar relu(const Scalar &operand) { return greatest({operand, Scalar{0}}); }
  std::vector<Scalar> softmax(llvm::ArrayRef<Scalar> terms);
  /// As `circ::multiplyElements`.
  std::vector<Scalar> multiplyMatrices(llvm::ArrayRef<Scalar> lhs, llvm::ArrayRef<Scalar> rhs,
                                       int64_t inner);

  /// These fail for a constant that is not finite.
  circ::Term toReal(const Scalar &scalar);
  std::vector<circ::Term> toReals(llvm::ArrayRef<Scalar> scalars);
  /// Requires a constant, which must be whole, or an exact value.
  circ::Term toInteger(const Scalar &scalar);
  [[nodiscard]] mlir::Type real() const;
  static Scalar of(const circ::Term &term);
  /// Whether it is a value that is an integer to the circuit.
  static bool isExact(const Scalar &scalar);

  mlir::Location loc; ///< That of the node in hand.
  circ::Emitter emitter;

private:
  [[nodiscard]] Number toNumber(double constant) const;
  Scalar emitSum(llvm::ArrayRef<Scalar> terms, llvm::ArrayRef<double> coefficients,
                 double constant);

  int64_t spent = 0;
  llvm::DenseMap<std::pair<mlir::Value, int64_t>, mlir::Value> elements;
};

} // namespace ringsmith::onnx_import
