#pragma once

#include "runtime/schemes/tfhe/Engine.h"

namespace ringsmith::tfhe {

/// Holds one key-switching key and its scratch on an engine, which must outlive it.
class KeySwitcher {
public:
  /// From a key of `dimension` words, to ciphertexts of `toWords` whose last takes the body.
  KeySwitcher(Engine &engine, uint32_t dimension, Gadget gadget, uint32_t toWords);

  /// The rows of the key, without padding.
  [[nodiscard]] uint32_t rows() const { return dimension * gadget.levels; }
  /// Where they are to be stored, in whole tiles.
  [[nodiscard]] uint32_t *key();
  void reserve(uint32_t mostAtOnce);

  template <typename Batch>
  void apply(const Batch &batch, uint32_t first, uint32_t count, uint32_t *to) {
    const uint32_t keyRows = wholeTiles(rows());
    engine.runWordOp(
        "decompose",
        Decompose<Batch>{batch, first, dimension, gadget, digits.get(), keyRows, to, toWords - 1},
        count);
    engine.switchKeys(
        {digits.get(), words.get(), keyRows, wholeTiles(toWords), to, toWords, count});
  }

  const uint32_t dimension;

private:
  Engine &engine;
  Gadget gadget;
  uint32_t toWords;
  DeviceArray<uint32_t> words;
  DeviceArray<int8_t> digits;
};

} // namespace ringsmith::tfhe
