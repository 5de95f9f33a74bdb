#include "frontend/circ/Statements.h"

#include "dialects/Circuit/Numbers.h"
#include "frontend/circ/Operators.h"
#include "frontend/circ/Text.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith::circ {
namespace {

/// The variables that a loop or a branch may change, and so must yield.
using Variables = llvm::SmallSetVector<Symbol *, 4>;

/// The `x` of `x[i][j]`.
const ast::Expr &getRoot(const ast::Expr &target) {
  return target.kind == ast::Expr::Kind::Index ? getRoot(target.operands[0]) : target;
}

void rebind(const Variables &variables, ValueRange values) {
  for (const auto [variable, value] : llvm::zip_equal(variables, values))
    variable->meaning = Term::of(value);
}

/// Turns assignments into SSA form as it goes: a variable's symbol holds its latest term.
class StatementLowering {
public:
  StatementLowering(Scope &scope, Emitter &emitter, ExpressionLowering &expressions)
      : scope(scope), emitter(emitter), builder(emitter.getBuilder()), expressions(expressions) {}

  void lowerStatements(ArrayRef<ast::Statement> statements) {
    for (const ast::Statement &statement : statements)
      std::visit([&](const auto &node) { lower(expressions.locate(statement.place), node); },
                 statement.node);
  }

private:
  void lower(Location loc, const ast::Binding &binding) {
    const SmallVector<Term> terms =
        binding.type ? SmallVector<Term>{expressions.lowerAs(
                           binding.value, expressions.lowerType(*binding.type),
                           binding.isVariable ? "a variable" : "a 'let' with a type")}
                     : expressions.lowerAll(binding.value);
    if (terms.size() != binding.names.size())
      fail(loc, "the number of names, ", binding.names.size(), ", is not the number of values, ",
           terms.size());
    for (const auto [name, term] : llvm::zip_equal(binding.names, terms)) {
      const Location declared = expressions.locate(name.place);
      if (binding.isVariable)
        requireUnsigned(declared, term, "a variable");
      // A variable is held to a range only if it declares one.
      const bool widens = binding.isVariable && !binding.type;
      const Term own = widens ? settleText(declared, term) : term;
      scope.declare(declared, name.text,
                    {declared,
                     widens ? emitter.convert(declared, own, withoutRange(own.type)) : own,
                     binding.isVariable});
    }
  }

  void lower(Location loc, const ast::Assignment &assignment) {
    const ast::Expr &root = getRoot(assignment.target);
    const Location rootLoc = expressions.locate(root.place);
    if (root.kind != ast::Expr::Kind::Name)
      fail(rootLoc, "only a variable, or a part of one, can be assigned");
    Symbol &variable = scope.get(rootLoc, root.text);
    if (!variable.isVariable)
      fail(rootLoc, "'", root.text, "' cannot change, as it is not declared with 'var'");

    SmallVector<Step> path;
    const Term old = descend(assignment.target, path);
    Term updated = assignment.operation.empty()
                       ? expressions.lowerAs(assignment.value, old.type, "a variable")
                       : emitter.convert(loc,
                                         applyBinary(emitter, loc, assignment.operation, old,
                                                     expressions.lowerOpen(assignment.value)),
                                         old.type);
    for (const Step &step : llvm::reverse(path))
      updated = replacePart(emitter, step.loc, step.sequence, step.selector, updated);
    variable.meaning = updated;
  }

  void lower(Location loc, const ast::Loop &loop) {
    const ExpressionLowering::Domain domain = expressions.lowerDomain(loop.domain);
    if (domain.isText()) {
      for (int64_t position = 0; position < domain.upper.exact(); ++position) {
        const Scope::Block names(scope);
        expressions.declareMember(loop.counter, domain, emitter.integer(position));
        lowerBlock(loop.body);
      }
      return;
    }
    Variables variables;
    collectAssigned(loop.body, variables);
    const SmallVector<Value> initial = getValues(loc, variables);
    const Value lower = emitter.materialize(loc, domain.lower);
    auto op = ForOp::create(builder, loc, ValueRange(initial).getTypes(), lower,
                            emitter.materialize(loc, domain.upper), initial);

    Block &body = op.getRegion().emplaceBlock();
    const Term counter = Term::of(body.addArgument(builder.getIndexType(), loc));
    for (const Value value : initial)
      body.addArgument(value.getType(), loc);
    rebind(variables, body.getArguments().drop_front());
    const Scope::Block names(scope);
    builder.setInsertionPointToEnd(&body);
    expressions.declareMember(loop.counter, domain, counter);
    lowerAndYield(loc, loop.body, variables);
    builder.setInsertionPointAfter(op);
    rebind(variables, op.getResults());
  }

