#pragma once

#include <filesystem>

namespace ringsmith {

/// Where the build or the installation of this tool has the runtime, the linker and Yosys.
inline std::filesystem::path libraryFolder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() /
         "lib/ringsmith";
}

} // namespace ringsmith
