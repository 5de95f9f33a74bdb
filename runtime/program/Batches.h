// Rows in the clear, to and from the slots of one batch.
#pragma once

#include "runtime/io/Rows.h"
#include "runtime/program/Session.h"

namespace ringsmith {

/// One batch of rows as `Scheme::encrypt` takes them. Slots past the last row are 0.
class PackedBatch {
public:
  PackedBatch(const Session &session, const Rows &rows, uint64_t batch);

  [[nodiscard]] const Word *wire(size_t index) const { return &words[index * wireWords]; }

private:
  size_t wireWords;
  Buffer words;
};

/// Decrypts wire after wire and batch after batch, waiting for the device only now and then.
class Decryptor {
public:
  /// `source` names the ciphertexts in an error.
  Decryptor(const Session &session, size_t wires, uint64_t rows, std::string source);

  void add(const Ciphertext &ciphertext);
  /// Throws Error, as `add` may, if any decryption cannot be trusted.
  Rows finish();

private:
  void collect();

  const Session &session;
  uint64_t rowCount;
  std::string source;
  size_t resultWords;
  size_t capacity;
  Buffer results;
  uint64_t added = 0;
  uint64_t collected = 0;
  Rows rows;
};

} // namespace ringsmith
