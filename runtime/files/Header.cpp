#include "runtime/files/Header.h"

#include "runtime/manifest/Json.h"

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

constexpr std::string_view kPortType = "bits";
constexpr std::string_view kPortLayout = "row_per_slot";

const KindNames &namesOf(FileKind kind) {
  return *std::ranges::find(kKinds, kind, &KindNames::kind);
}

void require(bool condition, const std::string &otherwise) {
  if (!condition)
    throw Error(Status::BadInput, otherwise);
}

json encodePort(const EncryptedPort &encrypted) {
  json object = {{"name", encrypted.port.name},   {"type", kPortType},
                 {"width", encrypted.port.width}, {"shape", encrypted.port.shape},
                 {"layout", kPortLayout},         {"limbs", json::array()},
                 {"log2_noise", json::array()}};
  for (const EncryptedWire &wire : encrypted.wires) {
    object["limbs"].push_back(wire.limbs);
    object["log2_noise"].push_back(std::max(0.0, wire.log2Noise)); // JSON has no -infinity.
  }
  return object;
}

EncryptedPort decodePort(const json &object, const Parameters &parameters) {
  EncryptedPort encrypted;
  Port &port = encrypted.port;
  port = {object.at("name").get<std::string>(), readUint32(object.at("width")),
          readUint32s(object.at("shape"))};
  const std::string place = "port '" + port.name + "' ";
  require(object.at("type").get<std::string>() == kPortType, place + "has an unknown type");
  require(object.at("layout").get<std::string>() == kPortLayout, place + "has an unknown layout");

  const std::vector<uint32_t> limbs = readUint32s(object.at("limbs"));
  const auto noises = object.at("log2_noise").get<std::vector<double>>();
  double wires = port.width; // As an integer, the product could wrap.
  for (const uint32_t extent : port.shape)
    wires *= extent;
  require(!limbs.empty() && wires == static_cast<double>(limbs.size()) &&
              noises.size() == limbs.size(),
          place + "does not give limbs and noise for each of its wires");
  for (size_t wire = 0; wire < limbs.size(); ++wire) {
    require(limbs[wire] <= parameters.chain.size(), place + "has more limbs than there are primes");
    encrypted.wires.push_back({limbs[wire], noises[wire]});
  }
  return encrypted;
}

Header decodeFields(const json &object) {
  Header header;
  const auto kind = object.at("kind").get<std::string>();
  const auto *names = std::ranges::find(kKinds, kind, &KindNames::stored);
  require(names != kKinds.end(), "the kind '" + kind + "' is unknown");
  header.kind = names->kind;
  object.at("scheme").get_to(header.scheme);
  object.at("key_fingerprint").get_to(header.fingerprint);
  object.at("parameters").get_to(header.parameters);
  header.parameters.validate();
  if (header.kind != FileKind::Ciphertext)
    return header;

  const json &rows = object.at("rows");
  require(rows.is_number_unsigned() && rows != 0 && rows.get<uint64_t>() <= Header::kMaxRows,
          "the number of rows is not between 1 and 2^40");
  rows.get_to(header.rows);
  for (const json &port : object.at("ports").get_ref<const json::array_t &>())
    header.ports.push_back(decodePort(port, header.parameters));
  return header;
}

} // namespace

std::string describe(FileKind kind) { return std::string(namesOf(kind).described); }

std::vector<EncryptedWire> Header::wires() const {
  std::vector<EncryptedWire> all;
  for (const EncryptedPort &port : ports)
    all.insert(all.end(), port.wires.begin(), port.wires.end());
  return all;
}

std::string encodeHeader(const Header &header) {
  json object = {{"kind", namesOf(header.kind).stored},
                 {"scheme", header.scheme},
                 {"parameters", header.parameters},
                 {"key_fingerprint", header.fingerprint}};
  if (header.kind == FileKind::Ciphertext) {
    object["rows"] = header.rows;
    object["ports"] = json::array();
    for (const EncryptedPort &port : header.ports)
      object["ports"].push_back(encodePort(port));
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
