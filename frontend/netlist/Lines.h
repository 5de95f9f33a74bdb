#pragma once

#include "frontend/Source.h"

namespace ringsmith {

/// Walks a line-based file, splitting each line into fields at white space. Skips `#` comments
/// and blank lines.
class Lines {
public:
  explicit Lines(const Source &source) : source(source), rest(source.text) {}

  /// Moves to the next line that has fields. At the end, returns false and stays on the last one.
  bool next();

  [[nodiscard]] size_t size() const { return fields.size(); }
  [[nodiscard]] llvm::StringRef operator[](size_t field) const { return fields[field]; }
  [[nodiscard]] mlir::Location locate(size_t field = 0) const;
  /// Fails unless the field is a decimal number of at most `most`. `what` names it in the error.
  [[nodiscard]] uint64_t number(size_t field, llvm::StringRef what, uint64_t most) const;

private:
  Source source;
  llvm::StringRef rest;
  unsigned linesRead = 0;
  unsigned lineNumber = 1;
  const char *lineStart = nullptr;
  llvm::SmallVector<llvm::StringRef> fields;
};

} // namespace ringsmith
