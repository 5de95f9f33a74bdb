#pragma once

#include "runtime/program/levelled/Evaluator.h"
#include "runtime/rlwe/Sanitizer.h"

namespace ringsmith {

/// The outputs of a batch, sanitized: all that ever leaves an evaluation.
class Results {
public:
  Results(const Session &session, const Evaluator &evaluator);

  /// From the session's staged body, which it overwrites.
  void usePublicKey(const PublicSeed &seed);
  /// From the outputs of a batch of so many rows. May return early.
  void make(uint32_t rows);

  /// Where a result lies, on the device or the host: fit for `Backend::copy` alone.
  [[nodiscard]] const Ciphertext &at(size_t output) const { return results[output]; }
  /// The result on the device, valid until the session's staging is used again.
  [[nodiscard]] Ciphertext fetch(size_t output) const;

private:
  /// The part of a port that one output holds.
  struct Part {
    const Port *port;
    uint32_t wires;
  };
  /// What a mask depends on: its scale, its limbs, and the rows and lanes that it keeps.
  using MaskShape = std::tuple<Number, uint32_t, uint32_t, uint32_t>;

  [[nodiscard]] std::vector<Part> findParts() const;
  [[nodiscard]] std::vector<Sanitizer::Padding> findPaddings() const;
  /// The end of the run of outputs from `first` on that can share their launches.
  [[nodiscard]] size_t endOfRun(size_t first) const;
  /// The slots that are to be made uniform, if so many rows and lanes are in use.
  const std::vector<SlotRange> &findUnused(uint32_t rows, uint32_t wires);
  /// These two write the message of that item, and return whether it is in use.
  bool prepareMask(size_t output, size_t item, uint32_t rows);
  bool drawBlanks(size_t output, size_t item, uint32_t rows);

  const Session &session;
  const Evaluator &evaluator;
  const Manifest &manifest;
  const Sanitization &plan;
  const bool isMasking;
  const std::vector<Part> parts;
  SecretRandom random;
  Sanitizer sanitizer;
  Messages messages;
  std::vector<MaskShape> masks;  ///< For each item of a run.
  std::vector<SlotRange> unused; ///< The last answer of `findUnused`, and its question.
  std::pair<uint32_t, uint32_t> unusedFor;
  Buffer words;
  std::vector<Ciphertext> results;
};

} // namespace ringsmith
