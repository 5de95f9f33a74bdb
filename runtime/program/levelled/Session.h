#pragma once

#include "runtime/program/Engine.h"
#include "runtime/schemes/Lookups.h"

namespace ringsmith {

/// A program's levelled scheme on an open device.
class Session {
public:
  Session(const Program &program, DeviceChoice device, Role role);

  /// Room on the device for one ciphertext, or for the body of a key, on its way elsewhere.
  [[nodiscard]] Ciphertext staged(uint32_t limbs) const;
  [[nodiscard]] Word *stagedBody() const { return staging.get(); }
  [[nodiscard]] size_t polyWords(uint32_t limbs) const {
    return limbs * program.ring().unitWords();
  }

  /// Brings a record to `to.limbs`, which may be fewer than it has, and waits for that. It may
  /// use the staging, and `to` may be that or host memory.
  void upload(const CiphertextRecord &record, const Ciphertext &to) const;
  /// The same from a record's words on either side. It may return before they have been read.
  void load(const Word *words, uint32_t limbs, const std::optional<PublicSeed> &seed,
            const Ciphertext &to) const;
  /// With a seed, only c0.
  [[nodiscard]] CiphertextRecord download(const Ciphertext &from,
                                          std::optional<PublicSeed> seed = std::nullopt) const;

  const Program &program;
  bool onGpu = false;
  const std::unique_ptr<Backend> backend;
  const std::unique_ptr<Scheme> scheme;
  std::unique_ptr<Lookups> lookups; ///< Null unless the program has tables.

private:
  Buffer staging;
};

} // namespace ringsmith
