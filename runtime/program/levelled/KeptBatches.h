#pragma once

#include "runtime/program/Evaluation.h"
#include "runtime/program/InputIndex.h"
#include "runtime/program/levelled/Evaluator.h"

namespace ringsmith {

/// Keeps ciphertexts on the device. Those that the program can read in place are kept in NTT form.
/// What their seeds stand for is only a cache, which yields to other ciphertexts if memory is
/// short.
class KeptBatches {
public:
  KeptBatches(const Session &session, Evaluator &evaluator);

  /// As `Evaluation::keepInputs`.
  std::vector<KeptInput> keep(std::span<const EncryptedPort> ports, const NextRecord &next);
  /// Loads leave the masks that are not cached to this, which must precede the launches.
  void expandMasks();
  /// Forgets the loads of an evaluation that failed.
  void dropMasks() { wantedMasks.clear(); }

private:
  /// Memory that begins a whole number of units from the arena.
  struct Slab {
    Buffer buffer;
    Word *start = nullptr;
    InPlaceInputs::Offset offset; ///< Nothing if a launch cannot reach that far.
  };
  struct Batch {
    Slab stored;
    /// A slab for each run of masks, so that the cache can yield a little at a time.
    std::vector<Slab> expanded;
  };
  struct Record {
    uint32_t limbs;
    bool isSeeded;
    bool isTransformed;
    uint32_t storedAt; ///< This and the next are in units.
    uint32_t expandedAt;
    size_t run; ///< Its index in `Batch::expanded`, which may not reach so far.
    std::optional<PublicSeed> seed;
  };

  [[nodiscard]] Slab allocate(uint32_t units) const;
  [[nodiscard]] bool hasRoomFor(uint32_t units) const;
  void makeRoomFor(uint32_t units);
  void store(const Batch &batch, const Record &record, const CiphertextRecord &given) const;
  void load(const Batch &batch, const Record &record, size_t input);

  const Session &session;
  Backend &backend;
  Evaluator &evaluator;
  InputIndex inputs;
  std::vector<std::weak_ptr<Batch>> expanded;              ///< Those that have such a cache.
  std::map<uint32_t, std::vector<SeededPoly>> wantedMasks; ///< By their limbs.
};

} // namespace ringsmith
