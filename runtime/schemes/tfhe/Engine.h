#pragma once

#include "runtime/common/params/TorusTimes.h"
#include "runtime/device/Device.h"
#include "runtime/schemes/tfhe/Jobs.h"
#include "runtime/schemes/tfhe/Roots.h"
#include "runtime/schemes/tfhe/WordOps.h"

namespace ringsmith::tfhe {

/// Memory of an engine's device. Must not outlive the engine.
template <typename T>
using DeviceArray = std::shared_ptr<T>;

/// What a device does for TFHE, on the ring and the bootstrapping gadget of one set. It never sees
/// a secret. Its own calls keep no host memory.
class Engine : public Device {
public:
  template <typename T>
  [[nodiscard]] DeviceArray<T> allocateArray(size_t count) {
    const std::shared_ptr<void> words =
        allocate((count * sizeof(T) + sizeof(Word) - 1) / sizeof(Word));
    return std::static_pointer_cast<T>(words);
  }

  /// Puts whole tiles of rows of a key-switching key in the engine's own order, on the host. Any
  /// thread may call it.
  virtual void orderSwitchRows(std::span<uint32_t> rows, uint32_t columns) const = 0;
  /// Stores a bootstrapping key's spectra, divided by N / 2: for each GGSW ciphertext, for each
  /// polynomial and level of the accumulator, those of a GLWE ciphertext. Those of a multi-bit key
  /// come in whole groups, after `toTangentBasis`.
  virtual void storeSpectra(std::span<const Point> spectra, double *to) = 0;

  /// A profile counts it under `kind`.
  virtual void runWordOp(const char *kind, const WordOp &op, uint32_t items) = 0;
  virtual void switchKeys(const SwitchJob &job) = 0;
  virtual void rotate(const RotationJob &job) = 0;

  /// The shapes among which `rotate` chooses. A CPU has none.
  [[nodiscard]] virtual std::span<const LaunchShape> shapes() const { return {}; }
  /// Makes `rotate` take the shape with so many rotations together, or with 0 the fastest again.
  void forceShape(uint32_t together) { forced = together; }

protected:
  [[nodiscard]] uint32_t togetherFor(uint32_t count, uint32_t multiprocessors) const {
    return forced != 0 ? forced : fastestShape(shapes(), count, multiprocessors).together;
  }

private:
  uint32_t forced = 0;
};

} // namespace ringsmith::tfhe
