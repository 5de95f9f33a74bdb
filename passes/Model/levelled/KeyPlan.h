#pragma once

#include "passes/Model/levelled/RingModel.h"

#include <map>
#include <optional>
#include <span>

namespace ringsmith {

struct KeyPlan {
  struct Use {
    uint32_t key;
    uint32_t special;
  };

  std::vector<KeyShape> keys;
  std::map<uint32_t, Use> uses; ///< By the limbs of the ciphertext.
  double cost = 0;
};

struct KeyRequest {
  const RingModel &scheme;
  NoiseScale scale;
  std::span<const Prime> chain;
  std::span<const Prime> special;                ///< All that security allows.
  std::map<uint32_t, uint64_t> relinearizations; ///< How many there are, by limbs.
  double allowedNoise;
  bool fitEachLevel; ///< Otherwise one key serves every level, with all its special primes.
};

/// The cheapest keys that keep the noise of each key switch within what is allowed, if any do.
std::optional<KeyPlan> planKeys(const KeyRequest &request);
/// A plan from keys that exist, all of which the plan keeps. The request has their special
/// primes.
std::optional<KeyPlan> planWithKeys(const KeyRequest &request, std::span<const KeyShape> keys);

} // namespace ringsmith
