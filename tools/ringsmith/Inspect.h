#pragma once

#include <string>

namespace ringsmith {

/// Checks a key or a ciphertext, and says what it holds. Failures throw Error.
std::string inspect(const std::string &path, bool asJson);

} // namespace ringsmith
