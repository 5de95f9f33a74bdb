#pragma once

#include <string_view>

namespace ringsmith {

/// Why a historical scheme protects nothing, whatever its parameters. Empty for any other scheme.
std::string_view whyUnsafe(std::string_view schemeName);

/// Whether the scheme's results get an encryption of zero, for which its evaluation key begins with
/// a public key.
inline bool evalKeyHasPublicKey(std::string_view schemeName) {
  return whyUnsafe(schemeName).empty();
}

} // namespace ringsmith
