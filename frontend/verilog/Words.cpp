#include "frontend/verilog/Words.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace ringsmith::verilog {

static bool isWordLetter(char letter) {
  return llvm::isAlnum(letter) || letter == '_' || letter == '$';
}

static size_t measureWord(StringRef text) {
  if (text.starts_with("\\"))
    return text.take_until(llvm::isSpace).size();
  if (text.starts_with("`") || isWordLetter(text.front()))
    return 1 + text.drop_front().take_while(isWordLetter).size();
  if (!text.starts_with("\""))
    return 1;
  size_t end = 1;
  while (end < text.size() && text[end] != '"' && text[end] != '\n')
    end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

Token takeWord(StringRef &rest) {
  for (rest = rest.ltrim(); rest.starts_with("//") || rest.starts_with("/*");)
    rest = rest.drop_front(2).split(rest.starts_with("/*") ? "*/" : "\n").second.ltrim();
  const Token word = rest.empty() ? rest : rest.take_front(measureWord(rest));
  rest = rest.drop_front(word.size());
  return word;
}

Token unescape(Token word) { return word.drop_front(word.starts_with("\\") ? 1 : 0); }

bool isPlainName(StringRef name) {
  return llvm::all_of(name, isWordLetter) && name.find_first_of("$0123456789") != 0;
}

} // namespace ringsmith::verilog
