#pragma once

#include <span>

namespace ringsmith {

/// Becomes the server of the Python package, with the arguments after `serve`. Throws Error if
/// there is no Python.
[[noreturn]] void becomeServer(std::span<char *> arguments);

} // namespace ringsmith
