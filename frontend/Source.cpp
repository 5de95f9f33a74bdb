#include "frontend/Source.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

namespace ringsmith {

constexpr size_t kMaxFileBytes = size_t{1} << 30;
constexpr std::array<StringRef, 9> kVerilogOpenings = {"function",    "interface", "localparam",
                                                       "macromodule", "package",   "parameter",
                                                       "primitive",   "timeunit",  "typedef"};

Format Source::detectFormat() const {
  // Every exporter begins with the tag of `ir_version`, which is no character of any text.
  if (text.starts_with("\x08") || name.getValue().ends_with_insensitive(".onnx"))
    return Format::Onnx;
  // Comments tell nothing: `//` is both .circ's and MLIR's, `#` both the netlists' and MLIR's.
  StringRef rest = text.ltrim();
  while (rest.starts_with("//") || rest.starts_with("#") || rest.starts_with("/*"))
    rest = rest.split(rest.starts_with("/*") ? "*/" : "\n").second.ltrim();
  if (!rest.empty() && llvm::isDigit(rest.front()))
    return Format::Bristol;
  const bool isKeyword = rest.consume_front(".");
  const StringRef word = rest.take_while(llvm::isAlpha);
  if (isKeyword)
    return llvm::is_contained({"i", "o", "ilb", "ob", "p", "type", "mv"}, word) ? Format::Pla
                                                                                : Format::Blif;
  const StringRef next = rest.drop_front(word.size()).ltrim();
  if ((word.equals_insensitive("INPUT") || word.equals_insensitive("OUTPUT")) &&
      next.starts_with("("))
    return Format::Bench;
  if (word == "aag" || word == "aig")
    return Format::Aiger;
  if (word == "INORDER" || word == "OUTORDER")
    return Format::Eqn;
  if (word.equals_insensitive("begin") || rest.starts_with_insensitive("Inputs:"))
    return Format::Slp;
  // MLIR's `module` is followed by a brace, a symbol or its attributes, never by a plain name.
  const bool opensMlir =
      next.starts_with("{") || next.starts_with("@") || next.starts_with("attributes {");
  if (rest.starts_with("`") || rest.starts_with("(*") ||
      llvm::is_contained(kVerilogOpenings, word) || (word == "module" && !opensMlir) ||
      (word == "import" && next.split(';').first.contains("::") && !next.starts_with("\"")))
    return Format::Verilog;
  for (const StringRef opening : {"module ", "module{", "func.", "\"builtin.", "!"})
    if (rest.starts_with(opening))
      return Format::Mlir;
  return Format::Circ;
}

Source loadSource(llvm::SourceMgr &sources, StringRef path, Location requester) {
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!file)
    fail(requester, "cannot read '", path, "': ", file.getError().message());
  std::unique_ptr<llvm::MemoryBuffer> buffer = std::move(*file);
  StringRef text = buffer->getBuffer();
  if (text.size() > kMaxFileBytes)
    fail(requester, "'", path, "' has ", text.size(), " bytes; the limit is ", kMaxFileBytes);
  if (llvm::hasUTF16ByteOrderMark({text.data(), text.size()}))
    fail(requester, "'", path, "' is in UTF-16; save it as UTF-8");
  if (text.consume_front("\xef\xbb\xbf"))
    buffer = llvm::MemoryBuffer::getMemBufferCopy(text, buffer->getBufferIdentifier());

  const Source source{StringAttr::get(requester.getContext(), buffer->getBufferIdentifier()),
                      buffer->getBuffer()};
  sources.AddNewSourceBuffer(std::move(buffer), llvm::SMLoc());
  return source;
}

} // namespace ringsmith
