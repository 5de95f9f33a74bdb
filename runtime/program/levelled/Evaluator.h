#pragma once

#include "runtime/program/levelled/Launches.h"
#include "runtime/program/levelled/Messages.h"

namespace ringsmith {

/// The arenas of a program, and its generated code at work in them.
class Evaluator {
public:
  explicit Evaluator(const Session &session);

  /// Where a ciphertext lies, in either arena: fit for `Backend::copy` alone.
  [[nodiscard]] Ciphertext at(const CiphertextPlace &place) const;
  /// The ciphertext on the device, valid until the session's staging is used again.
  [[nodiscard]] Ciphertext fetch(const CiphertextPlace &place) const;
  /// `fetch` for a value in NTT form, which it takes to coefficient form. Allocates.
  [[nodiscard]] Ciphertext fetchTransformed(const CiphertextPlace &place) const;

  [[nodiscard]] const Word *arenaStart() const { return arena.get(); }
  [[nodiscard]] InPlaceInputs &inPlaceInputs() { return inPlace; }

  /// Expands the session's staged body into a digit of a key-switching key.
  void setKeyDigit(size_t key, uint32_t digit, const PublicSeed &seed) const;
  /// Each of the next two takes one batch, and synchronizes.
  void encryptInputs(const ClearRows &rows, const InputGroup &group) const;
  void encodePlaintexts(Plaintexts &plaintexts, const ClearRows &rows, Batch next) const;

  void clearTotals() const;
  /// As `Engine::exchangeTotals`.
  [[nodiscard]] std::vector<Word> exchangeTotals(std::span<const Word> words) const;

  void evaluateOnce();
  /// Evaluates one batch, showing progress. May return early.
  void evaluate(Batch next);
  /// Evaluates launch by launch.
  void evaluateWatching(Batch next, const std::function<void()> &afterLaunch);
  /// Prepares for faster evaluations from now on, if the device has a way.
  void record();

private:
  [[nodiscard]] Word *at(Place place) const;
  void encodeConstants() const;
  /// The end of a batch's launches: all, or only those that a batch without outputs needs.
  [[nodiscard]] uint64_t endOfBatch(bool withOutputs) const;
  void launch(uint64_t first, uint64_t end, const std::function<void()> &afterLaunch);
  void launchShowingProgress(bool withOutputs);

  const Session &session;
  const Manifest &manifest;
  Backend &backend;
  Buffer arena;
  Buffer hostArena;
  Buffer totals;
  LaunchTables tables;
  InPlaceInputs inPlace{manifest};
  Batch batch = {};                             ///< The one in hand.
  std::array<std::function<void()>, 2> replays; ///< Without outputs, and with.
};

} // namespace ringsmith
