#include "frontend/circ/Expressions.h"

#include "dialects/Circuit/Numbers.h"
#include "frontend/circ/Arithmetic.h"
#include "frontend/circ/Builtins.h"
#include "frontend/circ/ExactOperators.h"
#include "frontend/circ/NumberBuiltins.h"
#include "frontend/circ/Operators.h"
#include "frontend/circ/RealFunctions.h"
#include "frontend/circ/Text.h"
#include "runtime/common/netlist/NumberText.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith::circ {

using Kind = ast::Expr::Kind;

constexpr int64_t kMaxElementsExpanded = int64_t{1} << 20;

Term ExpressionLowering::lower(const ast::Expr &expr) {
  return settleText(locate(expr.place), lowerOpen(expr));
}

Term ExpressionLowering::lowerOpen(const ast::Expr &expr) {
  const Location loc = locate(expr.place);
  switch (expr.kind) {
  case Kind::Integer:
    return Term::ofInteger(loc.getContext(), expr.value);
  case Kind::Real:
    return Term::ofNumber(getScalarType(loc.getContext(), ScalarKind::Real),
                          parseDecimal(expr.text).value());
  case Kind::Text:
    return makeText(loc.getContext(), expr.text);
  case Kind::Name:
    return lowerName(expr);
  case Kind::Call:
    return lowerSingleCall(expr);
  case Kind::Array:
    return lowerArray(expr);
  case Kind::Choice:
    return lowerChoice(expr, nullptr);
  case Kind::Gapped:
    return lowerGapped(expr, /*isTable=*/false);
  case Kind::Comprehension:
    return lowerComprehension(expr);
  default:
    break;
  }
  // The first operand is lowered by a statement of its own, which fixes the order of the gates.
  const Term first = lowerOpen(expr.operands.front());
  const ast::Expr &last = expr.operands.back();
  switch (expr.kind) {
  case Kind::Unary:
    return applyUnary(emitter, loc, expr.text, settleText(loc, first));
  case Kind::Binary:
    return applyBinary(emitter, loc, expr.text, first, lowerOpen(last));
  case Kind::Index:
    return extractPart(emitter, loc, first, lowerSelector(last));
  case Kind::Aggregate:
    return aggregate(emitter, loc, expr.text, settleText(loc, first));
  case Kind::Cast:
    return lowerCast(loc, first, last);
  default:
    llvm_unreachable("the grammar puts no type or range here");
  }
}

/// `as int` and `as integer` say that an int is meant as it is. `as real` hopes for a fraction.
Term ExpressionLowering::lowerCast(Location loc, const Term &term, const ast::Expr &type) {
  const Type target = lowerType(type);
  const Type leaf = withoutRange(getLeafType(target));
  const bool isMeant =
      leaf.isIndex() || leaf == getScalarType(loc.getContext(), ScalarKind::Integer);
  return applyCast(emitter, loc, isMeant ? emitter.dismissDoubt(loc, term) : term, target);
}

Term ExpressionLowering::lowerAs(const ast::Expr &expr, Type type, StringRef holder) {
  if (expr.kind == Kind::Choice)
    return lowerChoice(expr, type, holder);
  // Element by element, so that an error points at the one that is wrong.
  if (expr.kind == Kind::Array && isa<ArrayType>(type) &&
      countItems(type) == std::ssize(expr.operands)) {
    SmallVector<Term> elements;
    for (const ast::Expr &element : expr.operands)
      elements.push_back(lowerAs(element, getItemType(type), holder));
    return makeArray(emitter, locate(expr.place), elements);
  }
  const Term term = lowerOpen(expr);
  if (!holder.empty())
    requireUnsigned(locate(expr.place), term, holder);
  return emitter.convert(locate(expr.place), term, type);
}

SmallVector<Term> ExpressionLowering::lowerAll(const ast::Expr &expr) {
  if (expr.kind != Kind::Call)
    return {lowerOpen(expr)};
  if (isRowCount(expr))
    return {countRows(emitter, locate(expr.place))};
  if (isTableCall(expr))
    return lowerTable(expr);
  if (isSetTest(expr))
    return {lowerSetTest(expr)};
  return lowerCall(expr, /*isTable=*/false);
}

bool ExpressionLowering::isSetTest(const ast::Expr &call) const {
  return (call.text == "any" || call.text == "all") && !scope.find(call.text) &&
         call.operands.size() == 1 && call.operands[0].kind == Kind::Binary &&
         call.operands[0].text == (call.text == "any" ? "==" : "!=");
}

