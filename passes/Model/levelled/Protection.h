// What parameters leave room for, beyond right results.
#pragma once

#include "runtime/common/params/Security.h"

#include <algorithm>
#include <array>
#include <optional>

namespace ringsmith {

struct Protection {
  /// Whether the limit on failure covers the most rows of a file, rather than one batch.
  bool coversAllRows = true;
  bool addsZero = true;
  /// Whether primes and scaling factors are coarse, and CKKS masks its unused slots.
  bool hidesConstants = true;
  int privacyBits = kCircuitPrivacyBits; ///< That flooding must prove; 0 for no flooding.

  [[nodiscard]] uint64_t rows() const { return coversAllRows ? kMostRows : 1; }
  bool operator==(const Protection &) const = default;
};

inline constexpr Protection kNoProtection{false, false, false, 0};

/// Fits a request to stored parameters with the most protection that they have room for. If their
/// evaluation key can serve, it goes on serving. `search` gives a selection or nothing.
template <typename Request, typename Search>
auto fitMostProtected(Request request, const Search &search) {
  constexpr std::array<Protection, 6> kFallbacks = {{{true, true, true, kCircuitPrivacyBits},
                                                     {true, true, true, kCircuitPrivacyBits / 2},
                                                     {true, true, true, 0},
                                                     {false, true, true, 0},
                                                     {true, true, false, 0},
                                                     {false, true, false, 0}}};
  const Protection wanted = request.protection;
  const auto attempt = [&](Protection protection, bool keepsKeys) {
    request.protection = protection;
    request.keepsKeys = keepsKeys;
    return search(request);
  };
  if (auto found = attempt(wanted, true))
    return found;
  auto least = attempt(kNoProtection, true);
  const bool keepsKeys = least.has_value();
  if (!keepsKeys)
    least = attempt(kNoProtection, false);
  for (const Protection protection : kFallbacks)
    if (least && protection.privacyBits <= wanted.privacyBits &&
        (protection != wanted || !keepsKeys))
      if (auto found = attempt(protection, keepsKeys))
        return found;
  return least;
}

} // namespace ringsmith
