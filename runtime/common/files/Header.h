// What a key or ciphertext file says of itself. docs/files.md gives the format.
#pragma once

#include "runtime/common/manifest/RowRuns.h"
#include "runtime/common/netlist/Netlist.h"
#include "runtime/common/params/SlotSwitching.h"

#include <array>
#include <string_view>

namespace ringsmith {

enum class FileKind { SecretKey, PublicKey, EvalKey, Ciphertext };

/// Such as "a public key".
std::string describe(FileKind kind);

/// What every batch has for `Header::lanes` wires of a port.
struct StoredCiphertext {
  uint32_t limbs = 0; ///< 0 if it is left out.
  double log2Noise = 0;
  Number factor = 1;
};

struct EncryptedPort {
  Port port;
  std::vector<StoredCiphertext> ciphertexts;
  /// Whether slots that carry no value hold `NumberType::padding`, as after encryption.
  bool isPadded = false;
  WireLayout wires = WireLayout::Evaluated; ///< For a scheme of gates.
  bool isSeeded = false;                    ///< Whether a seed stands for each c1.
  bool isUniform = false; ///< One value for all rows. Its records come once, before the batches.
  /// For a result of reals: how far decryption may move each value, to hide the noise in it.
  std::optional<Number> decryptionNoise = std::nullopt;
  /// Under TFHE, one seed stands for the masks of all its records, which have only their bodies.
  std::optional<std::array<uint32_t, 8>> maskSeed = std::nullopt;
};

/// The ciphertexts of all ports, in the order of their records.
std::vector<StoredCiphertext> ciphertextsOf(std::span<const EncryptedPort> ports);
/// How many of them have a record.
size_t countRecords(std::span<const EncryptedPort> ports);

struct Header {
  FileKind kind = FileKind::Ciphertext;
  Parameters parameters;
  std::string fingerprint;
  uint64_t rows = 0; ///< This and the rest are for ciphertexts only.
  uint32_t lanes = 1;
  std::vector<EncryptedPort> ports;                   ///< The uniform ones first.
  std::optional<GateParameters> gates = std::nullopt; ///< With these, `parameters` mean nothing.
  /// The bits of security that the program which made the file was compiled for, if it says.
  std::optional<uint32_t> promisedBits = std::nullopt;
  std::vector<uint64_t> runs = {}; ///< The rows of each of `RowRuns`, if there are several.
  /// For an evaluation key of TFHE, whose last records then switch from that secret.
  std::optional<SwitchSource> switchesFrom = std::nullopt;

  [[nodiscard]] std::string_view schemeName() const {
    return gates ? ringsmith::schemeName(gates->scheme) : ringsmith::schemeName(parameters.scheme);
  }
  [[nodiscard]] SlotLayout layout() const {
    return gates ? SlotLayout(*gates) : SlotLayout(parameters, lanes);
  }
  /// The bits of security that the parameters reach.
  [[nodiscard]] unsigned securityBits() const;
  /// No key or ciphertext of the same secret may have fewer bits of security.
  [[nodiscard]] unsigned strength() const { return promisedBits.value_or(securityBits()); }
  /// A noise bound as a file holds it. JSON has no -infinity.
  [[nodiscard]] double storedNoise(double log2Noise) const {
    return std::max(gates ? -1000.0 : 0.0, log2Noise);
  }
  [[nodiscard]] RowRuns rowRuns() const {
    return runs.empty() ? RowRuns(layout(), rows) : RowRuns(layout(), runs);
  }
  [[nodiscard]] uint64_t batches() const { return rowRuns().batches(); }
  /// Whether all ports are in the layout `Packed`. Otherwise none is.
  [[nodiscard]] bool isPacked() const {
    return !ports.empty() && ports.front().wires == WireLayout::Packed;
  }
  /// Whether each record holds 256 bits of a batch, and not one wire. On the sets of TFHE that
  /// pack, that is so for results and for seeded inputs.
  [[nodiscard]] bool joinsWires() const;
  /// The records of the uniform ports, and those of a full batch.
  [[nodiscard]] uint64_t uniformRecords() const;
  [[nodiscard]] uint64_t batchRecords() const;
  [[nodiscard]] std::vector<StoredCiphertext> ciphertexts() const { return ciphertextsOf(ports); }
  /// As if the file had one row of its uniform ports, or only its other ports.
  [[nodiscard]] Header uniformPart() const;
  [[nodiscard]] Header rowPart() const;
};

std::string encodeHeader(const Header &header);
/// Throws Error unless the text is a header whose fields agree with each other.
Header decodeHeader(std::string_view text);

} // namespace ringsmith
