// Parameters as JSON. File headers hold this form, so its field names are a lasting promise.
#pragma once

#include "runtime/common/params/GateParameters.h"
#include "runtime/common/params/Parameters.h"
#include "runtime/common/support/Error.h"

#include <nlohmann/json.hpp>

namespace ringsmith {

/// Reads a count. The library's own conversion would wrap one that is out of range.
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

inline std::vector<uint64_t> readUint64s(const nlohmann::json &json, const std::string &what) {
  std::vector<uint64_t> values;
  for (const nlohmann::json &value : json.get_ref<const nlohmann::json::array_t &>()) {
    if (!value.is_number_unsigned())
      throw Error(Status::BadInput, what + " is not an unsigned integer of 64 bits");
    values.push_back(value.get<uint64_t>());
  }
  return values;
}

inline Ring readRing(const nlohmann::json &parameters) {
  const uint32_t index = readUint32(parameters.at("ring_index"));
  uint32_t id = index;
  if (parameters.contains("ring_axes")) {
    const std::vector<uint64_t> primes = readUint64s(parameters.at("ring_axes"), "an axis");
    if (primes.size() != 2)
      throw Error(Status::BadInput, "a decomposition ring has two axes");
    id = Ring::decompositionId(primes[0], primes[1]);
  }
  const Ring ring(id);
  if (ring.index() != index)
    throw Error(Status::BadInput, "the ring's index is not the product of its axes");
  return ring;
}

inline const char *keysField(const Ring &ring) {
  return ring.isPadded() ? "relinearization_keys" : "switching_keys";
}

// NOLINTBEGIN(readability-identifier-naming): nlohmann finds these by name.
inline void to_json(nlohmann::json &json, const KeyShape &key) {
  json = {{"chain_limbs", key.basis.chain},
          {"special_limbs", key.basis.special},
          {"digit_limbs", key.digitLimbs}};
  if (key.galois != 0)
    json["automorphism"] = key.galois;
  if (key.sparse != KeyShape::Sparse::No)
    json["to_sparse"] = key.sparse == KeyShape::Sparse::To;
}

inline void from_json(const nlohmann::json &json, KeyShape &key) {
  key.basis = {readUint32(json.at("chain_limbs")), readUint32(json.at("special_limbs"))};
  key.digitLimbs = readUint32(json.at("digit_limbs"));
  key.galois = json.contains("automorphism") ? readUint32(json.at("automorphism")) : 0;
  if (json.contains("to_sparse"))
    key.sparse = json.at("to_sparse").get<bool>() ? KeyShape::Sparse::To : KeyShape::Sparse::From;
}

inline void to_json(nlohmann::json &json, const BootstrapParameters &bootstrap) {
  json = {{"precision_bits", bootstrap.precisionBits},
          {"input_bits", bootstrap.inputBits},
          {"lower_limbs", bootstrap.lower},
          {"upper_limbs", bootstrap.upper},
          {"first_key", bootstrap.firstKey},
          {"period", bootstrap.period}};
}

inline void from_json(const nlohmann::json &json, BootstrapParameters &bootstrap) {
  bootstrap = {readUint32(json.at("precision_bits")), readUint32(json.at("input_bits")),
               readUint32s(json.at("lower_limbs")),   readUint32s(json.at("upper_limbs")),
               readUint32(json.at("first_key")),      readUint32(json.at("period"))};
}

inline void to_json(nlohmann::json &json, SchemeKind scheme) { json = schemeName(scheme); }

inline void from_json(const nlohmann::json &json, SchemeKind &scheme) {
  const std::optional<SchemeKind> found = findScheme(json.get_ref<const std::string &>());
  if (!found)
    throw Error(Status::BadInput, "the scheme " + json.dump() + " is unknown");
  scheme = *found;
}

/// All but the scheme, which is a field beside them.
inline void to_json(nlohmann::json &json, const Parameters &parameters) {
  json = {{"ring_index", parameters.ring.index()},
          {"chain_primes", parameters.chain},
          {"special_primes", parameters.special},
          {keysField(parameters.ring), parameters.keys}};
  if (parameters.wordBits != 32)
    json["word_bits"] = parameters.wordBits;
  if (parameters.ring.isDecomposition())
    json["ring_axes"] = {parameters.ring.axes()[0].prime, parameters.ring.axes()[1].prime};
  if (!parameters.ring.isPadded()) {
    json["plain_factors"] = parameters.plain;
    json["auxiliary_limbs"] = parameters.auxiliary;
  }
  if (parameters.lookupRing != 0)
    json["lookup_ring"] = parameters.lookupRing;
  if (parameters.bootstrap)
    json["bootstrap"] = *parameters.bootstrap;
}

inline void from_json(const nlohmann::json &json, Parameters &parameters) {
  parameters.ring = readRing(json);
  parameters.chain = readUint64s(json.at("chain_primes"), "a prime");
  parameters.special = readUint64s(json.at("special_primes"), "a prime");
  parameters.wordBits = json.contains("word_bits") ? readUint32(json.at("word_bits")) : 32;
  json.at(keysField(parameters.ring)).get_to(parameters.keys);
  if (parameters.ring.isPadded())
    return;
  parameters.lookupRing = json.contains("lookup_ring") ? readUint32(json.at("lookup_ring")) : 0;
  if (json.contains("bootstrap"))
    parameters.bootstrap = json.at("bootstrap").get<BootstrapParameters>();
  parameters.auxiliary = readUint32(json.at("auxiliary_limbs"));
  parameters.plain = readUint64s(json.at("plain_factors"), "a plaintext factor");
}

/// The ring names the set, which is also spelt out. The scheme is a field beside them.
inline void to_json(nlohmann::json &json, const GateParameters &gates) {
  json = {{"ring_index", gates.ring}, {"batch_rows", gates.rows}};
  for (const auto &[name, value] : gates.setFields())
    json[name] = value;
}
// NOLINTEND(readability-identifier-naming)

inline GateParameters readGateParameters(GateSchemeKind scheme, const nlohmann::json &json) {
  const GateParameters gates{scheme, readUint32(json.at("ring_index")),
                             readUint32(json.at("batch_rows"))};
  gates.validate();
  for (const auto &[name, value] : gates.setFields())
    if (json.at(name) != value)
      throw Error(Status::BadInput, std::string(name) + " is " + json.at(name).dump() +
                                        ", but the set of this ring has " + std::to_string(value));
  return gates;
}

} // namespace ringsmith
