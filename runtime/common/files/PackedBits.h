// The records of TFHE's packed results: each is a GLWE ciphertext of up to 256 bits. A batch's bits
// go wire after wire, and within a wire row after row.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace ringsmith {

using PackedRecord = std::vector<uint8_t>;

/// Rounds a ciphertext of 32-bit words, whose first coefficients hold so many bits.
PackedRecord roundPacked(std::span<const uint32_t> glwe, uint32_t bits);

/// Takes one batch's records apart into wires, and holds one record at a time.
class PackedWires {
public:
  /// `read` fills the next record, which has its size.
  PackedWires(uint64_t wires, uint32_t rows, std::function<void(PackedRecord &)> read)
      : rows(rows), bitsLeft(wires * rows), read(std::move(read)) {}

  /// The next wire, in the layout `Packed`.
  [[nodiscard]] std::vector<uint32_t> next();

private:
  void readRecord();

  uint32_t rows;
  uint64_t bitsLeft; ///< In the records not yet read.
  std::function<void(PackedRecord &)> read;
  std::vector<uint32_t> mask;
  std::vector<uint8_t> bodies;
  uint32_t position = 0;
};

} // namespace ringsmith
