#pragma once

#include "runtime/common/files/PackedBits.h"
#include "runtime/schemes/tfhe/Bootstrapper.h"

#include <set>

namespace ringsmith::tfhe {

/// Packs wires as TorusPacking.h says, and bootstraps packed bits back into wires.
class Packer {
public:
  /// The engine and the bootstrapper must outlive it.
  Packer(Engine &engine, const TfheParameters &set, Bootstrapper &bootstrapper);

  /// The records of `writePackingKey`, then those of a switch from that key to the short one.
  void useKeys(const RecordSource &source);
  /// Must precede the rest.
  void reserve(Wires wires);

  /// As `GateScheme::pack`.
  [[nodiscard]] std::vector<PackedRecord> pack(std::span<const uint32_t> outputs, uint32_t rows,
                                               std::span<const std::vector<uint32_t>> zeros);
  /// A record of the layout `Packed`. The wire has it only after `finishUnpacking`, so that the
  /// bootstraps of many wires share a launch.
  void unpack(uint32_t wire, std::span<const uint32_t> record);
  void finishUnpacking();

private:
  void requireKeys() const;
  void packPart(std::span<const uint32_t> placed, std::vector<PackedRecord> &records);

  Engine &engine;
  TfheParameters set;
  Bootstrapper &bootstrapper;
  KeySwitcher toPacked;
  KeySwitcher fromPacked;
  bool hasKeys = false;
  Wires wires{};
  DeviceArray<uint32_t> outgoing; ///< `PlacedCiphertexts`, as are the next two.
  DeviceArray<uint32_t> incoming;
  std::vector<uint32_t> waiting;
  std::set<uint32_t> waitingWires;
  DeviceArray<uint32_t> switched;
};

} // namespace ringsmith::tfhe
