// Linking needs nothing of the system but its C library. Failures throw Error.
#pragma once

#include <filesystem>
#include <string>

namespace ringsmith {

struct LinkOptions {
  std::filesystem::path runtimeFolder;
  unsigned wordBits = 32;
  bool isClient = false;
  std::filesystem::path library; ///< The file of a shared library; empty for a program.
};

/// Returns the bytes of the program or the library.
std::string link(const std::string &object, const LinkOptions &options);

/// A tar file with which whoever is given the product can link it again with another GMP, as the
/// LGPL asks: the object, the archives, a script and the licenses.
std::string relinkKit(const std::string &object, const LinkOptions &options);

/// What a library's functions begin with, and its header is called: `aes` for `libaes.so`.
std::string libraryName(const std::filesystem::path &library);
std::string libraryHeader(const LinkOptions &options);

} // namespace ringsmith
