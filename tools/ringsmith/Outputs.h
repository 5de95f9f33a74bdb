// The files that the options ask for. Failures throw Error.
#pragma once

#include "runtime/common/io/AtomicFile.h"
#include "tools/ringsmith/Options.h"

namespace ringsmith {

/// None has its name until the whole command has succeeded.
struct Outputs {
  /// Refuses outputs that name one of `sources`, a key or each other, before any work is done.
  Outputs(const Options &options, const std::vector<std::string> &sources);

  void commit();

  std::optional<AtomicFile> product; ///< The program, the library, the page or the stage to emit.
  std::optional<AtomicFile> header;
  std::optional<AtomicFile> report;
  std::optional<AtomicFile> depfile;
  std::optional<AtomicFile> relinkKit;
};

} // namespace ringsmith
