#include "runtime/common/files/Contents.h"

#include "runtime/common/files/Migration.h"
#include "runtime/common/manifest/PackedSize.h"
#include "runtime/common/manifest/PublicKeyBasis.h"
#include "runtime/common/params/Lookup.h"
#include "runtime/common/params/Unsafe.h"

namespace ringsmith {
namespace {

constexpr uint64_t kSeedBytes = 32;

Integer gateBytes(const GateParameters &gates, WireLayout layout, uint64_t wires,
                  const RowRuns &runs) {
  Integer bytes = 0;
  for (const uint64_t rows : runs.lengths())
    bytes += wireBytes<Integer>(gates, layout, wires, rows);
  return bytes;
}

Integer portBytes(const Header &header, const EncryptedPort &port) {
  const RowRuns runs = port.isUniform ? RowRuns(header.layout(), 1) : header.rowRuns();
  if (header.gates && port.isSeeded)
    return Integer(runs.rows()) * sizeof(uint32_t) * countRecords({&port, 1});
  if (header.gates)
    return gateBytes(*header.gates, port.wires, countRecords({&port, 1}), runs);
  Integer bytes = 0;
  for (const StoredCiphertext &stored : port.ciphertexts)
    if (const uint64_t poly = packedPolyBytes(header.parameters, {stored.limbs, 0}); poly != 0)
      bytes += port.isSeeded ? poly + kSeedBytes : poly * header.parameters.polys();
  return bytes * runs.batches();
}

uint64_t keyBytes(const Header &header, FileKind kind) {
  if (const std::optional<GateParameters> &gates = header.gates)
    return sizeof(uint32_t) * (kind == FileKind::SecretKey   ? gates->secretKeyWords()
                               : kind == FileKind::PublicKey ? gates->publicKeyWords()
                                                             : gates->evalKeyWords());
  const Parameters &parameters = header.parameters;
  const Ring &ring = parameters.ring;
  if (kind == FileKind::SecretKey)
    return uint64_t{ring.isPadded() ? ring.index() : ring.dimension()} * parameters.wordBytes();
  if (kind == FileKind::PublicKey)
    return packedPolyBytes(parameters, publicKeyBasis(parameters)) + kSeedBytes;
  uint64_t bytes = lookup::keyBytes(parameters);
  for (const KeyShape &key : parameters.keys)
    bytes += key.digits(key.basis.chain) * (packedPolyBytes(parameters, key.basis) + kSeedBytes);
  return bytes;
}

Integer impliedBytes(const RecordReader &file) {
  const Header &header = file.header();
  if (header.kind == FileKind::Ciphertext)
    return ciphertextBytes(header);
  const bool holdsPublicKey = header.kind == FileKind::EvalKey &&
                              evalKeyHasPublicKey(header.schemeName()) && !lacksPublicKey(file);
  return keyBytes(header, header.kind) +
         (holdsPublicKey ? keyBytes(header, FileKind::PublicKey) : 0) +
         (header.switchesFrom ? sizeof(uint32_t) * slot_switching::keyWords(*header.switchesFrom)
                              : 0);
}

} // namespace

Integer ciphertextBytes(const Header &header) {
  if (header.isPacked())
    return gateBytes(header.gates.value(), WireLayout::Packed, countRecords(header.ports),
                     header.rowRuns());
  Integer bytes = 0;
  for (const EncryptedPort &port : header.ports)
    bytes += portBytes(header, port);
  return bytes;
}

uint64_t checkRecords(RecordReader &file) {
  uint64_t bytes = 0;
  file.forEachRecord([&](std::span<const std::byte> record) { bytes += record.size(); });
  if (const Integer implied = impliedBytes(file); implied != bytes)
    file.fail(std::string("the file is ") + (implied > bytes ? "truncated" : "damaged") +
              ": its records have " + std::to_string(bytes) + " bytes, and its header implies " +
              implied.get_str());
  return bytes;
}

} // namespace ringsmith
