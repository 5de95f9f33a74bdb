#include "runtime/common/files/Header.h"

#include "runtime/common/manifest/Json.h"
#include "runtime/common/manifest/PlainModulus.h"
#include "runtime/common/netlist/Json.h"
#include "runtime/common/params/Security.h"
#include "runtime/common/params/TorusPacking.h"
#include "runtime/common/params/Unsafe.h"

#include <bit>
#include <functional>

namespace ringsmith {
namespace {

using nlohmann::json;

struct KindNames {
  FileKind kind;
  std::string_view stored;
  std::string_view described;
};

constexpr std::array<KindNames, 4> kKinds = {{
    {FileKind::SecretKey, "secret_key", "a secret key"},
    {FileKind::PublicKey, "public_key", "a public key"},
    {FileKind::EvalKey, "eval_key", "an evaluation key"},
    {FileKind::Ciphertext, "ciphertext", "a ciphertext"},
}};

std::string_view portTypeOf(const Header &header) {
  return header.parameters.holdsNumbers() ? "number" : "bits";
}

std::string_view layoutOf(const Header &header, WireLayout wires) {
  if (header.gates && wires == WireLayout::Packed)
    return "packed";
  if (header.gates)
    return wires == WireLayout::Fresh ? "fresh" : "ciphertext_per_row";
  return header.lanes == 1 ? "row_per_slot" : "lanes";
}

const KindNames &namesOf(FileKind kind) {
  return *std::ranges::find(kKinds, kind, &KindNames::kind);
}

void require(bool condition, const std::string &otherwise) {
  if (!condition)
    throw Error(Status::BadInput, otherwise);
}

bool isJoined(const EncryptedPort &port, const Header &header) {
  return header.gates && header.gates->resultLayout() == WireLayout::Packed &&
         (port.isSeeded || port.wires == WireLayout::Packed);
}

/// A file that joins at most so many wires gives one noise and no limbs for each port that leaves
/// none out, or its header would outweigh its records. The limit keeps a short header from taking
/// much memory.
constexpr size_t kMostImpliedWires = 1 << 16;

json encodePort(const EncryptedPort &encrypted, const Header &header, bool impliesWires) {
  const Port &port = encrypted.port;
  json object = {{"name", port.name},
                 {"type", portTypeOf(header)},
                 {"width", port.width},
                 {"shape", port.shape},
                 {"layout", layoutOf(header, encrypted.wires)},
                 {"limbs", json::array()},
                 {"log2_noise", json::array()}};
  for (const StoredCiphertext &stored : encrypted.ciphertexts) {
    object["limbs"].push_back(stored.limbs);
    object["log2_noise"].push_back(header.storedNoise(stored.log2Noise));
    if (port.number)
      object["factors"].push_back(stored.factor);
  }
  if (impliesWires && countRecords({&encrypted, 1}) == encrypted.ciphertexts.size()) {
    object.erase("limbs");
    object["log2_noise"] = std::ranges::max(object["log2_noise"].get<std::vector<double>>());
  }
  if (encrypted.isSeeded)
    object["seeded"] = true;
  if (encrypted.maskSeed)
    object["mask_seed"] = *encrypted.maskSeed;
  if (port.isBitOfArray)
    object["bit_of_array"] = true;
  if (encrypted.isUniform)
    object["uniform"] = true;
  writeOptionalFields(object, port);
  if (port.number)
    object["padded"] = encrypted.isPadded;
  if (encrypted.decryptionNoise)
    object["decryption_noise"] = *encrypted.decryptionNoise;
  return object;
}

bool suits(const NumberType &type, SchemeKind scheme) {
  return type.isValid() && (type.kind != NumberType::Kind::Real || isApproximate(scheme));
}

void decodeNotationAndForm(const json &object, const Header &header, Port &port) {
  const std::string place = "port '" + port.name + "' ";
  readNotationAndForm(object, port);
  require(port.hasPartsOfForm(), place + "does not have the parts of its form");
  const std::optional<NumberType> type = port.written().number;
  require(type ? port.notation.suits(*type) : port.notation == Notation(),
          place + "has a notation that does not suit its type");
  require(header.ports.empty() || header.ports[0].port.hasNumberRows() == port.hasNumberRows(),
          place + "and the first must both have a form, or neither");
}

bool suits(const Number &factor, const Parameters &parameters) {
  constexpr int kLeastExponent = -400;
  constexpr int kGreatestExponent = 1000;
  if (isApproximate(parameters.scheme))
    return abs(factor) >= std::ldexp(1.0, kLeastExponent) &&
           abs(factor) <= std::ldexp(1.0, kGreatestExponent);
  if (parameters.scheme == SchemeKind::Bfv)
    return factor == 1;
  return factor.get_den() == 1 && gcd(factor.get_num(), plainModulusOf(parameters)) == 1;
}

void decodeNumbers(const json &object, const Parameters &parameters, EncryptedPort &encrypted) {
  const std::string place = "port '" + encrypted.port.name + "' ";
  encrypted.port.number = object.at("number").get<NumberType>();
  object.at("padded").get_to(encrypted.isPadded);
  require(encrypted.port.width == 1 && suits(*encrypted.port.number, parameters.scheme),
          place + "has a type that its scheme cannot hold");
  if (object.contains("decryption_noise")) {
    const Number &noise =
        encrypted.decryptionNoise.emplace(object["decryption_noise"].get<Number>());
    require(noise >= 0 && noise <= encrypted.port.number->precision,
            place + "asks for more noise in decryption than its precision allows");
  }
  const auto factors = object.at("factors").get<std::vector<Number>>();
  require(factors.size() == encrypted.ciphertexts.size(),
          place + "does not give a factor for each of its ciphertexts");
  for (size_t i = 0; i < factors.size(); ++i) {
    require(encrypted.ciphertexts[i].limbs == 0 || suits(factors[i], parameters),
            place + "has a factor that decryption cannot divide by");
    encrypted.ciphertexts[i].factor = factors[i];
  }
}

void decodeSeeds(const json &object, const Header &header, EncryptedPort &encrypted) {
  const std::string place = "port '" + encrypted.port.name + "' ";
  encrypted.isSeeded = object.value("seeded", false);
  if (!encrypted.isSeeded)
    return;
  require(header.gates
              ? header.gates->scheme == GateSchemeKind::Tfhe && encrypted.wires == WireLayout::Fresh
              : header.parameters.polys() == 2,
          place + "has seeds, which its scheme lacks");
  if (!header.gates)
    return;
  const std::vector<uint32_t> words = readUint32s(object.at("mask_seed"));
  require(words.size() == encrypted.maskSeed.emplace().size(),
          place + "has a seed that is not 8 words");
  std::ranges::copy(words, encrypted.maskSeed->begin());
}

void decodeRuns(const json &runs, Header &header) {
  const std::string refusal = "the runs are not positive numbers that add up to the rows";
  uint64_t left = header.rows;
  for (const json &run : runs.get_ref<const json::array_t &>()) {
    require(run.is_number_unsigned() && run != 0 && run.get<uint64_t>() <= left, refusal);
    left -= header.runs.emplace_back(run.get<uint64_t>());
  }
  require(left == 0, refusal);
}

WireLayout decodeLayout(const json &object, const Header &header, const std::string &place) {
  const auto name = object.at("layout").get<std::string>();
  for (const WireLayout layout : {WireLayout::Evaluated, WireLayout::Fresh,
                                  header.gates ? header.gates->resultLayout() : WireLayout::Fresh})
    if (name == layoutOf(header, layout))
      return layout;
  throw Error(Status::BadInput, place + "has an unknown layout");
}

/// Takes the wires of a port without limbs from `impliedLeft`.
std::vector<StoredCiphertext> decodeCiphertexts(const json &object, const Header &header,
                                                const EncryptedPort &encrypted,
                                                size_t &impliedLeft) {
  const std::string place = "port '" + encrypted.port.name + "' ";
  const std::string incomplete = place + "does not give limbs and noise for each of its wires";
  const bool isPacked = encrypted.wires == WireLayout::Packed;
  double wires = encrypted.port.width; // As an integer, the product could wrap.
  for (const uint32_t extent : encrypted.port.shape)
    wires *= extent;
  if (isJoined(encrypted, header) && !object.contains("limbs")) {
    require(wires >= 1 && wires <= static_cast<double>(impliedLeft), incomplete);
    impliedLeft -= static_cast<size_t>(wires);
    return std::vector(static_cast<size_t>(wires),
                       StoredCiphertext{1, object.at("log2_noise").get<double>()});
  }
  const std::vector<uint32_t> limbs = readUint32s(object.at("limbs"));
  const auto noises = object.at("log2_noise").get<std::vector<double>>();
  require(!limbs.empty() && std::ceil(wires / header.lanes) == static_cast<double>(limbs.size()) &&
              noises.size() == limbs.size(),
          incomplete);
  std::vector<StoredCiphertext> ciphertexts;
  for (size_t i = 0; i < limbs.size(); ++i) {
    require(limbs[i] <= (header.gates ? 1 : header.parameters.ciphertextLimbs()),
            place + "has more limbs than there are primes");
    require(!isPacked || limbs[i] != 0, place + "is packed, but leaves out a wire");
    ciphertexts.push_back({limbs[i], noises[i]});
  }
  return ciphertexts;
}

EncryptedPort decodePort(const json &object, const Header &header, size_t &impliedLeft) {
  EncryptedPort encrypted;
  Port &port = encrypted.port;
  port = {object.at("name").get<std::string>(), readUint32(object.at("width")),
          readUint32s(object.at("shape"))};
  const std::string place = "port '" + port.name + "' ";
  require(object.at("type").get<std::string>() == portTypeOf(header),
          place + "has an unknown type");
  encrypted.wires = decodeLayout(object, header, place);
  decodeSeeds(object, header, encrypted);
  encrypted.isUniform = object.value("uniform", false);
  require(!encrypted.isUniform || header.ports.empty() || header.ports.back().isUniform,
          place + "is uniform, and follows one that is not");
  const bool isPacked = encrypted.wires == WireLayout::Packed;
  require(!isPacked || !encrypted.isUniform, place + "is both packed and uniform");
  require(header.ports.empty() ||
              (isPacked == header.isPacked() && isJoined(encrypted, header) == header.joinsWires()),
          place + "and the first must have the same layout");
  encrypted.ciphertexts = decodeCiphertexts(object, header, encrypted, impliedLeft);
  if (header.parameters.holdsNumbers())
    decodeNumbers(object, header.parameters, encrypted);
  decodeNotationAndForm(object, header, port);
  port.isBitOfArray = object.value("bit_of_array", false);
  return encrypted;
}

SwitchSource decodeSwitchSource(const json &object, const Header &header) {
  SwitchSource source{Ring(readUint32(object.at("ring_index"))),
                      object.at("key_fingerprint").get<std::string>(),
                      {readUint32(object.at("base_bits")), readUint32(object.at("levels"))}};
  const TfheParameters *set = header.kind == FileKind::EvalKey && header.schemeName() == "tfhe"
                                  ? findTfheParameters(header.gates.value().ring)
                                  : nullptr;
  require(set != nullptr && slot_switching::suits(source.ring) &&
              slot_switching::isReliable(*set, source.ring, source.gadget),
          "switches_from names a ring or a gadget that this file cannot switch with");
  return source;
}

Header decodeFields(const json &object) {
  Header header;
  const auto kind = object.at("kind").get<std::string>();
  const auto *names = std::ranges::find(kKinds, kind, &KindNames::stored);
  require(names != kKinds.end(), "the kind '" + kind + "' is unknown");
  header.kind = names->kind;
  object.at("key_fingerprint").get_to(header.fingerprint);
  if (const auto gates = findGateScheme(object.at("scheme").get<std::string>())) {
    header.gates = readGateParameters(*gates, object.at("parameters"));
  } else {
    object.at("scheme").get_to(header.parameters.scheme);
    object.at("parameters").get_to(header.parameters);
    header.parameters.validate();
  }
  if (object.contains("security_bits")) {
    const uint32_t bits = header.promisedBits.emplace(readUint32(object["security_bits"]));
    require(bits == 0 || bits == 128 || bits == 192 || bits == 256,
            "security_bits is not 0, 128, 192 or 256");
  }
  if (object.contains("switches_from"))
    header.switchesFrom = decodeSwitchSource(object["switches_from"], header);
  if (header.kind != FileKind::Ciphertext)
    return header;

  const json &rows = object.at("rows");
  require(rows.is_number_unsigned() && rows != 0 && rows.get<uint64_t>() <= kMostRows,
          "the number of rows is not between 1 and 2^40");
  rows.get_to(header.rows);
  if (object.contains("runs"))
    decodeRuns(object["runs"], header);
  if (const Ring &ring = header.parameters.ring; header.parameters.holdsNumbers()) {
    header.lanes = readUint32(object.at("lanes"));
    require(std::has_single_bit(header.lanes) &&
                header.lanes <= std::min(header.parameters.slots(), ring.mostLanes()),
            "the number of lanes is not a power of two that the slots have room for");
  }
  size_t impliedLeft = kMostImpliedWires;
  for (const json &port : object.at("ports").get_ref<const json::array_t &>())
    header.ports.push_back(decodePort(port, header, impliedLeft));
  return header;
}

} // namespace

std::string describe(FileKind kind) { return std::string(namesOf(kind).described); }

std::vector<StoredCiphertext> ciphertextsOf(std::span<const EncryptedPort> ports) {
  std::vector<StoredCiphertext> all;
  for (const EncryptedPort &port : ports)
    all.insert(all.end(), port.ciphertexts.begin(), port.ciphertexts.end());
  return all;
}

size_t countRecords(std::span<const EncryptedPort> ports) {
  return std::ranges::count_if(ciphertextsOf(ports),
                               [](const StoredCiphertext &stored) { return stored.limbs != 0; });
}

unsigned Header::securityBits() const {
  if (!whyUnsafe(schemeName()).empty())
    return 0;
  return gates ? gates->securityBits() : parameters.securityBits();
}

bool Header::joinsWires() const { return !ports.empty() && isJoined(ports.front(), *this); }

uint64_t Header::uniformRecords() const {
  const uint64_t count = countRecords(uniformPart().ports);
  return joinsWires() ? tfhe::packing::ciphertexts(count) : count;
}

uint64_t Header::batchRecords() const {
  const uint64_t count = countRecords(rowPart().ports);
  return joinsWires() ? tfhe::packing::ciphertexts(count * layout().rows()) : count;
}

Header Header::uniformPart() const {
  Header part = *this;
  part.rows = 1;
  part.runs.clear();
  std::erase_if(part.ports, std::not_fn(&EncryptedPort::isUniform));
  return part;
}

Header Header::rowPart() const {
  Header part = *this;
  std::erase_if(part.ports, std::mem_fn(&EncryptedPort::isUniform));
  return part;
}

std::string encodeHeader(const Header &header) {
  json object = {{"kind", namesOf(header.kind).stored},
                 {"scheme", header.schemeName()},
                 {"parameters", header.gates ? json(*header.gates) : json(header.parameters)},
                 {"key_fingerprint", header.fingerprint}};
  if (header.promisedBits)
    object["security_bits"] = *header.promisedBits;
  if (const std::optional<SwitchSource> &source = header.switchesFrom)
    object["switches_from"] = {{"ring_index", source->ring.id()},
                               {"key_fingerprint", source->fingerprint},
                               {"base_bits", source->gadget.baseBits},
                               {"levels", source->gadget.levels}};
  if (header.kind == FileKind::Ciphertext) {
    object["rows"] = header.rows;
    if (!header.runs.empty())
      object["runs"] = header.runs;
    if (header.parameters.holdsNumbers())
      object["lanes"] = header.lanes;
    object["ports"] = json::array();
    const bool impliesWires =
        header.joinsWires() && header.ciphertexts().size() <= kMostImpliedWires;
    for (const EncryptedPort &port : header.ports)
      object["ports"].push_back(encodePort(port, header, impliesWires));
  }
  return object.dump(-1, ' ', false, json::error_handler_t::replace);
}

Header decodeHeader(std::string_view text) {
  try {
    return decodeFields(json::parse(text));
  } catch (const json::exception &failure) {
    throw Error(Status::BadInput, failure.what());
  }
}

} // namespace ringsmith
