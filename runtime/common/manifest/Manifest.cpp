#include "runtime/common/manifest/Manifest.h"

#include "runtime/common/manifest/Json.h"
#include "runtime/common/manifest/PlainModulus.h"
#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/netlist/Json.h"
#include "runtime/common/netlist/RangeCheck.h"
#include "runtime/common/params/Security.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace ringsmith {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, offset, onHost)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CiphertextPlace, polys, limbs, log2Noise, factor)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PlaintextPlace, poly, limbs, factor)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ConstantPlace, plaintext, lanes, weights, pattern)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NoiseProbe, launches, value, switched, isTransformed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RowFold, firstMerging, firstFinal, rowBits, made, earlier, later,
                                   merged, total)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputRead, launch, entry, poly)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RowPass, launches, totals)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelInfo, arity, limbUnits, lanes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SanitizedOutput, limbs, weight, floodBits, residueBits,
                                   log2Noise, factor, decryptionNoise)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sanitization, addsZero, hidesSlots, torusFlood, isFrugal,
                                   outputs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Statistics, batchRows, securityBits, promisedBits, log2Failure,
                                   failureRows, circuitPrivacyBits, sourceDepth,
                                   sourceMultiplications, depth, multiplications, relinearizations,
                                   rotations, modSwitches, kernelLaunches, nttLimbs, bootstraps,
                                   ckksBootstraps, isMeasured, predictedSeconds)

// nlohmann finds these by name, and by argument-dependent lookup.
// NOLINTBEGIN(readability-identifier-naming, misc-use-anonymous-namespace)

static void to_json(nlohmann::json &json, const Port &port) {
  json = {{"name", port.name},
          {"width", port.width},
          {"shape", port.shape},
          {"isPublic", port.isPublic}};
  writeOptionalFields(json, port);
}

static void from_json(const nlohmann::json &json, Port &port) {
  json.at("name").get_to(port.name);
  json.at("width").get_to(port.width);
  json.at("shape").get_to(port.shape);
  json.at("isPublic").get_to(port.isPublic);
  if (json.contains("number"))
    port.number = json.at("number").get<NumberType>();
  readNotationAndForm(json, port);
}

/// Gates are one binary field, since there may be millions.
static void to_json(nlohmann::json &json, const Netlist &netlist) {
  const auto *first = reinterpret_cast<const uint8_t *>(netlist.gates.data());
  const std::vector<uint8_t> gates(first, first + std::span(netlist.gates).size_bytes());
  json = {{"inputs", netlist.inputs},
          {"gates", nlohmann::json::binary(gates)},
          {"outputs", netlist.outputs}};
}

static void from_json(const nlohmann::json &json, Netlist &netlist) {
  json.at("inputs").get_to(netlist.inputs);
  json.at("outputs").get_to(netlist.outputs);
  const auto &gates = json.at("gates").get_binary();
  netlist.gates.resize(gates.size() / sizeof(Netlist::Gate));
  std::copy_n(gates.begin(), std::span(netlist.gates).size_bytes(),
              reinterpret_cast<uint8_t *>(netlist.gates.data()));
}

// NOLINTEND(readability-identifier-naming, misc-use-anonymous-namespace)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Manifest, parameters, widestLaunch, inputPorts, outputPorts,
                                   reference, clear, referenceFormula, clearFormula, referenceKind,
                                   fold, lanes, maxRows, hasRowResults, mostBatches, passes,
                                   totalLimbs, uniformPorts, onceLaunches, keptWires, arenaUnits,
                                   hostUnits, compactTwiddles, inputs, inputReads, plaintexts,
                                   outputs, sanitization, keys, constants, patterns, kernels,
                                   probes, statistics)

std::vector<CiphertextPlace> Manifest::encryptedInputs() const {
  std::vector<CiphertextPlace> all = inputs;
  const auto mostLimbs = [](std::span<const CiphertextPlace> places) {
    return std::ranges::max(places, {}, &CiphertextPlace::limbs).limbs;
  };
  const uint32_t unusedLimbs = all.empty() ? 0 : std::max(mostLimbs(all), 1U);
  std::span<CiphertextPlace> rest = all;
  for (const Port &port : inputPorts) {
    if (port.isPublic || rest.empty())
      continue;
    const std::span<CiphertextPlace> own = rest.first(layout().ciphertexts(port.wires()));
    const uint32_t limbs = mostLimbs(own);
    for (CiphertextPlace &place : own) {
      place.polys = {};
      place.limbs = limbs != 0 ? limbs : unusedLimbs;
    }
    rest = rest.subspan(own.size());
  }
  return all;
}

