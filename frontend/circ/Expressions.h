#pragma once

#include "frontend/circ/Ast.h"
#include "frontend/circ/Scope.h"
#include "frontend/circ/Sequences.h"

namespace ringsmith::circ {

/// Checks the expressions and types of one declaration, and emits them.
class ExpressionLowering {
public:
  /// A `const` has its comprehensions expanded at once, so that it can be a table.
  enum class Context { Function, Constant };

  ExpressionLowering(const Source &source, Scope &scope, Emitter &emitter, Context context)
      : source(source), scope(scope), emitter(emitter), context(context) {}

  [[nodiscard]] mlir::Location locate(ast::Place place) const {
    return source.locate(place.line, place.column);
  }

  Term lower(const ast::Expr &expr);
  /// The same, but text stays text, for a use that may say what it names.
  Term lowerOpen(const ast::Expr &expr);
  /// Converts the result to `type`.
  /// A signed value is refused in the name of `holder`; without one, it gives its plain bits.
  Term lowerAs(const ast::Expr &expr, mlir::Type type, llvm::StringRef holder);
  /// Like `lowerOpen`, but a call may have several results.
  llvm::SmallVector<Term> lowerAll(const ast::Expr &expr);
  mlir::Type lowerType(const ast::Expr &expr);
  /// A constant int or real. `what` names it in errors. A bound of integers may be rounded.
  Number lowerExact(const ast::Expr &expr, circuit::ScalarKind kind, llvm::StringRef what,
                    bool isBound = false);
  Selector lowerSelector(const ast::Expr &expr);

  /// What follows `in`: the integers from `lower` up to `upper`, or those elements of `array`.
  struct Domain {
    Term lower;
    Term upper;
    std::optional<Term> array;

    /// Text has no value in the IR, so its loops are unrolled at once.
    [[nodiscard]] bool isText() const { return array && array->isText(); }
  };
  Domain lowerDomain(const ast::Expr &expr);
  /// Declares `name` as the member of `domain` for a counter between its bounds.
  void declareMember(const ast::Name &name, const Domain &domain, const Term &counter);

private:
  /// `type` is null unless the context says what the branches must be.
  Term lowerChoice(const ast::Expr &expr, mlir::Type type, llvm::StringRef holder = "");
  Term lowerName(const ast::Expr &expr);
  /// With `isTable`, the first argument is the variable of a table.
  llvm::SmallVector<Term> lowerCall(const ast::Expr &expr, bool isTable);
  llvm::SmallVector<Term> lowerTable(const ast::Expr &expr);
  Term lowerGapped(const ast::Expr &expr, bool isTable);
  /// `any(a == b)` or `all(a != b)`.
  [[nodiscard]] bool isSetTest(const ast::Expr &call) const;
  Term lowerSetTest(const ast::Expr &call);
  [[nodiscard]] bool isTableCall(const ast::Expr &call) const;
  Term lowerSingleCall(const ast::Expr &expr);
  Term lowerArray(const ast::Expr &expr);
  Term lowerComprehension(const ast::Expr &expr);
  Term lowerCast(mlir::Location loc, const Term &term, const ast::Expr &type);
  mlir::Type lowerNumberType(const ast::Expr &expr);
  mlir::Type lowerColumnType(const ast::Expr &expr);
  mlir::Type lowerDecimalType(const ast::Expr &expr);
  mlir::Type lowerEnumType(const ast::Expr &expr);
  [[nodiscard]] bool isRowCount(const ast::Expr &call) const;
  int64_t lowerConstant(const ast::Expr &expr, llvm::StringRef what);

  Source source;
  Scope &scope;
  Emitter &emitter;
  Context context;
  int64_t elementsExpanded = 0;
};

} // namespace ringsmith::circ
