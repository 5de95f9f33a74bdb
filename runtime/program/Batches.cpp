#include "runtime/program/Batches.h"

#include "runtime/support/Error.h"

#include <algorithm>

namespace ringsmith {
namespace {

constexpr size_t kMaxPendingDecryptions = 256;

} // namespace

PackedBatch::PackedBatch(const Session &session, const Rows &rows, uint64_t batch)
    : wireWords(packedSlotWords(session.program.ring())),
      words(session.backend->allocateHost(std::max<size_t>(rows.wires(), 1) * wireWords)) {
  const Ring &ring = session.program.ring();
  std::fill_n(words.get(), rows.wires() * wireWords, 0);
  const size_t firstRow = batch * ring.slots();
  const size_t used = std::min<size_t>(ring.slots(), rows.count() - firstRow);
  for (size_t wire = 0; wire < rows.wires(); ++wire)
    for (size_t slot = 0; slot < used; ++slot)
      words[wire * wireWords + slot / 32] |= static_cast<Word>(rows.bit(firstRow + slot, wire))
                                             << slot % 32;
}

Decryptor::Decryptor(const Session &session, size_t wires, uint64_t rows, std::string source)
    : session(session), rowCount(rows), source(std::move(source)),
      resultWords(session.program.ring().slots() + Scheme::kCheckWords),
      capacity(std::clamp<size_t>(wires, 1, kMaxPendingDecryptions)),
      results(session.backend->allocateHost(capacity * resultWords)), rows(wires) {}

void Decryptor::add(const Ciphertext &ciphertext) {
  if (added - collected == capacity)
    collect();
  session.scheme->decrypt(ciphertext, &results[added++ % capacity * resultWords]);
}

void Decryptor::collect() {
  session.backend->synchronize();
  const size_t slots = session.program.ring().slots();
  for (; collected < added; ++collected) {
    const Word *result = &results[collected % capacity * resultWords];
    const size_t wire = collected % rows.wires();
    const size_t firstRow = collected / rows.wires() * slots;
    rows.resize(std::min(rowCount, firstRow + slots));
    if (!session.scheme->isTrusted(result))
      throw Error(Status::BadInput,
                  source + ": wire " + std::to_string(wire) + " of rows " +
                      std::to_string(firstRow + 1) + " to " + std::to_string(rows.count()) +
                      " has too much noise to decrypt reliably, so nothing is printed; do not tell "
                      "the evaluator, as failures can reveal the key");
    for (size_t row = firstRow; row < rows.count(); ++row)
      rows.setBit(row, wire, result[row - firstRow] != 0);
  }
}

Rows Decryptor::finish() {
  collect();
  rows.resize(rowCount);
  return std::move(rows);
}

} // namespace ringsmith
