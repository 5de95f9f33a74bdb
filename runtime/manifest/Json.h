// Parameters as JSON. File headers hold this form, so its field names are a lasting promise.
#pragma once

#include "runtime/params/Parameters.h"
#include "runtime/support/Error.h"

#include <nlohmann/json.hpp>

namespace ringsmith {

/// Reads a count or a prime. The library's own conversion would wrap one that is out of range.
inline uint32_t readUint32(const nlohmann::json &json) {
  if (!json.is_number_unsigned() || json.get<uint64_t>() > UINT32_MAX)
    throw Error(Status::BadInput, "a number is not an unsigned integer of 32 bits");
  return json.get<uint32_t>();
}

inline std::vector<uint32_t> readUint32s(const nlohmann::json &json) {
  std::vector<uint32_t> values;
  for (const nlohmann::json &value : json.get_ref<const nlohmann::json::array_t &>())
    values.push_back(readUint32(value));
  return values;
}

// NOLINTBEGIN(readability-identifier-naming): nlohmann finds these by name.
inline void to_json(nlohmann::json &json, const KeyShape &key) {
  json = {{"chain_limbs", key.basis.chain},
          {"special_limbs", key.basis.special},
          {"digit_limbs", key.digitLimbs}};
}

inline void from_json(const nlohmann::json &json, KeyShape &key) {
  key.basis = {readUint32(json.at("chain_limbs")), readUint32(json.at("special_limbs"))};
  key.digitLimbs = readUint32(json.at("digit_limbs"));
}

inline void to_json(nlohmann::json &json, const Parameters &parameters) {
  json = {{"ring_index", parameters.ring.index()},
          {"chain_primes", parameters.chain},
          {"special_primes", parameters.special},
          {"relinearization_keys", parameters.keys}};
}

inline void from_json(const nlohmann::json &json, Parameters &parameters) {
  parameters.ring = Ring(readUint32(json.at("ring_index")));
  parameters.chain = readUint32s(json.at("chain_primes"));
  parameters.special = readUint32s(json.at("special_primes"));
  json.at("relinearization_keys").get_to(parameters.keys);
}
// NOLINTEND(readability-identifier-naming)

} // namespace ringsmith
