#include "frontend/verilog/Outline.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace ringsmith::verilog {

void Outline::add(Token word) {
  if (word == "module" || word == "macromodule" || word == "endmodule") {
    awaitsName = word != "endmodule";
    openModule = {};
  } else if (awaitsName && word != "automatic" && word != "static") {
    awaitsName = false;
    openModule = unescape(word);
    modules.try_emplace(openModule);
  } else if (!openModule.empty() && word != "\\") {
    modules[openModule].push_back(unescape(word));
  }
}

std::vector<Token> Outline::portListOf(StringRef module) const {
  std::vector<Token> list;
  int depth = 0;
  bool areParameters = false;
  for (const Token word : wordsOf(module)) {
    if (word == "(" || word == "[" || word == "{") {
      ++depth;
    } else if (word == ")" || word == "]" || word == "}") {
      if (--depth == 0 && !std::exchange(areParameters, false))
        break;
    } else if (depth == 1 && !areParameters) {
      list.push_back(word);
    } else if (depth == 0) {
      areParameters = word == "#";
    }
  }
  return list;
}

Token Outline::nameOf(StringRef module) const {
  const auto *found = modules.find(module);
  return found == modules.end() ? Token() : found->first;
}

ArrayRef<Token> Outline::wordsOf(StringRef module) const {
  const auto *found = modules.find(module);
  return found == modules.end() ? ArrayRef<Token>() : ArrayRef(found->second);
}

std::optional<Token> Outline::findName(StringRef module, StringRef name) const {
  const ArrayRef<Token> rest = wordsOf(module).drop_until([&](Token word) { return word == name; });
  return rest.empty() ? std::nullopt : std::optional(rest.front());
}

bool Outline::hasParameter(StringRef module, StringRef name) const {
  bool isAmongParameters = false;
  Token previous;
  for (const Token word : wordsOf(module)) {
    if (word == name && previous != "." && previous != ":") // It is declared before it is used.
      return isAmongParameters;
    if (llvm::is_contained({"parameter", "#", "localparam", "input", "output", ";"}, word))
      isAmongParameters = word == "parameter" || word == "#";
    previous = word;
  }
  return false;
}

bool Outline::hasBody(StringRef module) const {
  const ArrayRef<Token> words = wordsOf(module);
  return words.empty() || llvm::any_of(words.drop_until([](Token word) { return word == ";"; }),
                                       [](Token word) { return word == "=" || word == "("; });
}

bool Outline::isRecursive(StringRef module) const {
  const ArrayRef<Token> words = wordsOf(module);
  for (size_t at = 0; at + 2 < words.size(); ++at)
    if (words[at] == module && (words[at + 1] == "#" || words[at + 2] == "("))
      return true;
  return false;
}

std::optional<Token> Outline::findFallingAssignment() const {
  struct Bracket {
    bool hasName = false;
    std::optional<Token> falls;
  };
  for (const std::vector<Token> &words : llvm::make_second_range(modules)) {
    SmallVector<Bracket> open{{}};
    for (size_t at = 0; at + 2 < words.size(); ++at)
      if (words[at] == "[") {
        open.emplace_back();
      } else if (words[at] == "]" && open.size() > 1) {
        const Bracket closed = open.pop_back_val();
        const bool isAssigned = (words[at + 1] == "=" && words[at + 2] != "=") ||
                                (words[at + 1] == "<" && words[at + 2] == "=");
        if (closed.falls && isAssigned)
          return closed.falls;
      } else if (words[at] == "-" && words[at + 1] == ":" && open.back().hasName) {
        open.back().falls = words[at];
      } else {
        open.back().hasName |= llvm::isAlpha(words[at].front()) || words[at].front() == '_';
      }
  }
  return std::nullopt;
}

std::optional<Token> Outline::findCaseQualifier() const {
  for (const std::vector<Token> &words : llvm::make_second_range(modules))
    for (size_t at = 0; at + 1 < words.size(); ++at)
      if (words[at] == "full_case" || (llvm::is_contained({"unique", "priority"}, words[at]) &&
                                       words[at + 1].starts_with("case")))
        return words[at];
  return std::nullopt;
}

std::vector<std::string> Outline::unusedModules() const {
  llvm::StringSet<> used;
  for (const auto &[name, words] : modules)
    for (size_t at = 0; at + 1 < words.size(); ++at)
      if (words[at] != name && modules.contains(words[at]) &&
          (words[at + 1] == "#" || !llvm::isPunct(words[at + 1].front()) ||
           words[at + 1].size() > 1))
        used.insert(words[at]);
  std::vector<std::string> unused;
  for (const Token name : llvm::make_first_range(modules))
    if (!used.contains(name))
      unused.push_back(name.str());
  return unused;
}

} // namespace ringsmith::verilog