  void lower(Location loc, const ast::Branch &branch) {
    const Term condition = expressions.lower(branch.condition);
    if (condition.isTruth)
      fail(expressions.locate(branch.condition.place),
           "a condition must be a compile-time int; to choose by a value, write 'c ? a : b'");
    requireInteger(expressions.locate(branch.condition.place), condition, "a condition");
    if (condition.constant)
      return lowerBlock(condition.number().isZero() ? branch.otherwise : branch.then);

    Variables variables;
    collectAssigned(branch.then, variables);
    collectAssigned(branch.otherwise, variables);
    const SmallVector<Value> before = getValues(loc, variables);
    auto op = IfOp::create(builder, loc, ValueRange(before).getTypes(), condition.value);
    builder.createBlock(&op.getThenRegion());
    lowerAndYield(loc, branch.then, variables);
    rebind(variables, before);
    builder.createBlock(&op.getElseRegion());
    lowerAndYield(loc, branch.otherwise, variables);
    builder.setInsertionPointAfter(op);
    rebind(variables, op.getResults());
  }

  static void lower(Location loc, const ast::Return &) {
    fail(loc, "'return' can only be the last statement of a function");
  }

  struct Step {
    Location loc;
    Term sequence;
    Selector selector;
  };

  /// The present value of `target`. Adds each pair of brackets to `path`, outermost sequence first.
  Term descend(const ast::Expr &target, SmallVectorImpl<Step> &path) {
    if (target.kind != ast::Expr::Kind::Index)
      return expressions.lower(target);
    const Term sequence = descend(target.operands[0], path);
    const Step &step = path.emplace_back(Step{expressions.locate(target.place), sequence,
                                              expressions.lowerSelector(target.operands[1])});
    return extractPart(emitter, step.loc, sequence, step.selector);
  }

  void lowerBlock(const ast::Block &block) {
    const Scope::Block names(scope);
    lowerStatements(block.statements);
  }

  void lowerAndYield(Location loc, const ast::Block &block, const Variables &variables) {
    lowerBlock(block);
    YieldOp::create(builder, loc, getValues(loc, variables));
  }

  void collectAssigned(const ast::Block &block, Variables &variables) {
    for (const ast::Statement &statement : block.statements) {
      if (const auto *assignment = std::get_if<ast::Assignment>(&statement.node)) {
        Symbol *symbol = scope.find(getRoot(assignment->target).text);
        if (symbol && symbol->isVariable)
          variables.insert(symbol);
      } else if (const auto *loop = std::get_if<ast::Loop>(&statement.node)) {
        collectAssigned(loop->body, variables);
      } else if (const auto *branch = std::get_if<ast::Branch>(&statement.node)) {
        collectAssigned(branch->then, variables);
        collectAssigned(branch->otherwise, variables);
      }
    }
  }

  SmallVector<Value> getValues(Location loc, const Variables &variables) {
    SmallVector<Value> values;
    for (const Symbol *variable : variables)
      values.push_back(emitter.materialize(loc, std::get<Term>(variable->meaning)));
    return values;
  }

  Scope &scope;
  Emitter &emitter;
  OpBuilder &builder;
  ExpressionLowering &expressions;
};

} // namespace

SmallVector<Term> lowerBody(const ast::Function &function, ArrayRef<Type> resultTypes, Scope &scope,
                            Emitter &emitter, ExpressionLowering &expressions) {
  const ArrayRef<ast::Statement> statements = function.body.statements;
  const auto *ending =
      statements.empty() ? nullptr : std::get_if<ast::Return>(&statements.back().node);
  StatementLowering(scope, emitter, expressions)
      .lowerStatements(statements.drop_back(ending ? 1 : 0));
  if (!ending)
    fail(expressions.locate(function.name.place), "'", function.name.text,
         "' must end with 'return'");

  const Location loc = expressions.locate(statements.back().place);
  SmallVector<Term> results;
  if (ending->values.size() == resultTypes.size()) {
    for (const auto [value, type] : llvm::zip_equal(ending->values, resultTypes))
      results.push_back(expressions.lowerAs(value, type, /*holder=*/""));
    return results;
  }
  // One call may supply all of the results.
  if (ending->values.size() == 1)
    results = expressions.lowerAll(ending->values.front());
  if (results.size() != resultTypes.size())
    fail(loc, "'", function.name.text, "' declares ", resultTypes.size(),
         resultTypes.size() == 1 ? " result" : " results", ", but returns ",
         std::max(results.size(), ending->values.size()));
  for (auto [result, type] : llvm::zip_equal(results, resultTypes))
    result = emitter.convert(loc, result, type);
  return results;
}

} // namespace ringsmith::circ
