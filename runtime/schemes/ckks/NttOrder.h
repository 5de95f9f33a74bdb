#pragma once

#include "runtime/ring/Backend.h"

namespace ringsmith::ckks {

/// Where a back end keeps the value at each root of X^N + 1. The order is its own, so it is read
/// off the transform of X.
class NttOrder {
public:
  NttOrder(Backend &backend, const Parameters &parameters);

  /// For each word of a limb, the word that X -> X^galois brings there.
  [[nodiscard]] std::vector<Word> sourcesOf(uint32_t galois) const;

  /// A plaintext whose slots repeat with some period has only twice as many different words in a
  /// limb.
  struct Classes {
    std::vector<Word> classOf;  ///< For each word.
    std::vector<Word> examples; ///< A word of each class.
  };
  [[nodiscard]] Classes classesOf(uint32_t period) const;

private:
  std::vector<uint32_t> exponents; ///< For each word, its root as a power of the first word's.
  std::vector<uint32_t> positions; ///< For each odd exponent, by its half.
};

} // namespace ringsmith::ckks
