#pragma once

#include "dialects/Circuit/CircuitOps.h"
#include "frontend/Source.h"
#include "frontend/circ/Term.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/OwningOpRef.h"

#include <functional>

namespace ringsmith::circ {

/// An int becomes a bit vector. An int, a bit or an integer becomes a decimal, a residue or a real,
/// and a decimal a real. Ranges aside, a date or an enumeration stays what it is.
bool convertsTo(mlir::Type from, mlir::Type to);
/// Whether it is a constant of reals that decimals hold exactly.
bool mayBeDecimal(const Term &term);

/// Builds one function from terms. The function is discarded unless `finish` is called.
class Emitter {
public:
  explicit Emitter(mlir::Location loc);

  [[nodiscard]] mlir::OpBuilder &getBuilder() { return builder; }
  [[nodiscard]] Term integer(int64_t value) const {
    return Term::ofInteger(builder.getContext(), value);
  }

  Term addParameter(mlir::Location loc, mlir::Type type);

  template <typename Op, typename... Arguments>
  Term create(mlir::Location loc, Arguments &&...arguments) {
    return Term::of(Op::create(builder, loc, std::forward<Arguments>(arguments)...).getResult());
  }

  /// The term as a value. Constants are made once, at the top of the function.
  mlir::Value materialize(mlir::Location loc, const Term &term);

  /// An array of `size` elements, which `element` builds once from the position.
  Term generate(mlir::Location loc, int64_t size, const std::function<Term(const Term &)> &element);

  /// `chosen` if the int `condition` is not 0, and else `other`, which has the same type.
  Term select(mlir::Location loc, const Term &condition, const Term &chosen, const Term &other);

  /// The conversions that need no `as`: those that `convertsTo` allows, text to what it
  /// names, and a literal to a decimal. A number must lie within the range of `type`, if that has
  /// one.
  Term convert(mlir::Location loc, const Term &term, mlir::Type type);

  /// The integer of each bit vector, and the reverse, for which each must fit `vector`.
  Term toIntegers(mlir::Location loc, const Term &vectors);
  Term toVectors(mlir::Location loc, const Term &integers, mlir::Type vector);

  /// The term's ints, of which the user has said that they are meant. Any other term stays as it
  /// is.
  Term dismissDoubt(mlir::Location loc, const Term &term);

  /// Returns `results`, and adds the function to `symbols` under `name` or a variation of it.
  mlir::func::FuncOp finish(mlir::Location loc, llvm::ArrayRef<Term> results, llvm::StringRef name,
                            mlir::SymbolTable &symbols);

private:
  mlir::Value buildConstant(mlir::Location loc, const Term &term);

  mlir::OwningOpRef<mlir::func::FuncOp> function;
  mlir::OpBuilder builder;
  /// By their values, and the origins of their doubts.
  llvm::DenseMap<std::pair<mlir::Attribute, mlir::Attribute>, mlir::Value> constants;
  mlir::Operation *lastConstant = nullptr;
};

} // namespace ringsmith::circ
