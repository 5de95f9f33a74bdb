#include "frontend/netlist/Lines.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace ringsmith {

bool Lines::next() {
  while (!rest.empty()) {
    StringRef line;
    std::tie(line, rest) = rest.split('\n');
    ++linesRead;
    const StringRef content = line.split('#').first;
    if (content.ltrim().empty())
      continue;
    lineNumber = linesRead;
    lineStart = line.data();
    fields.clear();
    llvm::SplitString(content, fields);
    return true;
  }
  return false;
}

Location Lines::locate(size_t field) const {
  return source.locate(lineNumber, field < size() ? fields[field].data() - lineStart + 1 : 1);
}

uint64_t Lines::number(size_t field, StringRef what, uint64_t most) const {
  if (field >= size())
    fail(locate(size() - 1), "expected ", what, " after this");
  if (!llvm::all_of(fields[field], llvm::isDigit))
    fail(locate(field), "expected ", what, ", got '", fields[field], "'");
  uint64_t value = 0;
  if (fields[field].getAsInteger(10, value) || value > most)
    fail(locate(field), what, " must be at most ", most, ", got ", fields[field]);
  return value;
}

} // namespace ringsmith
