// What names mean.
#pragma once

#include "frontend/circ/Term.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/StringMap.h"

#include <variant>

namespace ringsmith::circ {

/// A `const` that the frontend cannot evaluate. It is a function, called at each use.
struct ComputedConstant {
  mlir::func::FuncOp function;
};

struct Symbol {
  mlir::Location loc;
  std::variant<Term, ComputedConstant, mlir::Type, mlir::func::FuncOp> meaning;
  bool isVariable = false;
};

/// The names of a file, or those of a function within one. A function's names may hide the file's,
/// but not each other.
class Scope {
public:
  /// Forgets, when it ends, the names declared during its life.
  class Block {
  public:
    explicit Block(Scope &scope) : scope(scope), start(scope.order.size()) {}
    Block(const Block &) = delete;
    Block &operator=(const Block &) = delete;
    ~Block();

  private:
    Scope &scope;
    size_t start;
  };

  explicit Scope(Scope *outer = nullptr) : outer(outer) {}

  /// Fails at `loc` if the name is taken.
  void declare(mlir::Location loc, llvm::StringRef name, const Symbol &symbol);
  /// Null if there is no such name.
  Symbol *find(llvm::StringRef name);
  /// Fails if there is no such name, and suggests a similar one.
  Symbol &get(mlir::Location loc, llvm::StringRef name);

private:
  Scope *outer;
  llvm::StringMap<Symbol> symbols;
  std::vector<llvm::StringRef> order;
};

} // namespace ringsmith::circ
