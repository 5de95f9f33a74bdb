#pragma once

#include "runtime/program/RowSource.h"
#include "runtime/program/files/Records.h"

namespace ringsmith {

/// Decrypts ciphertext after ciphertext and batch after batch into rows. Any call throws Error if a
/// decryption cannot be trusted.
class Decryption {
public:
  virtual ~Decryption() = default;

  /// The ports as their values are to be printed.
  [[nodiscard]] virtual const std::vector<Port> &ports() const = 0;
  /// Takes the next record of a `CiphertextStream`.
  virtual void add(const CiphertextRecord &record) = 0;
  /// Takes the results of the batch just evaluated.
  virtual void addOutputs() = 0;
  /// After the last ciphertext of a batch: its rows.
  [[nodiscard]] virtual ClearRows takeBatch() = 0;
};

/// Gives the written values of what `wires` decrypts, if any port has a form.
std::unique_ptr<Decryption> joiningParts(std::unique_ptr<Decryption> wires);

/// Throws the Error of a port whose values in `batch` cannot be trusted.
[[noreturn]] void refuseDecryption(const std::string &source, const Port &port, Batch batch,
                                   const std::string &reason);

/// Throws the Error of a batch in which a value left a range that is not proved.
[[noreturn]] void refuseBreach(const std::string &source, Batch batch, bool isOfAllRows);

} // namespace ringsmith
