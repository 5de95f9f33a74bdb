#pragma once

#include "runtime/rlwe/KeyRecords.h"
#include "runtime/schemes/tfhe/KeySwitcher.h"

namespace ringsmith::tfhe {

/// Holds the keys and the scratch of bootstraps on an engine, and orders their steps. Calls may
/// return early, as the engine's do, and throw Error if there are no keys yet.
class Bootstrapper {
public:
  /// Switches from a key of `dimension` words by `gadget`. The engine must outlive it.
  Bootstrapper(Engine &engine, const TfheParameters &set, uint32_t dimension, Gadget gadget);

  /// The records of `writeSwitchKey`, then those of `writeRotationKey`.
  void useKeys(const RecordSource &source);
  /// Must precede the rest. Longer lists are taken in parts.
  void reserve(uint64_t mostAtOnce);

  void bootstrap(const Gates &gates, uint32_t items);
  /// `fromPacked` has room for all the items.
  void unpack(const PackedInputs &inputs, uint32_t items, KeySwitcher &fromPacked);
  /// As those of `TableLookup`.
  void switchKeys(const uint32_t *from, uint32_t *to, uint32_t count);
  void rotate(const uint32_t *from, std::span<const uint32_t> table, uint32_t *to, uint32_t count);

private:
  void inParts(uint32_t items, const std::function<void(uint32_t first, uint32_t count)> &body);
  template <typename Batch>
  void switchAndRotate(const Batch &batch, uint32_t items, KeySwitcher &by);
  template <typename Batch>
  void rotatePart(const Batch &batch, uint32_t first, uint32_t count, const uint32_t *from);

  Engine &engine;
  TfheParameters set;
  KeySwitcher switcher;
  uint32_t atOnce = 0;
  bool hasKeys = false;
  DeviceArray<double> rotationKey;
  DeviceArray<uint32_t> switched;
  DeviceArray<uint32_t> angles;
  DeviceArray<uint32_t> halfErrors;
  DeviceArray<uint32_t> accumulators;
  DeviceArray<uint32_t> values;
};

} // namespace ringsmith::tfhe