Term ExpressionLowering::lowerSetTest(const ast::Expr &call) {
  const ast::Expr &test = call.operands[0];
  const Location loc = locate(test.place);
  const Term lhs = lowerOpen(test.operands[0]);
  const Term rhs = lowerOpen(test.operands[1]);
  if (const std::optional<Term> found = findInSet(emitter, loc, lhs, rhs))
    return call.text == "any" ? *found : applyUnary(emitter, loc, "~", *found);
  return callBuiltin(emitter, locate(call.place), call.text,
                     applyBinary(emitter, loc, test.text, lhs, rhs));
}

bool ExpressionLowering::isTableCall(const ast::Expr &call) const {
  return call.text == "table" && !scope.find(call.text);
}

SmallVector<Term> ExpressionLowering::lowerTable(const ast::Expr &expr) {
  const Location loc = locate(expr.place);
  requireArguments(loc, expr.text, 1, expr.operands.size());
  const ast::Expr &inner = expr.operands.front();
  if (inner.kind == Kind::Gapped)
    return {lowerGapped(inner, /*isTable=*/true)};
  if (inner.kind != Kind::Call || inner.operands.empty() || isTableCall(inner))
    fail(loc, "'table' takes a call of a function of one real, as in 'table(relu(x))', or a "
              "comparison");
  return llvm::map_to_vector(lowerCall(inner, /*isTable=*/true),
                             [&](const Term &result) { return markTable(emitter, loc, result); });
}

Term ExpressionLowering::lowerGapped(const ast::Expr &expr, bool isTable) {
  const Term lhs = lower(expr.operands[0]);
  const Term rhs = lower(expr.operands[1]);
  return compareReals(emitter, locate(expr.place), expr.text, lhs, rhs, lower(expr.operands[2]),
                      isTable);
}

SmallVector<Term> ExpressionLowering::lowerCall(const ast::Expr &expr, bool isTable) {
  const Location loc = locate(expr.place);
  const auto lowerArgument = [&](const ast::Expr &argument, Type type) {
    if (!isTable || &argument != &expr.operands.front())
      return type ? lowerAs(argument, type, "a parameter") : lowerOpen(argument);
    const Term marked = markArgument(emitter, locate(argument.place), lower(argument));
    return type ? emitter.convert(locate(argument.place), marked, type) : marked;
  };
  if (!scope.find(expr.text) && isBuiltin(expr.text)) {
    SmallVector<Term> arguments;
    for (const ast::Expr &argument : expr.operands)
      arguments.push_back(lowerArgument(argument, nullptr));
    return {callBuiltin(emitter, loc, expr.text, arguments)};
  }

  auto *callee = std::get_if<func::FuncOp>(&scope.get(loc, expr.text).meaning);
  if (!callee)
    fail(loc, "'", expr.text, "' is not a function");
  requireArguments(loc, expr.text, callee->getNumArguments(), expr.operands.size());
  SmallVector<Value> arguments;
  for (const auto [argument, type] : llvm::zip_equal(expr.operands, callee->getArgumentTypes()))
    arguments.push_back(emitter.materialize(locate(argument.place), lowerArgument(argument, type)));
  auto call = func::CallOp::create(emitter.getBuilder(), loc, *callee, arguments);
  return llvm::to_vector(llvm::map_range(call.getResults(), Term::of));
}

bool ExpressionLowering::isRowCount(const ast::Expr &call) const {
  return call.text == "len" && call.operands.size() == 1 && call.operands[0].kind == Kind::Name &&
         call.operands[0].text == "rows" && !scope.find("len") && !scope.find("rows");
}

Selector ExpressionLowering::lowerSelector(const ast::Expr &expr) {
  if (expr.kind != Kind::Range)
    return {lower(expr), std::nullopt};
  const Domain range = lowerDomain(expr);
  return {range.lower, measureRange(emitter, locate(expr.place), range.lower, range.upper)};
}

ExpressionLowering::Domain ExpressionLowering::lowerDomain(const ast::Expr &expr) {
  if (expr.kind == Kind::Range) {
    const auto lowerBound = [&](const ast::Expr &bound) {
      const Term term = lower(bound);
      requireInteger(locate(bound.place), term, "the bound of a range");
      return term;
    };
    return {lowerBound(expr.operands[0]), lowerBound(expr.operands[1]), std::nullopt};
  }
  Term array = lowerOpen(expr);
  if (!array.isArray())
    array = settleText(locate(expr.place), array);
  if (!array.isArray())
    fail(locate(expr.place), "'for' runs over a range such as 0..8 or over an array, not over ",
         spell(array.type));
  return {emitter.integer(0), emitter.integer(countItems(array.type)), array};
}

