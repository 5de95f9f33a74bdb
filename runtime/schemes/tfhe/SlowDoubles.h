#pragma once

#include <optional>
#include <string>

namespace ringsmith::tfhe {

/// The note for a card that computes `ratio` times as fast on floats as on doubles, if that makes
/// bootstraps slow. Cards for data centres have a ratio of 2, and the others of 32 or 64.
inline std::optional<std::string> describeSlowDoubles(const std::string &card, int ratio) {
  constexpr int kLeastSlowRatio = 8;
  if (ratio < kLeastSlowRatio)
    return std::nullopt;
  return "note: " + card + " runs FP64 at 1/" + std::to_string(ratio) +
         " of its FP32 rate, and TFHE bootstraps in FP64, so expect many times the predicted time; "
         "compare --device cpu, or a program compiled with --scheme bgv";
}

} // namespace ringsmith::tfhe
