#include "frontend/circ/Ast.h"

#include "runtime/common/netlist/NumberText.h"

#include "llvm/ADT/StringExtras.h"

namespace ringsmith::ast {

constexpr unsigned kMaxExpressionHeight = 1000;
constexpr unsigned kMaxBlockHeight = 100;
constexpr size_t kMaxDigits = 16000;

Expr makeExpr(Expr::Kind kind, Place place, std::string text, std::vector<Expr> operands) {
  Expr expr{kind, place, std::move(text), llvm::APInt(), std::move(operands)};
  for (const Expr &operand : expr.operands)
    expr.height = std::max(expr.height, operand.height + 1);
  if (expr.height > kMaxExpressionHeight)
    throw SyntaxError{place, "this expression is more than " + llvm::utostr(kMaxExpressionHeight) +
                                 " operations deep; split it with 'let'"};
  return expr;
}

void append(Block &block, Statement statement) {
  if (const auto *loop = std::get_if<Loop>(&statement.node))
    block.height = std::max(block.height, loop->body.height + 1);
  if (const auto *branch = std::get_if<Branch>(&statement.node))
    block.height = std::max({block.height, branch->then.height + 1, branch->otherwise.height + 1});
  if (block.height > kMaxBlockHeight)
    throw SyntaxError{statement.place,
                      "blocks nest more than " + llvm::utostr(kMaxBlockHeight) + " deep"};
  block.statements.push_back(std::move(statement));
}

Expr makeInteger(Place place, llvm::StringRef text) {
  std::string bare = text.str();
  std::erase(bare, '_');
  llvm::StringRef digits = bare;
  unsigned radix = 10;
  if (digits.consume_front_insensitive("0x"))
    radix = 16;
  else if (digits.consume_front_insensitive("0b"))
    radix = 2;
  if (digits.size() > kMaxDigits)
    throw SyntaxError{place, "a number has at most " + llvm::utostr(kMaxDigits) + " digits"};
  if (radix == 10 && digits.size() > 1 && digits.front() == '0')
    throw SyntaxError{place,
                      "'" + text.str() + "' has a leading zero; if it is hex, write 0x first"};

  Expr expr = makeExpr(Expr::Kind::Integer, place, "");
  if (digits.getAsInteger(radix, expr.value))
    throw SyntaxError{place, "'" + text.str() + "' is not a decimal, 0x or 0b integer"};
  expr.value = expr.value.zextOrTrunc(expr.value.getActiveBits() + 1);
  return expr;
}

Expr makeReal(Place place, std::string text) {
  std::erase(text, '_');
  if (text.size() > kMaxDigits || !parseDecimal(text))
    throw SyntaxError{place, "a real has at most " + llvm::utostr(kMaxDigits) +
                                 " digits, and an exponent of at most four"};
  return makeExpr(Expr::Kind::Real, place, std::move(text));
}

} // namespace ringsmith::ast
