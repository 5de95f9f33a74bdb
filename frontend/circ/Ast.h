// The syntax tree of a .circ file. It knows nothing of MLIR.
#pragma once

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace ringsmith::ast {

struct Place {
  unsigned line = 1;
  unsigned column = 1;
};

struct SyntaxError {
  Place place;
  std::string message;
};

struct Name {
  Place place;
  std::string text;
};

/// An expression or a type. The comments list the operands.
struct Expr {
  enum class Kind {
    Integer,
    Real,          ///< Its digits are the text.
    Text,          ///< What stands between its quotes.
    Name,          ///< The name of a value or of a type.
    Unary,         ///< The operand.
    Binary,        ///< Left, right.
    Gapped,        ///< A comparison of reals: left, right, and the gap.
    Choice,        ///< The condition, the value if it holds, and the other.
    Index,         ///< The sequence, then an index or a Range.
    Range,         ///< Lower, upper.
    Call,          ///< The arguments.
    Aggregate,     ///< What a total over the rows is of.
    Array,         ///< The elements.
    Comprehension, ///< The element, the Name of the counter, and a Range or an array.
    Cast,          ///< The value, the type.
    BitsType,      ///< The width.
    IntType,       ///< None, or the least and the greatest value.
    RealType,      ///< None, or the least and the greatest real.
    ModType,       ///< The modulus.
    ColumnType,    ///< The arguments of `decimal`, `date` or `enum`, which is the text.
    ArrayType,     ///< The element type, then the sizes from the outermost in.
  };

  Kind kind = Kind::Integer;
  Place place;
  std::string text;  ///< The name, the function called, or the operator.
  llvm::APInt value; ///< Signed.
  std::vector<Expr> operands;
  unsigned height = 1;
};

struct Statement;

struct Block {
  std::vector<Statement> statements;
  unsigned height = 1;
};

/// `let` or `var`. Several names take the results of one call.
struct Binding {
  bool isVariable = false;
  std::vector<Name> names;
  std::optional<Expr> type;
  Expr value;
};

struct Assignment {
  Expr target;
  std::string operation; ///< Empty for `=`; "^" for `^=`.
  Expr value;
};

struct Loop {
  Name counter;
  Expr domain; ///< A Range or an array.
  Block body;
};

struct Branch {
  Expr condition;
  Block then;
  Block otherwise;
};

struct Return {
  std::vector<Expr> values;
};

struct Statement {
  Place place;
  std::variant<Binding, Assignment, Loop, Branch, Return> node;
};

enum class Secrecy { Unstated, Secret, Uniform, Public };

/// A parameter or a result. The only result of a function needs no name.
struct Port {
  Name name;
  Expr type;
  Secrecy secrecy = Secrecy::Unstated;
  std::optional<Expr> precision = std::nullopt;
};

struct Function {
  bool isCircuit = false;
  Name name;
  std::vector<Port> parameters;
  std::optional<Expr> maxRows;
  std::vector<Port> results;
  Block body;
};

struct Constant {
  Name name;
  std::optional<Expr> type;
  Expr value;
};

struct TypeAlias {
  Name name;
  Expr type;
};

struct Import {
  Name path;
  std::optional<Name> alias;
  std::optional<Expr> type = std::nullopt; ///< The type of a constant, whose values the file holds.
};

using Declaration = std::variant<Import, Constant, TypeAlias, Function>;
using File = std::vector<Declaration>;

/// These throw SyntaxError past the limits on nesting, which keep walks of the tree on the stack.
Expr makeExpr(Expr::Kind kind, Place place, std::string text, std::vector<Expr> operands = {});
void append(Block &block, Statement statement);

/// Reads a decimal, `0x` or `0b` literal. Throws SyntaxError.
Expr makeInteger(Place place, llvm::StringRef text);

/// Reads a literal with a point or an exponent. Throws SyntaxError.
Expr makeReal(Place place, std::string text);

/// A vector of `items`, moved: an initializer list would copy whole trees.
template <typename Item, typename... Rest>
std::vector<Item> listOf(Item first, Rest... rest) {
  std::vector<Item> items;
  items.push_back(std::move(first));
  (items.push_back(std::move(rest)), ...);
  return items;
}

} // namespace ringsmith::ast
