#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace ringsmith {

/// The schemes that give each bit of each row a ciphertext, and refresh it as they go.
enum class GateSchemeKind : uint8_t { Tfhe, GentryHalevi };

/// Such as "tfhe".
std::string_view schemeName(GateSchemeKind scheme);
std::optional<GateSchemeKind> findGateScheme(std::string_view name);

/// How a record holds one wire for the rows of a batch.
enum class WireLayout : uint8_t {
  Fresh,     ///< As `encrypt` leaves it, which may pack the rows together.
  Evaluated, ///< A ciphertext for each row.
  /// The same, under TFHE's packing key. A file holds such wires together: see PackedBits.h.
  Packed
};

/// All that the keys and ciphertexts of such a scheme depend on.
struct GateParameters {
  GateSchemeKind scheme = GateSchemeKind::Tfhe;
  uint32_t ring = 0; ///< As `--ring` gives it, which names the parameter set.
  uint32_t rows = 1; ///< The most in one batch. Keys do not depend on it.

  [[nodiscard]] uint32_t dimension() const;
  [[nodiscard]] double log2Modulus() const;
  [[nodiscard]] unsigned securityBits() const;
  /// The greatest value of `rows`.
  [[nodiscard]] uint32_t mostRows() const;

  /// The layout of the results of an evaluation.
  [[nodiscard]] WireLayout resultLayout() const;

  /// Sizes in 32-bit words, as in files.
  [[nodiscard]] uint64_t secretKeyWords() const;
  [[nodiscard]] uint64_t publicKeyWords() const;
  [[nodiscard]] uint64_t evalKeyWords() const;
  [[nodiscard]] uint64_t recordWords(WireLayout layout, uint32_t usedRows) const;
  /// The bytes of one batch's records in a file.
  [[nodiscard]] uint64_t batchBytes(WireLayout layout, uint64_t wires, uint32_t usedRows) const;
  /// Device memory to evaluate a full batch on so many wires, with at most `gates` in a launch.
  [[nodiscard]] uint64_t peakBytes(uint32_t wires, uint32_t gates) const;

  /// The figures of the set that a file spells out, by the names of their fields.
  [[nodiscard]] std::vector<std::pair<const char *, uint32_t>> setFields() const;

  /// Throws Error unless the scheme has such a set, and such a batch.
  void validate() const;

  bool operator==(const GateParameters &) const = default;
};

} // namespace ringsmith