bool Manifest::repeatsFirstRow() const {
  return endsInCheck(outputPorts) || hasChecks(clearFormula);
}

std::string Manifest::schemeSymbol() const {
  std::string name(schemeName());
  std::ranges::replace(name, '-', '_');
  const bool hasBoth = computesOnBits(parameters.scheme) && parameters.holdsNumbers();
  return "rs_scheme_" + name + (hasBoth ? "_numbers" : "") +
         (parameters.lookupRing != 0 ? "_lookup" : "");
}

/// The work of a comparison follows from the digits of its constant.
static void blurWork(Manifest &client) {
  const auto roundUp = [](auto &...counts) {
    ((counts = counts == 0 ? 0 : std::bit_ceil(counts)), ...);
  };
  Statistics &work = client.statistics;
  roundUp(work.sourceDepth, work.sourceMultiplications, work.depth, work.multiplications,
          work.relinearizations, work.rotations, work.modSwitches, work.kernelLaunches,
          work.nttLimbs, work.bootstraps, client.arenaUnits, client.widestLaunch,
          work.ckksBootstraps, client.onceLaunches);
}

Manifest clientPart(const Manifest &manifest) {
  Manifest client = manifest;
  client.inputs = manifest.encryptedInputs();
  client.reference = client.clear = {};
  client.referenceFormula = client.clearFormula = {};
  client.fold = {};
  client.passes.clear();
  client.keptWires.clear();
  client.inputReads.clear();
  client.plaintexts.clear();
  client.constants.clear();
  client.patterns.clear();
  client.kernels.clear();
  client.probes.clear();
  // Before they are sanitized, the outputs' noise and factors follow from the weights.
  for (CiphertextPlace &output : client.outputs)
    output = {.polys = {}, .limbs = output.limbs};
  for (SanitizedOutput &output : client.sanitization.outputs)
    output = {.limbs = output.limbs};
  client.sanitization.torusFlood = 0;
  client.statistics.log2Failure = kLog2FailureLimit; // The slack, too, follows from the weights.
  // The time would tell how many of them are zero.
  client.statistics.predictedSeconds =
      std::exp2(std::ceil(std::log2(manifest.statistics.predictedSeconds)));
  if (std::ranges::any_of(manifest.inputPorts,
                          [](const Port &port) { return port.form.has_value(); }))
    blurWork(client);
  return client;
}

std::vector<uint8_t> encodeManifest(const Manifest &manifest) {
  nlohmann::json json = manifest;
  json["scheme"] = manifest.schemeName();
  if (manifest.gates)
    json["gates"] = *manifest.gates;
  return nlohmann::json::to_cbor(json);
}

Manifest decodeManifest(std::span<const uint8_t> bytes) {
  const auto json = nlohmann::json::from_cbor(bytes.begin(), bytes.end());
  auto manifest = json.get<Manifest>();
  if (const auto gates = findGateScheme(json.at("scheme").get<std::string>()))
    manifest.gates = readGateParameters(*gates, json.at("gates"));
  else
    json.at("scheme").get_to(manifest.parameters.scheme);
  return manifest;
}

std::string_view describePrecision(const Manifest &manifest) {
  const auto isReal = [](const Port &port) {
    return port.number && port.number->kind == NumberType::Kind::Real;
  };
  if (std::ranges::none_of(withoutCheck(manifest.outputPorts), isReal))
    return "exact";
  return manifest.statistics.isMeasured ? "measured" : "proved";
}

