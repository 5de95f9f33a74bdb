// What a key or ciphertext file says of itself. docs/files.md gives the format.
#pragma once

#include "runtime/netlist/Netlist.h"
#include "runtime/params/Parameters.h"

#include <string_view>

namespace ringsmith {

enum class FileKind { SecretKey, PublicKey, EvalKey, Ciphertext };

/// Such as "a public key".
std::string describe(FileKind kind);

struct EncryptedWire {
  uint32_t limbs = 0; ///< 0 if the wire is left out.
  double log2Noise = 0;
};

struct EncryptedPort {
  Port port;
  std::vector<EncryptedWire> wires;
};

struct Header {
  static constexpr uint64_t kMaxRows = uint64_t{1} << 40;

  FileKind kind = FileKind::Ciphertext;
  std::string scheme;
  Parameters parameters;
  std::string fingerprint;
  uint64_t rows = 0; ///< This and the ports are for ciphertexts only.
  std::vector<EncryptedPort> ports;

  [[nodiscard]] uint64_t batches() const {
    return (rows + parameters.ring.slots() - 1) / parameters.ring.slots();
  }
  /// Those of all ports, in the order of their records.
  [[nodiscard]] std::vector<EncryptedWire> wires() const;
};

std::string encodeHeader(const Header &header);
/// Throws Error unless the text is a header whose fields agree with each other.
Header decodeHeader(std::string_view text);

} // namespace ringsmith
