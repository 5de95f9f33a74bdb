#pragma once

#include "runtime/program/Batches.h"
#include "runtime/program/Evaluator.h"

namespace ringsmith {

/// The client's steps around an evaluation, for `run` and `bench`. Nothing leaves the device.
class RoundTrip {
public:
  /// `rows` has the wires of all input ports.
  RoundTrip(const Session &session, const Evaluator &evaluator, const Rows &rows);

  void makeKeys() const;
  void encrypt(uint64_t batch) const;
  [[nodiscard]] Decryptor startDecrypting() const;
  void decrypt(Decryptor &decryptor) const;

private:
  const Session &session;
  const Evaluator &evaluator;
  Rows secrets;
  Rows plaintexts;
};

} // namespace ringsmith
