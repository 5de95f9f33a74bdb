#pragma once

#include "runtime/program/KeyHolder.h"

namespace ringsmith {

/// Rows that have been read and checked, on their way into a ciphertext file. Failures throw Error.
class Encryption {
public:
  /// The encryption of the secret ports, or elements of them, in `names`, or of all if it is empty.
  /// The program must outlive this.
  Encryption(const Program &program, const std::vector<std::string> &names, InputFile rows,
             const RowOptions &options);

  /// Starts a file, with new seeds if the key makes any. `write` must follow, once.
  [[nodiscard]] Header start(const KeyHolder &keys, const std::string &fingerprint);
  void write(KeyHolder &keys, RecordWriter &file) const;

private:
  const Program &program;
  InputGroup uniform; ///< Their wires are counted among those of the chosen ports.
  InputGroup others;
  RowSource rows;
};

} // namespace ringsmith