void ExpressionLowering::declareMember(const ast::Name &name, const Domain &domain,
                                       const Term &counter) {
  const Location loc = locate(name.place);
  const Term member =
      domain.array ? extractPart(emitter, loc, *domain.array, {counter, std::nullopt}) : counter;
  scope.declare(loc, name.text, {loc, member});
}

Term ExpressionLowering::lowerName(const ast::Expr &expr) {
  const Location loc = locate(expr.place);
  const Symbol &symbol = scope.get(loc, expr.text);
  if (const auto *term = std::get_if<Term>(&symbol.meaning))
    return *term;
  if (const auto *constant = std::get_if<ComputedConstant>(&symbol.meaning))
    return Term::of(
        func::CallOp::create(emitter.getBuilder(), loc, constant->function).getResult(0));
  fail(loc, "'", expr.text, "' is a ",
       std::holds_alternative<Type>(symbol.meaning) ? "type" : "function", ", not a value");
}

Term ExpressionLowering::lowerSingleCall(const ast::Expr &expr) {
  const SmallVector<Term> results = lowerAll(expr);
  if (results.size() != 1)
    fail(locate(expr.place), "'", expr.text, "' has ", results.size(),
         " results; take them with 'let (a, b) = ...'");
  return results.front();
}

Term ExpressionLowering::lowerChoice(const ast::Expr &expr, Type type, StringRef holder) {
  const Location loc = locate(expr.place);
  const Term condition = lower(expr.operands[0]);
  if (condition.isInteger() && condition.constant) {
    const ast::Expr &taken = expr.operands[condition.number().isZero() ? 2 : 1];
    return type ? lowerAs(taken, type, holder) : lowerOpen(taken);
  }
  const auto lowerBranch = [&](const ast::Expr &branch) {
    return type && branch.kind == Kind::Choice ? lowerChoice(branch, type, holder)
                                               : lowerOpen(branch);
  };
  Term chosen = lowerBranch(expr.operands[1]);
  Term other = lowerBranch(expr.operands[2]);
  if (expr.operands[0].kind == Kind::Gapped) {
    const Term change = applyBinary(emitter, loc, "-", chosen, other);
    const Term mixed =
        applyBinary(emitter, loc, "+", other, applyBinary(emitter, loc, "*", condition, change));
    return type ? emitter.convert(loc, mixed, type) : mixed;
  }
  if (!type)
    return choose(emitter, loc, condition, chosen, other);
  if (!holder.empty())
    requireUnsigned(loc, chosen.isSigned ? chosen : other, holder);
  // Beside a signed branch, an int may be negative.
  if (chosen.isInteger() != other.isInteger() && (chosen.isSigned || other.isSigned))
    std::tie(chosen, other) = unify(emitter, loc, "?", chosen, other);
  chosen = emitter.convert(loc, chosen, type);
  return emitter.convert(
      loc, choose(emitter, loc, condition, chosen, emitter.convert(loc, other, type)), type);
}

Term ExpressionLowering::lowerArray(const ast::Expr &expr) {
  SmallVector<Term> elements;
  for (const ast::Expr &element : expr.operands)
    elements.push_back(lowerOpen(element));
  return makeArray(emitter, locate(expr.place), elements);
}

Term ExpressionLowering::lowerComprehension(const ast::Expr &expr) {
  const Location loc = locate(expr.place);
  const Domain domain = lowerDomain(expr.operands[2]);
  const int64_t size =
      measureRange(emitter, locate(expr.operands[2].place), domain.lower, domain.upper);
  const auto lowerElement = [&](const Term &position) {
    const Scope::Block block(scope);
    const bool startsAtZero =
        domain.lower.constant && domain.lower.number().isZero() && !domain.lower.doubt;
    declareMember({expr.operands[1].place, expr.operands[1].text}, domain,
                  startsAtZero ? position : applyBinary(emitter, loc, "+", domain.lower, position));
    return lowerOpen(expr.operands[0]);
  };
  if (context == Context::Function && !domain.isText())
    return emitter.generate(loc, size, lowerElement);

  elementsExpanded += size;
  if (elementsExpanded > kMaxElementsExpanded)
    fail(loc, "a constant may compute at most ", kMaxElementsExpanded, " elements");
  SmallVector<Term> elements;
  for (int64_t position = 0; position < size; ++position)
    elements.push_back(lowerElement(emitter.integer(position)));
  return makeArray(emitter, loc, elements);
}

int64_t ExpressionLowering::lowerConstant(const ast::Expr &expr, StringRef what) {
  return requireConstant(locate(expr.place), lower(expr), what);
}

} // namespace ringsmith::circ
