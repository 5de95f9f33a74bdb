// What the words of a design's modules tell, and Yosys does not.
#pragma once

#include "frontend/verilog/Words.h"

#include "llvm/ADT/MapVector.h"

namespace ringsmith::verilog {

class Outline {
public:
  /// Takes the design's words in order, with its directives carried out.
  void add(Token word);

  /// Its name where the module is declared; empty if it is not.
  [[nodiscard]] Token nameOf(llvm::StringRef module) const;
  /// Where the module first has that name, which is its declaration.
  [[nodiscard]] std::optional<Token> findName(llvm::StringRef module, llvm::StringRef name) const;
  /// The words of the module's list of ports, but for those in brackets.
  [[nodiscard]] std::vector<Token> portListOf(llvm::StringRef module) const;
  /// A `localparam` does not count.
  [[nodiscard]] bool hasParameter(llvm::StringRef module, llvm::StringRef name) const;
  /// Whether the module does more than declare its ports.
  [[nodiscard]] bool hasBody(llvm::StringRef module) const;
  [[nodiscard]] bool isRecursive(llvm::StringRef module) const;
  /// The `-` of the first assignment such as `y[i -: 2] = x`, whose place has a name in it.
  [[nodiscard]] std::optional<Token> findFallingAssignment() const;
  /// The first `unique`, `priority` or `full_case` that qualifies a `case`.
  [[nodiscard]] std::optional<Token> findCaseQualifier() const;
  /// The modules of which no other has an instance.
  [[nodiscard]] std::vector<std::string> unusedModules() const;

private:
  [[nodiscard]] llvm::ArrayRef<Token> wordsOf(llvm::StringRef module) const;

  llvm::MapVector<Token, std::vector<Token>> modules; ///< The words after each one's name.
  Token openModule;
  bool awaitsName = false;
};

} // namespace ringsmith::verilog
