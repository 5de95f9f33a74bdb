#pragma once

#include <string>

namespace ringsmith {

/// Links an object with the archives in `runtimeFolder` by the system's `c++`, and returns the
/// executable's bytes. Failures throw Error.
std::string linkProgram(const std::string &object, const std::string &runtimeFolder);

} // namespace ringsmith
