// The part of `ExpressionLowering` that reads types.
#include "dialects/Circuit/Numbers.h"
#include "frontend/circ/Expressions.h"
#include "frontend/circ/Text.h"
#include "runtime/common/netlist/Dates.h"
#include "runtime/common/netlist/NumberText.h"

#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith::circ {

using Kind = ast::Expr::Kind;

/// A port is often called `date`, and must not hide the type.
static bool findsType(Scope &scope, StringRef name) {
  const Symbol *symbol = scope.find(name);
  return symbol != nullptr && std::holds_alternative<Type>(symbol->meaning);
}

static Type getRangeType(Location loc, const NumberType &type, const Notation &notation = {}) {
  if (type.range.low > type.range.high)
    fail(loc, "the range ", describe(type.range, notation),
         " is empty: the least value comes first");
  return toScalarType(loc.getContext(), type, notation);
}

Number ExpressionLowering::lowerExact(const ast::Expr &expr, ScalarKind kind, StringRef what,
                                      bool isBound) {
  const Location loc = locate(expr.place);
  Term term = lower(expr);
  if (isBound && kind == ScalarKind::Integer && term.doubt.cause == Doubt::Cause::Remainder)
    term.doubt = {};
  if (kind != ScalarKind::Real && term.isNumbers() &&
      !convertsTo(term.type, getScalarType(loc.getContext(), kind)))
    fail(loc, what, " must be an int, got ", spell(term.type));
  return requireExact(loc, emitter.convert(loc, term, getScalarType(loc.getContext(), kind)), what);
}

Type ExpressionLowering::lowerNumberType(const ast::Expr &expr) {
  const Location loc = locate(expr.place);
  if (expr.kind == Kind::ModType) {
    const Number modulus = lowerExact(expr.operands[0], ScalarKind::Integer, "a modulus");
    if (modulus < 2)
      fail(loc, "a modulus is at least 2, not ", describe(modulus));
    return toScalarType(loc.getContext(), {NumberType::Kind::Modular, {0, modulus - 1}, 0});
  }
  const ScalarKind kind = expr.kind == Kind::RealType ? ScalarKind::Real : ScalarKind::Integer;
  if (expr.operands.empty())
    return getScalarType(loc.getContext(), kind);
  const Number low = lowerExact(expr.operands[0], kind, "this bound", /*isBound=*/true);
  const Interval range{low, lowerExact(expr.operands[1], kind, "this bound", /*isBound=*/true)};
  return getRangeType(loc, {static_cast<NumberType::Kind>(kind), range, 0});
}

Type ExpressionLowering::lowerDecimalType(const ast::Expr &expr) {
  const Location loc = locate(expr.place);
  if (expr.operands.size() != 3)
    fail(loc, "a decimal has a range and its places, as in 'decimal<0, 99.99, 2>'");
  const int64_t places = lowerConstant(expr.operands[2], "the number of places");
  if (places < 0 || places > kMaxDecimalPlaces)
    fail(loc, "a decimal has 0 to ", kMaxDecimalPlaces, " places, not ", places);
  const Notation notation{Notation::Kind::Decimal, static_cast<uint32_t>(places)};
  const auto lowerEnd = [&](const ast::Expr &end) {
    const Number value = lowerExact(end, ScalarKind::Real, "this bound");
    Number units = value * notation.scale();
    if (units.get_den() != 1)
      fail(locate(end.place), describe(value), " has more than ", places, " decimal places");
    return units;
  };
  return getRangeType(loc, {{}, {lowerEnd(expr.operands[0]), lowerEnd(expr.operands[1])}, 0},
                      notation);
}

Type ExpressionLowering::lowerEnumType(const ast::Expr &expr) {
  Notation notation{Notation::Kind::Enum};
  llvm::StringSet<> names;
  for (const ast::Expr &member : expr.operands) {
    const Location loc = locate(member.place);
    const StringRef name = requireText(loc, lowerOpen(member), "a member of an enumeration");
    if (name.empty() || name.trim() != name)
      fail(loc, "no cell can hold \"", name,
           "\": a member is not empty, and has no blank at either end");
    if (!names.insert(name).second)
      fail(loc, "this enumeration has \"", name, "\" twice");
    notation.names.push_back(name.str());
  }
  return getRangeType(locate(expr.place), {{}, {0, names.size() - 1}, 0}, notation);
}

Type ExpressionLowering::lowerColumnType(const ast::Expr &expr) {
  const Location loc = locate(expr.place);
  if (expr.text == "decimal")
    return lowerDecimalType(expr);
  if (expr.text == "enum")
    return lowerEnumType(expr);
  if (expr.text != "date")
    fail(loc, "'", expr.text,
         "' takes no arguments; bits, int, mod, real, decimal, date and enum do");
  if (expr.operands.size() != 2)
    fail(loc, R"(a date has its first and last day, as in 'date<"1992-01-01", "1998-12-31">')");
  const auto lowerEnd = [&](const ast::Expr &end) {
    const Term day = emitter.convert(locate(end.place), lowerOpen(end),
                                     getScalarType(loc.getContext(), NotationKind::Date));
    Number value = requireExact(locate(end.place), day, "this day");
    if (value < kFirstDay || value > kLastDay)
      fail(locate(end.place), "this day is outside the years 1 to 9999");
    return value;
  };
  return getRangeType(loc, {{}, {lowerEnd(expr.operands[0]), lowerEnd(expr.operands[1])}, 0},
                      {Notation::Kind::Date});
}

Type ExpressionLowering::lowerType(const ast::Expr &expr) {
  const Location loc = locate(expr.place);
  if (expr.kind == Kind::IntType && expr.operands.empty())
    return IndexType::get(loc.getContext());
  if (llvm::is_contained({Kind::IntType, Kind::RealType, Kind::ModType}, expr.kind))
    return lowerNumberType(expr);
  if (expr.kind == Kind::ColumnType)
    return lowerColumnType(expr);
  if (expr.kind == Kind::BitsType)
    return getBitsType(loc, lowerConstant(expr.operands[0], "a width"));
  if (expr.kind == Kind::ArrayType) {
    Type type = lowerType(expr.operands[0]);
    for (const ast::Expr &size : llvm::reverse(llvm::drop_begin(expr.operands)))
      type = getArrayType(locate(size.place), lowerConstant(size, "the size of an array"), type);
    return type;
  }
  if (expr.text == "integer" && !scope.find(expr.text))
    return getScalarType(loc.getContext(), ScalarKind::Integer);
  if ((expr.text == "decimal" || expr.text == "date") && !findsType(scope, expr.text))
    return getScalarType(loc.getContext(), symbolizeNotationKind(expr.text).value());
  const auto *alias = std::get_if<Type>(&scope.get(loc, expr.text).meaning);
  if (!alias)
    fail(loc, "'", expr.text, "' is not a type");
  return *alias;
}

} // namespace ringsmith::circ
