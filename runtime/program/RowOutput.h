#pragma once

#include "runtime/common/io/AtomicFile.h"

namespace ringsmith {

/// Decrypted rows on their way to a file. None may be seen until all have been found sound, so they
/// wait in memory if the file is a terminal or a pipe.
class RowOutput {
public:
  explicit RowOutput(const std::string &path) : file(path) {}

  void write(std::string_view text) {
    if (file.isDirect())
      waiting += text;
    else
      file.write(text);
  }

  void commit() {
    file.write(waiting);
    file.commit();
  }

private:
  AtomicFile file;
  std::string waiting;
};

} // namespace ringsmith
