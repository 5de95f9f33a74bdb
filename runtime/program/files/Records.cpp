#include "runtime/program/files/Records.h"

#include "runtime/common/manifest/PackedSize.h"
#include "runtime/common/support/Error.h"
#include "runtime/program/files/PackedLimbs.h"

#include <algorithm>

namespace ringsmith {
namespace {

/// Whole polynomials over `basis`, then any seed.
void writePolys(RecordWriter &file, const Parameters &parameters, Basis basis,
                std::span<const Word> words, const PublicSeed *seed) {
  const Ring &ring = parameters.ring;
  const std::vector<Prime> primes = parameters.primes(basis);
  const size_t limbs = words.size() / ring.unitWords();
  const size_t polyBytes = limbs / primes.size() * packedPolyBytes(parameters, basis);
  const size_t size = polyBytes + (seed != nullptr ? sizeof(ChaChaKey) : 0);
  const auto bytes = std::make_unique_for_overwrite<std::byte[]>(size + sizeof(Word));
  std::byte *to = bytes.get();
  for (size_t limb = 0; limb < limbs; ++limb) {
    const Prime prime = primes[limb % primes.size()];
    packLimb(words.subspan(limb * ring.unitWords(), ring.dimension()), std::bit_width(prime), to);
    to += packedLimbBytes(ring, prime);
  }
  if (seed != nullptr)
    std::memcpy(to, &seed->key, sizeof(ChaChaKey));
  file.write(std::span(bytes.get(), size));
}

PackedCiphertext readPolys(RecordReader &file, Basis basis, size_t polys, bool hasSeed) {
  const Parameters &parameters = file.header().parameters;
  const size_t size =
      polys * packedPolyBytes(parameters, basis) + (hasSeed ? sizeof(ChaChaKey) : 0);
  const std::shared_ptr<const std::byte> bytes = file.share(size);
  const size_t limbs = polys * basis.limbs();
  const auto unpack = [=, &ring = parameters.ring, primes = parameters.primes(basis),
                       tooLarge = file.blameRecord("holds a word that is not below its prime")] {
    CiphertextRecord unpacked{std::vector<Word>(limbs * ring.unitWords())};
    const std::byte *from = bytes.get();
    for (size_t limb = 0; limb < limbs; ++limb) {
      const Prime prime = primes[limb % primes.size()];
      // The back ends rely on words in [0, q), and a checksum does not show that they are.
      if (unpackLimb({from, packedLimbBytes(ring, prime)}, std::bit_width(prime),
                     {&unpacked.words[limb * ring.unitWords()], ring.dimension()}) >= prime)
        throw Error(Status::BadInput, tooLarge);
      from += packedLimbBytes(ring, prime);
    }
    if (hasSeed)
      std::memcpy(&unpacked.seed.emplace(PublicSeed{}).key, from, sizeof(ChaChaKey));
    return unpacked;
  };
  return {limbs * parameters.ring.unitWords(), unpack};
}

} // namespace

void writeSecretKey(RecordWriter &file, const SecretKey &key) { file.write(key.coefficients); }

SecretKey readSecretKey(RecordReader &file) {
  const Header &header = file.header();
  SecretKey key{SecretVector<Word>(header.gates ? header.gates->secretKeyWords()
                                                : smallWords(header.parameters.ring))};
  file.read(key.coefficients);
  file.expectEnd();
  Word outside = 0;
  for (const Word coefficient : key.coefficients)
    outside |= static_cast<Word>(coefficient + 1 > 2);
  if (outside != 0 && !header.gates) // A scheme of gates checks its own keys.
    file.failRecord("holds a coefficient other than -1, 0 and 1");
  if (key.fingerprint() != header.fingerprint)
    file.failRecord("does not match the key's fingerprint");
  return key;
}

void writeKeyRecord(RecordWriter &file, const Parameters &parameters, const KeyRecord &record,
                    Basis basis) {
  writePolys(file, parameters, basis, record.body, &record.seed);
}

KeyRecord readKeyRecord(RecordReader &file, Basis basis) {
  CiphertextRecord record = readPolys(file, basis, 1, true).unpack();
  return {record.seed.value(), std::move(record.words)};
}

void writeCiphertext(RecordWriter &file, const Parameters &parameters,
                     const CiphertextRecord &record, uint32_t limbs) {
  writePolys(file, parameters, {limbs, 0}, record.words, record.seed ? &*record.seed : nullptr);
}

PackedCiphertext PackedCiphertext::of(CiphertextRecord record) {
  const size_t words = record.words.size();
  return {words, [record = std::move(record)]() mutable { return std::move(record); }};
}

PackedCiphertext readCiphertext(RecordReader &file, const EncryptedPort &port, uint32_t limbs,
                                uint32_t rows) {
  const std::optional<GateParameters> &gates = file.header().gates;
  if (!gates)
    return readPolys(file, {limbs, 0}, port.isSeeded ? 1 : file.header().parameters.polys(),
                     port.isSeeded);
  CiphertextRecord record{
      std::vector<Word>(port.maskSeed ? rows : gates->recordWords(port.wires, rows)), std::nullopt,
      port.wires, file.nextRecord()};
  if (port.maskSeed)
    record.seed = std::bit_cast<PublicSeed>(*port.maskSeed);
  file.read(record.words);
  return PackedCiphertext::of(std::move(record));
}

} // namespace ringsmith
