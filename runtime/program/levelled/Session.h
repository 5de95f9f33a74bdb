#pragma once

#include "runtime/program/Evaluation.h"
#include "runtime/program/OpenDevice.h"
#include "runtime/program/Options.h"
#include "runtime/schemes/Lookups.h"

namespace ringsmith {

/// A program's levelled scheme on an open device.
class Session final : public OpenDevice {
public:
  Session(const Program &program, DeviceChoice device, Role role);

  [[nodiscard]] std::string description() const override { return backend->description(); }
  [[nodiscard]] size_t peakBytes() const override {
    return backend->peakBytes() + (lookups ? lookups->peakBytes() : 0);
  }
  void synchronize() const override { backend->synchronize(); }

  /// Room on the device for one ciphertext, or for the body of a key, on its way elsewhere.
  [[nodiscard]] Ciphertext staged(uint32_t limbs) const;
  [[nodiscard]] Word *stagedBody() const { return staging.get(); }
  [[nodiscard]] size_t polyWords(uint32_t limbs) const {
    return limbs * program.ring().unitWords();
  }

  /// Leaves the body of a key's next record staged, and returns its seed.
  PublicSeed stageBody(RecordReader &file, Basis basis) const;
  [[nodiscard]] uint32_t limbsOf(const CiphertextRecord &record) const;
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