std::string reportJson(const Manifest &manifest) {
  const Parameters &parameters = manifest.parameters;
  const Statistics &statistics = manifest.statistics;
  const Footprint sizes = footprint(manifest);
  std::vector<KeyShape> relinearizationKeys;
  std::vector<KeyShape> rotationKeys;
  for (const KeyShape &key : parameters.circuitKeys())
    (key.galois == 0 ? relinearizationKeys : rotationKeys).push_back(key);
  nlohmann::json plainModulus;
  if (!isApproximate(parameters.scheme))
    plainModulus = plainModulusOf(parameters).get_str();
  nlohmann::json report = {
      {"scheme", manifest.schemeName()},
      {"ring", parameters.ring.name()},
      {"ring_index", parameters.ring.index()},
      {"ring_dimension", parameters.ring.dimension()},
      {"slots", manifest.layout().rows()},
      {"lanes", manifest.lanes},
      {"plaintext_modulus", plainModulus},
      {"batch", statistics.batchRows},
      {"log_qp", parameters.log2QP()},
      {"word_bits", parameters.wordBits},
      {"chain_primes", parameters.chain},
      {"special_primes", parameters.special},
      {"auxiliary_limbs", parameters.auxiliary},
      {"relinearization_keys", relinearizationKeys},
      {"rotation_keys", rotationKeys},
      {"security_bits", statistics.securityBits},
      {"log2_failure", statistics.log2Failure},
      {"failure_rows", statistics.failureRows},
      {"circuit_privacy_bits", statistics.circuitPrivacyBits < 0
                                   ? nlohmann::json()
                                   : nlohmann::json(statistics.circuitPrivacyBits)},
      {"source_depth", statistics.sourceDepth},
      {"source_multiplications", statistics.sourceMultiplications},
      {"depth", statistics.depth},
      {"multiplications", statistics.multiplications},
      {"relinearizations", statistics.relinearizations},
      {"rotations", statistics.rotations},
      {"mod_switches", statistics.modSwitches},
      {"bootstraps", statistics.bootstraps},
      {"ckks_bootstraps", isApproximate(parameters.scheme)
                              ? nlohmann::json(statistics.ckksBootstraps)
                              : nlohmann::json()},
      {"precision", describePrecision(manifest)},
      {"predicted_seconds", statistics.predictedSeconds},
      {"kernel_launches", statistics.kernelLaunches},
      {"ntt_limbs", statistics.nttLimbs},
      {"peak_bytes", sizes.peakBytes},
      {"host_bytes", sizes.hostBytes},
      {"secret_key_bytes", sizes.secretKeyBytes},
      {"public_key_bytes", sizes.publicKeyBytes},
      {"eval_key_bytes", sizes.evalKeyBytes},
      {"input_bytes", sizes.inputBytes},
      {"output_bytes", sizes.outputBytes},
  };
  const auto addPort = [&](const char *list, const Port &held) -> nlohmann::json & {
    const Port port = held.written();
    return report[list].emplace_back(
        nlohmann::json{{"name", port.name},
                       {"shape", port.shape},
                       {"width", port.number ? nlohmann::json() : nlohmann::json(port.width)},
                       {"number", port.number ? nlohmann::json(*port.number) : nlohmann::json()},
                       {"notation", port.notation != Notation() ? nlohmann::json(port.notation)
                                                                : nlohmann::json()},
                       {"form", held.form ? nlohmann::json(*held.form) : nlohmann::json()}});
  };
  for (const Port &port : manifest.inputPorts)
    addPort("inputs", port)["role"] = manifest.roleOf(port);
  for (const Port &port : withoutCheck(manifest.outputPorts))
    addPort("outputs", port);
  report["max_rows"] = manifest.maxRows == 0 ? nlohmann::json() : nlohmann::json(manifest.maxRows);
  report["once_launches"] = manifest.onceLaunches;
  if (const std::optional<GateParameters> &gates = manifest.gates) {
    report["ring"] = std::to_string(gates->ring);
    report["ring_index"] = gates->ring;
    report["ring_dimension"] = gates->dimension();
    report["log_qp"] = gates->log2Modulus();
    for (const char *field :
         {"plaintext_modulus", "chain_primes", "special_primes", "auxiliary_limbs",
          "relinearization_keys", "rotation_keys", "multiplications", "relinearizations",
          "rotations", "mod_switches", "ntt_limbs"})
      report[field] = nullptr;
  }
  return report.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

} // namespace ringsmith
