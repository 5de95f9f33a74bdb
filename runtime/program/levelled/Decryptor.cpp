#include "runtime/program/levelled/Decryptor.h"

#include "runtime/common/netlist/RangeCheck.h"
#include "runtime/device/SecretBuffer.h"

#include <algorithm>
#include <utility>

namespace ringsmith {
namespace {

constexpr size_t kMaxPendingDecryptions = 256;
constexpr size_t kMaxPendingWords = size_t{1} << 22;

} // namespace

Decryptor::Decryptor(const Session &session, const Results *outputs, const SecretKey &secret,
                     const Header &header, std::string source)
    : session(session), outputs(outputs), secret(secret), layout(header.layout()),
      runs(header.rowRuns()), source(std::move(source)), printedPorts(portsOf(header.ports)),
      resultWords(session.scheme->resultWords()),
      capacity(
          std::clamp<size_t>(std::min(header.ciphertexts().size(), kMaxPendingWords / resultWords),
                             1, kMaxPendingDecryptions)),
      results(allocateSecretHost(*session.backend, capacity * resultWords)), seeds(capacity),
      bits(countPortWires(withoutCheck(printedPorts))), numbers(bits.wires()) {
  const std::vector<EncryptedPort> &encrypted = header.ports;
  size_t wire = 0;
  for (size_t port = 0; port < encrypted.size(); ++port) {
    const size_t end = wire + printedPorts[port].wires();
    for (const StoredCiphertext &stored : encrypted[port].ciphertexts) {
      const auto wires = static_cast<uint32_t>(std::min<size_t>(layout.lanes(), end - wire));
      parts.push_back({port, wire, wires, {stored.limbs, stored.factor}});
      wire += wires;
    }
    if (std::optional<NumberType> &type = printedPorts[port].number)
      type = portValues.emplace_back(session.program.parameters(), encrypted[port], this->source)
                 .type();
  }
  shownPorts.assign(withoutCheck(printedPorts).begin(), withoutCheck(printedPorts).end());
}

void Decryptor::add(const CiphertextRecord &record) {
  const Ciphertext ciphertext = session.staged(parts[added % parts.size()].encoding.limbs);
  session.upload(record, ciphertext);
  decrypt(ciphertext, &record);
}

void Decryptor::addOutputs() {
  for (size_t output = 0; output < parts.size(); ++output)
    decrypt(outputs->fetch(output), nullptr);
}

void Decryptor::decrypt(const Ciphertext &ciphertext, const CiphertextRecord *record) {
  if (added - collected == capacity)
    collect();
  if (!portValues.empty() && portValues[parts[added % parts.size()].port].addsNoise()) {
    ChaChaKey &seed = seeds[added % capacity];
    if (record != nullptr) // Another draw for the same ciphertext could be averaged with the first.
      secret.deriveSeed(record->words, seed);
    else
      systemRandom(std::as_writable_bytes(std::span(seed.words)));
  }
  session.scheme->decrypt(ciphertext, &results[added++ % capacity * resultWords]);
}

void Decryptor::readBits(const Word *result, const Part &part, uint32_t rows) {
  bits.resize(rows);
  for (size_t row = 0; row < rows; ++row)
    bits.setBit(row, part.firstWire, result[row] != 0);
}

bool Decryptor::readNumbers(size_t pending, const Part &part, uint32_t rows) {
  std::vector<uint32_t> slots;
  for (uint32_t row = 0; row < rows; ++row)
    for (uint32_t lane = 0; lane < part.wires; ++lane)
      slots.push_back(layout.slot(row, lane));
  DecodedSlots decoded =
      session.scheme->numberCodec()->unpack(&results[pending * resultWords], part.encoding, slots);
  const PortValues &values = portValues[part.port];
  if (!values.convert(decoded))
    return false;
  if (isCheckPort(printedPorts[part.port]))
    return std::ranges::all_of(
        decoded.values, [](const Number &value) { return abs(value) <= 2 * kCheckPrecision; });
  if (values.addsNoise())
    values.addNoise(seeds[pending], slots, decoded.values);
  numbers.resize(rows);
  for (size_t i = 0; i < slots.size(); ++i)
    numbers.at(i / part.wires, part.firstWire + i % part.wires).swap(decoded.values[i]);
  return true;
}

void Decryptor::collect() {
  session.backend->synchronize();
  for (; collected < added; ++collected) {
    const Word *result = &results[collected % capacity * resultWords];
    const Part &part = parts[collected % parts.size()];
    const Batch batch = runs.batch(collected / parts.size());
    const Port &port = printedPorts[part.port];
    const auto refuse = [&](const char *reason) {
      // A value far out of its range spoils the other ports too.
      if (endsInCheck(printedPorts))
        refuseBreach(source, batch, session.program.manifest.givesOneRow());
      refuseDecryption(source, port, batch, reason);
    };
    if (!session.scheme->isTrusted(result))
      refuse("has too much noise to decrypt reliably");
    if (portValues.empty())
      readBits(result, part, batch.rows);
    else if (!readNumbers(collected % capacity, part, batch.rows))
      refuse("is outside its range, or has too much noise to decrypt reliably");
  }
}

ClearRows Decryptor::takeBatch() {
  collect();
  if (session.program.hasNumbers())
    return ClearRows(std::exchange(numbers, NumberRows(numbers.wires())));
  return ClearRows(std::exchange(bits, Rows(bits.wires())));
}

} // namespace ringsmith
